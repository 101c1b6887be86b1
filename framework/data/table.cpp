// From a file to a two-class table: the order of the steps, and the columns that split the rows.
#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/audit/audit.hpp"
#include "data/holdout.hpp"
#include "data/partitions.hpp"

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

// Folds keep the order of their numbers or names, so that fold 3 in the results is fold 3 in the file.
std::vector<std::uint32_t> read_folds(const Grid& grid, std::size_t column) {
  core::Rows folds;
  std::vector<std::tuple<double, std::size_t, std::string, std::uint32_t>> order;
  for (const auto& [cell, count, first_row] : read_parts(grid, column, "fold", folds)) {
    const std::string name = grid.text(column, cell);
    order.emplace_back(is_number(cell) ? cell : read_number(name).value_or(0), name.size(), name, order.size());
  }
  std::ranges::sort(order);
  std::vector<std::uint32_t> ranks(order.size());
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) ranks[std::get<3>(order[rank])] = rank;
  for (std::uint32_t& fold : folds) fold = ranks[fold];
  return folds;
}

void read_groups(const Grid& grid, std::size_t column, core::Dataset& dataset) {
  const std::vector<Value> groups = read_parts(grid, column, "group", dataset.groups);
  for (std::size_t row = 0; row < dataset.folds.size(); ++row)
    if (dataset.folds[groups[dataset.groups[row]].first_row] != dataset.folds[row])
      throw core::Refusal("{}: the given folds split the group {}. Give either the folds or --group.",
                          grid.place(row, column), shown(grid.text(column, grid.at(row, column))));
}

void narrow(Grid grid, Loaded& loaded) {
  if (grid.rows() == 0) throw core::Refusal("{}: there is a header but no rows. Export the data again.", grid.source);
  if (grid.width() == 1)
    throw core::Refusal(
        "{}: there is only one column, {}, so no features beside the label. If its rows should be split, give "
        "--separator, or remove any quotes around whole lines.",
        grid.source, shown(grid.name(0)));
  core::Dataset& dataset = loaded.dataset;
  loaded.origin.header = grid.header;
  take_labels(grid, loaded);

  const Options& options = loaded.origin.options;
  if (grid.time) take_times(grid, loaded);
  if (!options.holdout.empty())
    take_holdout(grid, loaded);
  else
    advise_holdout(grid, loaded);
  if (grid.fold)
    dataset.folds = read_folds(grid, *grid.fold);
  else if (grid.files.size() > 1 && !grid.time && options.holdout.empty())
    for (const Grid::RowOrigin& origin : grid.origins) dataset.folds.push_back(origin.file);
  if (grid.group) read_groups(grid, *grid.group, dataset);

  take_features(grid, loaded);
  add_notices(loaded, grid.source);
  audit::examine(dataset);
}

Grid read_file(const std::filesystem::path& file, Loaded& loaded) {
  const auto table = loaded.origin.tables.emplace_back(open_table(file, loaded.origin.options))();
  Grid grid(*table, loaded.origin.options);
  grid.append(*table);
  loaded.files = {file};
  loaded.dataset.findings = std::move(table->findings);
  if (is_holdout_file(loaded.origin.options.holdout)) append_holdout(grid, loaded);
  return grid;
}

}  // namespace

void read_again(const core::Dataset& dataset, const Origin& origin,
                const std::function<void(std::size_t index, const Row& row)>& visit) {
  std::size_t number = 0;
  std::size_t index = 0;
  for (const TableOpener& open : origin.tables) {
    const auto table = open();
    for (Row row; index < dataset.rows() && table->next(row) && row.fields.size() == origin.header.columns.size();)
      if (++number == dataset.row_numbers[index]) visit(index++, row);
    if (index < dataset.rows() && &open == &origin.tables.back())
      throw core::Refusal("{}: the file changed while it was read. Run this again.", table->name);
  }
}

Loaded read_table(const std::filesystem::path& file, const Options& options) {
  if (!options.fold.empty() && (!options.time.empty() || !options.holdout.empty()))
    throw core::Refusal("{}: --fold and --{} each decide which rows are tested. Give one of the two.", file.string(),
                        options.holdout.empty() ? "time" : "holdout");
  Loaded loaded;
  loaded.origin.options = options;
  const auto partitions = find_partitions(file, options);
  narrow(partitions ? read_partitions(*partitions, loaded) : read_file(file, loaded), loaded);
  return loaded;
}

}  // namespace skewbench::data
