// The columns that give each row's fold and group.
#include "core/error.hpp"
#include "data/splits/splits.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

// `parts` gets each row's group or fold, numbered from 0 as they first appear.
std::vector<Value> read_parts(const Grid& grid, std::size_t column, std::string_view noun, core::Rows& parts) {
  for (std::size_t row = 0; row < grid.rows(); ++row)
    if (is_gap(grid.at(row, column)))
      throw core::Refusal("{}: the {} is missing. Fill it in, or remove the row.", grid.place(row, column), noun);
  std::vector<Value> values = grid.values(column, grid.rows(), &parts);
  if (values.size() < 2)
    throw core::Refusal("{}: column {} names only one {}, so the rows cannot be split. Give another column to --{}.",
                        grid.source, shown(grid.name(column)), noun, noun);
  return values;
}

}  // namespace

core::Rows read_folds(const Grid& grid, std::size_t column) {
  core::Rows folds;
  std::vector<std::tuple<double, std::size_t, std::string, std::uint32_t>> order;
  for (const auto& [cell, count, first_row] : read_parts(grid, column, "fold", folds)) {
    const std::string name = grid.text(column, cell);
    order.emplace_back(is_number(cell) ? cell : read_number(name).value_or(0), name.size(), name, order.size());
  }
  std::ranges::sort(order);
  core::Rows ranks(order.size());
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) ranks[std::get<3>(order[rank])] = rank;
  for (std::uint32_t& fold : folds) fold = ranks[fold];
  return folds;
}

core::Rows read_groups(const Grid& grid, std::size_t column, const core::Rows& folds) {
  core::Rows groups;
  const std::vector<Value> values = read_parts(grid, column, "group", groups);
  for (std::size_t row = 0; row < folds.size(); ++row)
    if (folds[values[groups[row]].first_row] != folds[row])
      throw core::Refusal("{}: the given folds split the group {}. Give either the folds or --group.",
                          grid.place(row, column), shown(grid.text(column, grid.at(row, column))));
  return groups;
}

}  // namespace skewbench::data
