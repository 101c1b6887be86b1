#include "origins.hpp"

#include <algorithm>
#include <numeric>
#include <skewbench/numerics/neighbours.hpp>
#include <string_view>
#include <unordered_map>

#include "../tree.hpp"

namespace skewbench::trees::gradient {
namespace {

constexpr std::size_t fewest_appended = 20;  // the rarer class ends so long a run once in a million shuffles
constexpr std::size_t fewest_parents = 6;    // fewer are more likely strays in a table that is sorted by class

// Where most rows repeat others, the columns are only coarse, and new rows will repeat them too.
void group_copies(Examples& examples) {
  std::unordered_map<std::string_view, std::uint32_t> first_with(examples.size());
  for (std::uint32_t row = 0; row < examples.size(); ++row) {
    const std::string_view bytes(reinterpret_cast<const char*>(examples.rows.values[row]),
                                 examples.rows.columns * sizeof(double));
    examples.groups[row] = first_with.try_emplace(bytes, row).first->second;
  }
  if (4 * first_with.size() < examples.size()) std::iota(examples.groups.begin(), examples.groups.end(), 0);
}

std::vector<double> side_by_side(RowList rows, std::size_t columns) {
  std::vector<double> values;
  values.reserve(rows.size() * columns);
  for (const double* row : rows) values.insert(values.end(), row, row + columns);
  return values;
}

// An over-sampler appends its rows, so the table ends in a long run of the class that was the rarer until then. Each of
// them joins the nearest earlier row of that class.
void group_appended(Examples& examples) {
  const RowList all(examples.rows.values);
  RowList last_class = all.subspan(examples.rows.negatives);
  RowList other_class = all.first(examples.rows.negatives);
  if (last_class.back() < other_class.back()) std::swap(last_class, other_class);
  const std::size_t parents = std::ranges::lower_bound(last_class, other_class.back()) - last_class.begin();
  const std::size_t appended = last_class.size() - parents;
  if (appended < fewest_appended || parents < fewest_parents || parents >= other_class.size()) return;

  const std::size_t columns = examples.rows.columns;
  const std::vector<double> values = side_by_side(last_class, columns);
  const std::vector<std::ptrdiff_t> nearest =
      numerics::nearest({&values[parents * columns], appended, columns}, {values.data(), parents, columns}, 1);
  const std::size_t first = last_class.data() - all.data();
  for (std::size_t i = 0; i < appended; ++i) {
    examples.groups[first + parents + i] = examples.groups[first + nearest[i]];
    examples.added[first + parents + i] = 1;
  }
}

}  // namespace

void guess_origins(Examples& examples) {
  group_copies(examples);
  group_appended(examples);
}

}  // namespace skewbench::trees::gradient
