#include "origins.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <skewbench/numerics/neighbours.hpp>
#include <string_view>
#include <unordered_map>
#include <utility>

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

// Each row of a class's last `appended` joins the nearest of the `parents` before them.
void join_parents(Examples& examples, std::size_t label, std::size_t parents, std::size_t appended) {
  const Rows& rows = examples.rows;
  std::vector<double> values = side_by_side(rows.of_class(rows.values, label), rows.columns);
  std::ranges::replace_if(
      values, [](double value) { return std::isnan(value); }, 0.0);
  const std::vector<std::ptrdiff_t> nearest = numerics::nearest(
      {&values[parents * rows.columns], appended, rows.columns}, {values.data(), parents, rows.columns}, 1);
  const std::size_t first = rows.edges[label];
  for (std::size_t i = 0; i < appended; ++i) {
    examples.groups[first + parents + i] = examples.groups[first + nearest[i]];
    examples.added[first + parents + i] = 1;
  }
}

// An over-sampler appends its rows, so the table ends in long runs of classes that were not the commonest until then.
void group_appended(Examples& examples) {
  const Rows& rows = examples.rows;
  std::vector<RowList> earlier(rows.classes());  // each class's rows before the runs that have been looked at
  for (std::size_t label = 0; label < earlier.size(); ++label) earlier[label] = rows.of_class(rows.values, label);
  const auto last_row = [](RowList list) { return list.empty() ? nullptr : list.back(); };
  const auto latest = [&] { return std::ranges::max_element(earlier, {}, last_row); };
  for (std::size_t run = 0; run + 1 < rows.classes(); ++run) {
    const std::size_t label = latest() - earlier.begin();
    const RowList own = std::exchange(earlier[label], {});
    const std::size_t parents = std::ranges::lower_bound(own, last_row(*latest())) - own.begin();
    const std::size_t appended = own.size() - parents;
    const bool was_rare = parents < std::ranges::max(earlier, {}, &RowList::size).size();
    if (appended >= fewest_appended && parents >= fewest_parents && was_rare)
      join_parents(examples, label, parents, appended);
    earlier[label] = own.first(parents);
  }
}

}  // namespace

void guess_origins(Examples& examples) {
  group_copies(examples);
  group_appended(examples);
}

}  // namespace skewbench::trees::gradient
