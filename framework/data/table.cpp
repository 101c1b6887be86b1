// From a file to a labelled table: the order of the steps.
#include "core/error.hpp"
#include "data/apply/shift.hpp"
#include "data/audit/context.hpp"
#include "data/columns/columns.hpp"
#include "data/label/label.hpp"
#include "data/marks.hpp"
#include "data/splits/partitions.hpp"
#include "data/splits/splits.hpp"
#include "data/weights.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

Grid read_file(const std::filesystem::path& file, const Tell& tell, Loaded& loaded) {
  const TableOpener& open = loaded.origin.tables.emplace_back(open_table(file, loaded.origin.options));
  const auto table = open();
  settle_notation(*table, open);
  Grid grid(*table, loaded.origin.options);
  grid.tell = tell;
  grid.append(*table);
  loaded.files = {file};
  loaded.dataset.findings = std::move(table->findings);
  return grid;
}

void infer_spec(Grid& grid, Loaded& loaded) {
  if (grid.rows() == 0) throw core::Refusal("{}: there is a header but no rows. Export the data again.", grid.source);
  if (grid.width() == 1)
    throw core::Refusal(
        "{}: there is only one column, {}, so no features beside the label. If its rows should be split, give "
        "--separator, or remove any quotes around whole lines.",
        grid.source, shown(grid.name(0)));
  Origin& origin = loaded.origin;
  origin.header = grid.header;
  origin.spec.missing = grid.missing.everywhere;
  origin.spec.layout = {.named = grid.header.named,
                        .sparse = grid.header.open_ended,
                        .from_zero = grid.header.open_ended && grid.header.find("x0"),
                        .width = grid.width(),
                        .separator = grid.header.separator,
                        .notation = grid.header.notation,
                        .encoding = origin.options.encoding};
  if (grid.holdout) mark_holdout(grid, loaded);
  take_labels(grid, loaded);
  if (grid.weights) take_weights(grid, loaded);
  if (origin.options.holdout.empty()) advise_holdout(grid, loaded);
  infer_features(grid, loaded);
  if (grid.holdout) forget_held_out_levels(grid, loaded);
  const std::vector<Range> ranges = blank_codes(grid, loaded);
  summarize_features(grid, ranges, loaded);
  if (origin.options.for_model || !origin.options.holdout.empty())
    measure_usual(grid, loaded.dataset, ranges, origin.spec);
}

void split_rows(Grid& grid, Loaded& loaded) {
  core::Dataset& dataset = loaded.dataset;
  const std::string& holdout = loaded.origin.options.holdout;
  const Names held_out_times = is_holdout_file(holdout) ? append_holdout(grid, loaded) : Names();
  if (!holdout.empty()) take_holdout(grid, loaded);
  if (!loaded.origin.options.time.empty()) take_times(grid, held_out_times, loaded);
  if (grid.fold)
    dataset.folds = read_folds(grid, *grid.fold);
  else if (grid.files.size() > 1 && dataset.times.empty() && holdout.empty())
    for (const Grid::RowOrigin& origin : grid.origins) dataset.folds.push_back(origin.file);
  if (grid.group) dataset.groups = read_groups(grid, *grid.group, dataset.folds);
}

}  // namespace

void read_again(const core::Dataset& dataset, const Origin& origin,
                const std::function<void(std::size_t index, const Row& row)>& visit, std::size_t most) {
  const std::size_t rows = std::min(origin.rows, most);
  std::size_t number = 0;
  std::size_t index = 0;
  for (const TableOpener& open : origin.tables) {
    const auto table = open();
    for (Row row; index < rows && table->next(row) && row.fields.size() == origin.header.columns.size();)
      if (++number == dataset.row_numbers[index]) visit(index++, row);
    if (index < rows && &open == &origin.tables.back())
      throw core::Refusal("{}: the file changed while it was read. Run this again.", table->name);
  }
}

Loaded read_table(const std::filesystem::path& file, const Options& options, const Tell& tell) {
  if (!options.fold.empty() && (!options.time.empty() || !options.holdout.empty()))
    throw core::Refusal("{}: --fold and --{} each decide which rows are tested. Give one of the two.", file.string(),
                        options.holdout.empty() ? "time" : "holdout");
  Loaded loaded;
  loaded.origin.options = options;
  loaded.dataset.fill_gaps = options.gaps == "fill";
  const auto partitions = find_partitions(file, options);
  Grid grid = partitions ? read_partitions(*partitions, loaded) : read_file(file, tell, loaded);
  infer_spec(grid, loaded);
  split_rows(grid, loaded);
  note_untrained_classes(loaded.dataset, grid.source);
  if (std::ranges::all_of(loaded.dataset.weights, [](double weight) { return weight == 1; }))
    loaded.dataset.weights = {};
  const audit::Context context = audit::context_of(grid, loaded);
  move_features(grid, loaded);
  audit::examine(loaded.dataset, context);
  doubt_resampled_class(loaded);
  allow_doubts(loaded.dataset.findings, options);
  return loaded;
}

}  // namespace skewbench::data
