#include "data/totals.hpp"

#include "core/text.hpp"
#include "data/grid.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

bool holds_sums(const Grid& grid, std::size_t row) {
  ColumnSums sums(grid.width());
  for (std::size_t above = 0; above < row; ++above) sums.add(grid.row(above));
  return sums.are_in(grid.row(row));
}

// Whether it starts with a word for totals, which no other row has there.
bool is_named_total(const Grid& grid, std::size_t row, std::size_t target) {
  std::size_t j = 0;
  while (j + 1 < grid.width() && is_gap(grid.at(row, j))) ++j;
  const double cell = grid.at(row, j);
  if (j == target || !grid.parsers[j].declared.empty() || !is_word(cell) || !is_summary_word(grid.text(j, cell)))
    return false;
  for (std::size_t other = 0; other < row; ++other)
    if (bits_of(grid.at(other, j)) == bits_of(cell)) return false;
  return true;
}

}  // namespace

void drop_totals(Grid& grid, std::size_t target, core::Findings& findings) {
  std::size_t end = grid.rows();
  while (end > 1 && (holds_sums(grid, end - 1) || is_named_total(grid, end - 1, target))) --end;
  if (end == grid.rows()) return;
  note_totals(findings, grid.rows() - end, grid.origins[end].line);
  grid.filter(std::vector<bool>(end, true));
}

void note_totals(core::Findings& findings, std::size_t rows, std::size_t first_line) {
  note(findings, "layout", {}, "Skipped {} of totals, the first on line {}.", core::counted(rows, "row"), first_line);
}

}  // namespace skewbench::data
