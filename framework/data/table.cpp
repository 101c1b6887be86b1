#include "data/table.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/diagnose.hpp"
#include "data/features.hpp"
#include "data/label.hpp"
#include "data/partitions.hpp"
#include "data/spelling.hpp"

namespace skewbench::data {
namespace {

// Each row's value in a column, numbered from 0 as the values first appear. `values` gets the cell of each.
std::vector<std::uint32_t> number_values(const Grid& grid, std::size_t column, std::string_view noun,
                                         std::vector<double>& values) {
  std::unordered_map<std::uint64_t, std::uint32_t> numbers;
  std::vector<std::uint32_t> numbered;
  numbered.reserve(grid.rows());
  for (std::size_t row = 0; row < grid.rows(); ++row) {
    const double cell = grid.at(row, column);
    if (is_gap(cell))
      throw core::Refusal("{}: the {} is missing. Fill it in, or remove the row.", grid.place(row, column), noun);
    const auto [number, is_new] = numbers.try_emplace(bits_of(cell), numbers.size());
    if (is_new) values.push_back(cell);
    numbered.push_back(number->second);
  }
  if (values.size() < 2)
    throw core::Refusal("{}: column {} names only one {}, so the rows cannot be split. Give another column to --{}.",
                        grid.source, shown(grid.name(column)), noun, noun);
  return numbered;
}

std::vector<std::uint32_t> read_groups(const Grid& grid, std::size_t column) {
  std::vector<double> values;
  return number_values(grid, column, "group", values);
}

// Folds keep the order of their numbers or names, so that fold 3 in the results is fold 3 in the file.
std::vector<std::uint32_t> read_folds(const Grid& grid, std::size_t column) {
  std::vector<double> values;
  std::vector<std::uint32_t> folds = number_values(grid, column, "fold", values);
  std::vector<std::tuple<double, std::size_t, std::string, std::uint32_t>> order;
  for (const double cell : values) {
    const std::string name = grid.spelling(column, cell);
    order.emplace_back(is_number(cell) ? cell : read_number(name).value_or(0), name.size(), name, order.size());
  }
  std::ranges::sort(order);
  std::vector<std::uint32_t> ranks(order.size());
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) ranks[std::get<3>(order[rank])] = rank;
  for (std::uint32_t& fold : folds) fold = ranks[fold];
  return folds;
}

void check_groups_within_folds(const Grid& grid, const core::Dataset& dataset, std::size_t column) {
  std::vector<std::uint32_t> fold_of_group;
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    if (dataset.groups[row] == fold_of_group.size()) fold_of_group.push_back(dataset.folds[row]);
    if (fold_of_group[dataset.groups[row]] != dataset.folds[row])
      throw core::Refusal("{}: the given folds split the group {}. Give either the folds or --group.",
                          grid.place(row, column), shown(grid.spelling(column, grid.at(row, column))));
  }
}

Loaded narrow(Grid grid, const Options& options, std::vector<std::string> notices) {
  if (grid.rows() == 0) throw core::Refusal("{}: there is a header but no rows. Export the data again.", grid.source);
  if (grid.width() == 1)
    throw core::Refusal(
        "{}: there is only one column, {}, so no features beside the label. If its rows should be split, give "
        "--separator, or remove any quotes around whole lines.",
        grid.source, shown(grid.name(0)));
  Loaded loaded;
  core::Dataset& dataset = loaded.dataset;
  dataset.notices = std::move(notices);
  read_labels(grid, options.positive, dataset, loaded.origin);

  if (const auto column = grid.column_with(Role::fold))
    dataset.folds = read_folds(grid, *column);
  else if (grid.files.size() > 1)
    for (const Grid::RowOrigin& origin : grid.origins) dataset.folds.push_back(origin.file);
  if (const auto column = grid.column_with(Role::group)) {
    dataset.groups = read_groups(grid, *column);
    if (!dataset.folds.empty()) check_groups_within_folds(grid, dataset, *column);
  }

  loaded.origin.features = take_features(grid, dataset);
  loaded.origin.header = std::move(grid.header);
  loaded.origin.options = options;
  diagnose(dataset, grid.source);
  return loaded;
}

}  // namespace

Loaded read_table(const std::filesystem::path& file, const Options& options) {
  if (const auto partitions = find_partitions(file, options)) {
    Loaded loaded =
        narrow(read_partitions(*partitions, options), options,
               {fmt::format("Read the rows of all {} folds of KEEL's partition files. --partitions no reads "
                            "one file alone.",
                            partitions->folds)});
    loaded.files = partitions->files();
    for (std::size_t fold = 0; fold < partitions->folds; ++fold)
      loaded.origin.texts.push_back(std::make_shared<const TextFile>(partitions->file(fold, "tst"), options.encoding));
    return loaded;
  }
  const auto text = std::make_shared<const TextFile>(file, options.encoding);
  const auto reader = open_records(*text, options);
  Grid grid(reader->header, text->name(), options);
  grid.append(*text, *reader);
  Loaded loaded = narrow(std::move(grid), options, std::move(reader->notices));
  loaded.files = {file};
  loaded.origin.texts = {text};
  return loaded;
}

}  // namespace skewbench::data
