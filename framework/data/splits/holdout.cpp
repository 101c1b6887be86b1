// The rows that --holdout sets aside for testing: those with a value in a column, or those of a second file.
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/apply/reader.hpp"
#include "data/label/classes.hpp"
#include "data/splits/splits.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

// Where the holdout has each of the grid's columns. Refuses one without those that split the rows.
Places align(const Grid& grid, const SpecReader& reader, core::Findings& findings) {
  Names own = reader.table().header.names();
  Places places = match_names(reader.by_position() ? own : grid.header.names(), own);
  for (const std::optional<std::size_t>& needed : {grid.group, grid.time})
    if (needed && (*needed >= places.size() || !places[*needed]))
      throw core::Refusal("{}: the holdout lacks {}, by which the rows are split. Add that column.",
                          reader.table().name, shown(grid.name(*needed)));
  for (const std::optional<std::size_t>& place : places)
    if (place) own[*place].clear();
  std::erase(own, "");
  if (!own.empty() && !reader.table().header.open_ended)
    note(findings, "matching", own, "Ignored {}, which the training rows lack.", listed(own));
  return places;
}

// A data set has a level for every cell, so all the categories that training lacks share a last one.
double level_for_new(core::Column& column, const FeatureSpec& trained) {
  if (column.levels.size() == trained.levels.size()) {
    column.one_hot = !trained.target_encoded();
    column.levels.emplace_back("(not in training)");
  }
  return static_cast<double>(trained.levels.size());
}

// Numbers the classes in text order again, with those that only the holdout's file has.
void admit_classes(const Names& added, const Grid& grid, Loaded& loaded, core::Findings& findings) {
  core::Dataset& dataset = loaded.dataset;
  Names names = dataset.classes;
  names.insert(names.end(), added.begin(), added.end());
  Classes classes(names.size());
  for (std::size_t row = dataset.rows(); row-- > 0;) {
    ++classes[dataset.labels[row]].count;
    classes[dataset.labels[row]].first_row = row;
  }
  for (std::size_t label = 0; label < names.size(); ++label) classes[label].name = names[label];
  for (const Class& one : std::span(classes).last(added.size()))
    doubt_slip(grid, classes, one, dataset.target, findings);

  dataset.classes = names;
  std::ranges::sort(dataset.classes);
  core::Labels labels(names.size());
  for (std::size_t old = 0; old < names.size(); ++old)
    labels[old] = std::ranges::find(dataset.classes, names[old]) - dataset.classes.begin();
  for (std::uint8_t& label : dataset.labels) label = labels[label];
  loaded.origin.labels = loaded.origin.spec.label.all_classes = dataset.classes;
}

bool names_training(std::string_view word) { return among(word, {"train", "training"}); }

}  // namespace

void mark_holdout(Grid& grid, Loaded& loaded) {
  const std::size_t column = grid.holdout.value();
  const std::string& holdout = loaded.origin.options.holdout;
  const std::string value(strip(std::string_view(holdout).substr(holdout.find('=') + 1)));
  const std::string wanted = folded(value);
  const Classes classes = classes_of(grid, column, grid.rows());
  std::unordered_set<std::uint64_t> cells;
  for (const Class& one : classes)
    if (folded(one.name) == wanted) cells.insert(bits_of(one.cell));
  if (cells.empty() && is_missing(value)) cells = {bits_of(gap), bits_of(na_gap)};
  for (std::size_t row = 0; row < grid.rows(); ++row)
    grid.origins[row].held_out = cells.contains(bits_of(grid.at(row, column)));
  if (std::ranges::none_of(grid.origins, &Grid::RowOrigin::held_out))
    throw core::Refusal("{}: --holdout: no row has {} in column {}. Choose from: {}.", grid.source, shown(value),
                        shown(grid.name(column)), describe(classes));
  loaded.holdout = fmt::format("{}={}", grid.name(column), core::printable(value));
}

void forget_held_out_levels(Grid& grid, Loaded& loaded) {
  for (std::size_t k = 0; k < loaded.dataset.columns.size(); ++k) {
    FeatureSpec& feature = loaded.origin.spec.features[k];
    if (!feature.categorical()) continue;
    const Names all = std::exchange(feature.levels, {});
    const auto level_in = [&](std::size_t row) { return static_cast<std::size_t>(grid.at(row, feature.position)); };
    std::vector<std::optional<std::uint32_t>> trained(all.size());
    for (std::size_t row = 0; row < grid.rows(); ++row) {
      if (grid.origins[row].held_out || trained[level_in(row)]) continue;
      trained[level_in(row)] = feature.levels.size();
      feature.levels.push_back(all[level_in(row)]);
    }
    core::Column& column = loaded.dataset.columns[k];
    column.levels = feature.levels;
    for (std::size_t row = 0; row < grid.rows(); ++row) {
      const std::size_t level = level_in(row);
      double& cell = grid.at(row, feature.position);
      if (trained[level])
        cell = *trained[level];
      else
        cell = level == feature.gap_level ? gap : level_for_new(column, feature);
    }
    if (feature.gap_level) feature.gap_level = trained[*feature.gap_level];
  }
}

