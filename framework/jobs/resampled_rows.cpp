// A sampler's result as CSV, in the columns and spellings of the file that it came from.
#include <fmt/compile.h>

#include <cmath>

#include "data/findings.hpp"
#include "formats/delimited/csv_writer.hpp"
#include "jobs/resample.hpp"

namespace skewbench::jobs {
namespace {

// The fields of one line, some of them numbers that need room for their text.
class LineFields {
 public:
  explicit LineFields(std::size_t width) : texts(width), digits_(width) {}

  void set(std::size_t place, const core::Column& column, double value) {
    char* digits = digits_[place].data();
    if (std::isnan(value))
      texts[place] = {};
    else if (column.categorical())
      texts[place] = column.levels[static_cast<std::size_t>(value)];
    else
      texts[place] = {digits, fmt::format_to(digits, FMT_COMPILE("{}"), value)};
  }

  std::vector<std::string_view> texts;

 private:
  std::vector<std::array<char, 32>> digits_;
};

std::vector<std::string> column_names(const formats::Header& header) {
  std::vector<std::string> names = header.names();
  if (header.columns[0].type == formats::ColumnType::index && names[0] == "column 1") names[0].clear();
  return names;
}

// A blank class gets a name, since blanks read back as a class only while they are most of the rows.
std::vector<std::string> class_names(const data::Origin& origin) {
  std::vector<std::string> names = origin.labels;
  for (const std::size_t label : {0, 1})
    if (names[label].empty()) names[label] = names[1 - label] == "1" ? "0" : "not " + names[1 - label];
  return names;
}

// The data set has no text for the label or the columns that were left out, so the file is read again. Features are
// spelt as they are there, where any reader of CSV would take that for the same value.
// Returns what all these rows have in common, field by field, and "" where they differ.
std::vector<std::string> write_kept(const core::Dataset& dataset, const data::Origin& origin, const core::Rows& kept,
                                    formats::CsvWriter& csv, const Write& write) {
  const std::vector<std::string> classes = class_names(origin);
  std::vector<std::string> common;
  std::vector<std::uint32_t> times(dataset.rows());
  for (const std::uint32_t index : kept) ++times[index];
  std::string repeats;
  LineFields fields(origin.header.columns.size());
  data::read_again(dataset, origin, [&](std::size_t index, const formats::Row& row) {
    if (times[index] == 0) return;
    fields.texts = row.fields;
    for (std::size_t k = 0; k < dataset.columns.size(); ++k) {
      const double value = dataset.row(index)[k];
      const std::string_view text = row.fields[origin.spec.features[k].position];
      // In a category NA may be a name, such as North America's.
      if (dataset.columns[k].categorical() ? text != "NA" : core::parse_number(text) != value)
        fields.set(origin.spec.features[k].position, dataset.columns[k], value);
    }
    std::string_view& label = fields.texts[origin.spec.label.position];
    if (core::trim(label).empty()) label = classes[dataset.labels[index]];

    if (common.empty()) common.assign(fields.texts.begin(), fields.texts.end());
    for (std::size_t j = 0; j < common.size(); ++j)
      if (common[j] != fields.texts[j]) common[j].clear();
    const std::string_view line = csv.line(fields.texts);
    write(line);
    for (std::size_t copy = 1; copy < times[index]; ++copy) repeats += line;
  });
  write(repeats);
  return common;
}

// The columns in which some new row lies beyond all the training rows.
std::vector<std::string> columns_left(const core::Dataset& dataset, const core::Rows& train,
                                      const core::Matrix& added) {
  const std::vector<pipeline::Feature> features = pipeline::learn_raw_preparation(dataset, train).features;
  std::vector<std::string> names;
  for (std::size_t k = 0; k < features.size(); ++k) {
    bool left = false;
    for (std::size_t i = 0; i < added.rows; ++i)
      left = left || added.row(i)[k] < features[k].lowest || added.row(i)[k] > features[k].highest;
    if (left && !dataset.columns[k].categorical()) names.push_back(dataset.columns[k].name);
  }
  return names;
}

core::Findings describe_rows(const study::Plan& plan, const Resampled& resampled) {
  const core::Samples& added = resampled.added;
  const core::Dataset& dataset = plan.datasets.front();
  const data::Origin& origin = plan.origins.front();
  const core::Rows train = plan.partition({0, 0}).train;
  core::Findings findings;
  if (train.size() < dataset.rows())
    findings.push_back({"holdout", fmt::format("The holdout, {}, is neither resampled nor written.",
                                               core::counted(dataset.rows() - train.size(), "row"))});
  const data::LabelSpec& label = origin.spec.label;
  if (label.classes.size() + label.comparisons.size() > 0 && core::count_positives(added.y) > 0)
    findings.push_back(
        {"resample", fmt::format("All new positives have the label {}, the commonest of those that count as positive.",
                                 formats::shown(origin.labels[1]))});
  if (const std::vector<std::string> names = columns_left(dataset, train, added.x); !names.empty())
    findings.push_back(
        {"resample", fmt::format("Some new rows lie outside the range of {}.", formats::listed(names)), names});

  const std::size_t positives =
      core::count_positives(study::labels_of(dataset, resampled.kept)) + core::count_positives(added.y);
  if (dataset.class_count() == 2 && 2 * positives >= resampled.kept.size() + added.y.size()) {
    const bool one_class = label.classes.empty() && label.comparisons.empty() && origin.labels[1] == label.positive;
    findings.push_back({"label", fmt::format("The positives are no longer rare, so read the new file with {}.",
                                             one_class ? data::flag("positive", class_names(origin)[1])
                                                       : "the same flags for its label")});
  }
  return findings;
}

}  // namespace

std::vector<std::string> write_rows(const study::Plan& plan, const Resampled& resampled, const Write& write, bool raw) {
  const core::Dataset& dataset = plan.datasets.front();
  const data::Origin& origin = plan.origins.front();
  formats::CsvWriter csv(raw);
  if (origin.header.named) write(csv.line(column_names(origin.header)));
  const std::vector<std::string> common = write_kept(dataset, origin, resampled.kept, csv, write);

  LineFields fields(origin.header.columns.size());
  const std::vector<std::string> classes = class_names(origin);
  std::ranges::copy(common, fields.texts.begin());
  for (std::size_t i = 0; i < resampled.added.y.size(); ++i) {
    for (std::size_t k = 0; k < dataset.columns.size(); ++k)
      fields.set(origin.spec.features[k].position, dataset.columns[k], resampled.added.x.row(i)[k]);
    fields.texts[origin.spec.label.position] = classes[resampled.added.y[i]];
    if (!resampled.weights.empty())
      fields.set(origin.spec.weights.position, {}, resampled.weights[i] / origin.spec.weights.factor);
    write(csv.line(fields.texts));
  }
  core::Findings findings = describe_rows(plan, resampled);
  csv.report(findings);
  return core::texts(findings);
}

}  // namespace skewbench::jobs
