#include "data/weights.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/columns/columns.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

// A method takes a weight for a number of rows. Shares that sum to 1 would leave it one row to learn from.
void scale_up_shares(const Grid& grid, Loaded& loaded) {
  constexpr double least_mean = 0.25;
  std::vector<double>& weights = loaded.dataset.weights;
  double rows = 0;
  double sum = 0;
  for (std::size_t row = 0; row < grid.rows(); ++row) {
    if (grid.origins[row].held_out) continue;
    ++rows;
    sum += weights[row];
  }
  if (sum >= least_mean * rows) return;
  WeightSpec& spec = loaded.origin.spec.weights;
  spec.factor = std::min(rows / sum, limits::magnitude);
  for (double& weight : weights) weight *= spec.factor;
  note(loaded.dataset.findings, "weights", {spec.name},
       "The weights are multiplied by {:.4g}, to a mean of 1, since a method takes a weight for a number of rows.",
       spec.factor);
}

}  // namespace

void drop_weightless_rows(Grid& grid, Loaded& loaded) {
  const std::size_t column = grid.weights.value();
  if (!grid.parsers[column].words.empty()) read_amounts(grid, grid.profile(), {Role::weights}, loaded);
  std::vector<bool> counts(grid.rows());
  for (std::size_t row = 0; row < grid.rows(); ++row) counts[row] = grid.at(row, column) != 0;
  const std::size_t weightless = std::count(counts.begin(), counts.end(), false);
  if (weightless == 0) return;
  const std::size_t first = std::find(counts.begin(), counts.end(), false) - counts.begin();
  if (weightless == grid.rows())
    throw core::Refusal("{}: every weight is 0, so no row counts. Correct them, or name another column with --weights.",
                        grid.place(first, column));
  note_weightless(loaded.dataset.findings, grid.name(column), weightless, grid.origins[first].line);
  keep_rows(grid, loaded, counts);
}

void take_weights(const Grid& grid, Loaded& loaded) {
  const std::size_t column = grid.weights.value();
  const NumberStyle& style = grid.parsers[column].style;
  loaded.origin.spec.weights = {grid.name(column), column, style};
  loaded.dataset.weights.resize(grid.rows());
  for (std::size_t row = 0; row < grid.rows(); ++row) {
    const double cell = loaded.dataset.weights[row] = grid.at(row, column);
    if (!is_number(cell) || cell < 0) refuse_weight(grid.place(row, column), grid.text(column, cell), style);
  }
  scale_up_shares(grid, loaded);
}

void refuse_weight(std::string_view place, std::string_view text, const NumberStyle& style) {
  constexpr std::string_view remedy = "Give each row a weight of 0 or more; 0 leaves it out.";
  if (is_missing_number(text)) throw core::Refusal("{}: the weight is missing. {}", place, remedy);
  if (style.read(text) < 0) throw core::Refusal("{}: the weight {} is negative. {}", place, shown(text), remedy);
  throw core::Refusal("{}: the weight {} {} {}", place, shown(text), style.why_not(text), remedy);
}

void note_weightless(core::Findings& findings, const std::string& column, std::size_t rows, std::size_t first_line) {
  note(findings, "weights", {column}, "Left out {} of weight 0, the first on line {}.", core::counted(rows, "row"),
       first_line);
}

}  // namespace skewbench::data