Names append_holdout(Grid& grid, Loaded& loaded) {
  core::Dataset& dataset = loaded.dataset;
  Options options = loaded.origin.options;
  const std::filesystem::path file = options.holdout;
  std::error_code absent;
  if (!std::filesystem::exists(file, absent))
    throw core::Refusal("{}: --holdout: there is no file {}. Give a file of test rows, or COLUMN=VALUE.", grid.source,
                        shown(file.string()));
  if (std::filesystem::equivalent(file, loaded.files[0], absent))
    throw core::Refusal("{}: --holdout: this is the data itself. Give another file, or COLUMN=VALUE.", grid.source);
  loaded.files.push_back(file);
  loaded.holdout = core::printable(file.filename().string());

  TableSpec spec = loaded.origin.spec;
  if (spec.label.rest == Rest::refused && !options.positive.empty()) spec.label.rest = Rest::negative;
  options.target.clear();  // which may be a number, and the columns in another order
  options.weights.clear();
  options.missing.clear();
  SpecReader reader(file, spec, options);
  reader.stops = false;
  reader.new_classes.emplace();
  if (grid.weights && !reader.is_weighted())
    throw core::Refusal("{}: the holdout lacks {}, by which the rows are weighted. Add that column.", reader.name(),
                        shown(spec.weights.name));
  core::Findings findings;
  const Places places = align(grid, reader, findings);
  std::vector<std::size_t> others;  // the columns that only split the rows, or were left out
  for (std::size_t j = 0; j < std::min(grid.width(), places.size()); ++j)
    if (places[j] && (grid.roles[j] == Role::splits || grid.roles[j] == Role::left_out)) others.push_back(j);

  for (const std::size_t j : others) grid.parsers[j].declared.clear();

  const std::size_t rows_before = grid.rows_read;
  grid.start_file(reader.table());
  Names times;
  while (const std::optional<std::uint8_t> label = reader.next_label()) {
    const std::span<double> cells = grid.add_row(reader.row().line);
    for (const std::size_t j : others) cells[j] = grid.parsers[j].parse(reader.row()[*places[j]]);
    for (std::size_t k = 0; k < spec.features.size(); ++k) {
      const FeatureSpec& feature = spec.features[k];
      const bool is_new = feature.categorical() && reader.values()[k] == new_level;
      cells[feature.position] = is_new ? level_for_new(dataset.columns[k], feature) : reader.values()[k];
    }
    if (grid.time) times.emplace_back(reader.row().fields[*places[*grid.time]]);
    dataset.labels.push_back(*label);
    if (grid.weights) dataset.weights.push_back(reader.weight());
    dataset.row_numbers.push_back(static_cast<std::uint32_t>(rows_before + reader.row_number()));
    grid.origins.back().held_out = true;
  }
  core::append(findings, reader.findings());
  if (!reader.new_classes->empty()) admit_classes(*reader.new_classes, grid, loaded, findings);
  for (core::Finding& finding : findings) finding.text = fmt::format("{}: {}", loaded.holdout, finding.text);
  core::append(dataset.findings, findings);
  return times;
}

void take_holdout(const Grid& grid, Loaded& loaded) {
  core::Dataset& dataset = loaded.dataset;
  const TableSpec& spec = loaded.origin.spec;
  ShiftCheck shift(spec);
  std::vector<double> values(spec.features.size());
  for (std::size_t row = 0; row < grid.rows(); ++row) {
    dataset.held_out.push_back(grid.origins[row].held_out ? 1 : 0);
    if (!grid.origins[row].held_out || !grid.holdout) continue;  // a file's reader has made this check
    std::ranges::transform(spec.features, values.begin(),
                           [&](const FeatureSpec& one) { return grid.at(row, one.position); });
    shift.add(values);
  }
  for (core::Finding doubt : shift.doubts()) {
    doubt.text = fmt::format("{}: {}", loaded.holdout, doubt.text);
    dataset.findings.push_back(std::move(doubt));
  }
  if (std::ranges::count(dataset.held_out, 1) == 0)
    throw core::Refusal(
        "{}: the holdout has no labelled row to test. Add the labels, or score it with skewbench predict.",
        grid.files.back());
}

void advise_holdout(const Grid& grid, Loaded& loaded) {
  for (std::size_t j = 0; j < grid.width(); ++j) {
    const bool is_fold = j == grid.fold;
    const bool has_training = std::ranges::any_of(grid.parsers[j].words, names_training);
    if (!is_fold && !(grid.roles[j] == Role::free && has_training)) continue;
    Classes parts = classes_of(grid, j, 3);
    if (parts.size() > 3) continue;
    const bool two = parts.size() == 2;
    std::erase_if(parts, [](const Class& one) { return names_training(one.name); });
    const auto test =
        std::ranges::find_if(parts, [](const Class& one) { return core::lower(one.name).starts_with("test"); });
    const bool has_test = test != parts.end();
    if (parts.empty() || !(has_test || (is_fold && (has_training || two)))) continue;
    const std::string value = grid.name(j) + '=' + (has_test ? test->name : parts.back().name);
    core::Finding& advice = note(
        loaded.dataset.findings, "dependent", {grid.name(j)},
        "Column {} seems to set test rows apart, but each of its parts is trained on. To test on one and never train "
        "on it, give {}{}.",
        shown(grid.name(j)), flag("holdout", value),
        is_fold ? " in place of --fold" : "; to use all rows, give --drop " + grid.argument(j));
    if ((has_training || has_test) && loaded.origin.options.time.empty())
      advice.level = is_fold ? core::Level::warning : core::Level::doubt;
  }
}

}  // namespace skewbench::data
