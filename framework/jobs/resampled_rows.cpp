// A sampler's result as CSV, in the columns and spellings of the file that it came from.
#include <fmt/compile.h>

#include <cmath>
#include <limits>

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

// What a numeric column holds, to measure new values against.
class Extent {
 public:
  void add(double value) {
    if (std::isnan(value)) return;
    lowest_ = std::min(lowest_, value);
    highest_ = std::max(highest_, value);
    if (value != std::trunc(value)) fractions_.push_back(value);
  }

  void finish() {
    std::ranges::sort(fractions_);
    fractions_.erase(std::ranges::unique(fractions_).begin(), fractions_.end());
  }

  // Scaling and its inverse turn 0.3 into 0.30000000000000004. A value that close to a whole number, or to one of the
  // column's own, is that one.
  double clean(double value, double offset) const {
    if (lowest_ == highest_) return lowest_;
    const double dust = 4 * std::numeric_limits<double>::epsilon() * (std::abs(offset) + std::abs(value));
    double nearest = std::rint(value) + 0.0;
    const auto above = std::ranges::lower_bound(fractions_, value);
    if (above != fractions_.end() && *above - value < std::abs(nearest - value)) nearest = *above;
    if (above != fractions_.begin() && value - above[-1] < std::abs(nearest - value)) nearest = above[-1];
    return std::abs(nearest - value) <= dust ? nearest : value;
  }

  bool leaves_range(double value) const { return value < lowest_ || value > highest_; }
  bool leaves_kind(double value) const { return fractions_.empty() && value != std::trunc(value); }

 private:
  double lowest_ = HUGE_VAL;
  double highest_ = -HUGE_VAL;
  std::vector<double> fractions_;
};

std::vector<Extent> extents_of(const core::Dataset& dataset) {
  std::vector<Extent> extents(dataset.columns.size());
  for (std::size_t i = 0; i < dataset.rows(); ++i)
    for (std::size_t k = 0; k < extents.size(); ++k) extents[k].add(dataset.row(i)[k]);
  std::ranges::for_each(extents, &Extent::finish);
  return extents;
}

// Counts the new rows that are unlike the old ones in one way.
class Strays {
 public:
  explicit Strays(const core::Dataset& dataset) : dataset_(dataset), in_column_(dataset.columns.size()) {}

  void add(std::size_t row, std::size_t column, double value) {
    if (rows_ == 0) example_ = fmt::format("{:g} in {}", value, formats::shown(dataset_.columns[column].name));
    rows_ += rows_ == 0 || row != last_row_ ? 1 : 0;
    last_row_ = row;
    in_column_[column] = 1;
  }

  void report(std::size_t added, std::string_view what, std::string_view advice, core::Findings& findings) const {
    std::vector<std::string> names;
    for (std::size_t k = 0; k < in_column_.size(); ++k)
      if (in_column_[k] != 0) names.push_back(dataset_.columns[k].name);
    if (rows_ > 0)
      findings.push_back(
          {"resample", fmt::format("{} of the {} new rows {} {} {}, such as {}.{}", rows_, added,
                                   rows_ == 1 ? "has" : "have", what, formats::listed(names), example_, advice)});
  }

 private:
  const core::Dataset& dataset_;
  std::vector<std::uint8_t> in_column_;
  std::size_t rows_ = 0;
  std::size_t last_row_ = 0;
  std::string example_;
};

std::vector<std::string> column_names(const formats::Header& header) {
  std::vector<std::string> names = header.names();
  if (header.columns[0].type == formats::ColumnType::index && names[0] == "column 1") names[0].clear();
  return names;
}

// The data set has no text for the label or the columns that were left out, so the file is read again. Features are
// spelt as they are there, where any reader of CSV would take that for the same value.
void write_kept(const core::Dataset& dataset, const data::Origin& origin, const core::Rows& kept,
                formats::CsvWriter& csv, const Write& write) {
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
    const std::string_view line = csv.line(fields.texts);
    write(line);
    for (std::size_t copy = 1; copy < times[index]; ++copy) repeats += line;
  });
  write(repeats);
}

core::Findings write_added(const core::Dataset& dataset, const data::Origin& origin, const Resampled& resampled,
                           formats::CsvWriter& csv, const Write& write) {
  const core::Samples& added = resampled.sample.added;
  const std::vector<Extent> extents = extents_of(dataset);
  const std::vector<core::Rows> lenders = resampled.preparation.lenders(dataset, added);
  Strays outside(dataset);
  Strays broken(dataset);
  LineFields fields(origin.header.columns.size());
  for (std::size_t i = 0; i < added.y.size(); ++i) {
    const std::vector<double> values = resampled.preparation.decode(added.x.row(i));
    for (std::size_t k = 0; k < values.size(); ++k) {
      const double value = lenders[k].empty() ? extents[k].clean(values[k], resampled.preparation.features[k].offset)
                                              : dataset.row(lenders[k][i])[k];
      if (extents[k].leaves_range(value)) outside.add(i, k, value);
      if (extents[k].leaves_kind(value)) broken.add(i, k, value);
      fields.set(origin.spec.features[k].position, dataset.columns[k], value);
    }
    fields.texts[origin.spec.label.position] = origin.labels[added.y[i]];
    write(csv.line(fields.texts));
  }
  core::Findings findings;
  const data::LabelSpec& label = origin.spec.label;
  if (label.classes.size() + label.comparisons.size() > 0 && core::count_positives(added.y) > 0)
    findings.push_back(
        {"resample", fmt::format("All new positives have the label {}, the commonest of those that count as positive.",
                                 formats::shown(origin.labels[1]))});
  outside.report(added.y.size(), "a value outside the range of", "", findings);
  broken.report(added.y.size(), "a fraction among the whole numbers of",
                " --categorical COLUMN keeps a flag or a code to its own values.", findings);
  return findings;
}

}  // namespace

std::vector<std::string> write_rows(const study::Plan& plan, const Resampled& resampled, const Write& write, bool raw) {
  const data::Origin& origin = plan.origins.front();
  formats::CsvWriter csv(raw);
  if (origin.header.named) write(csv.line(column_names(origin.header)));
  write_kept(plan.datasets.front(), origin, resampled.sample.kept, csv, write);
  core::Findings findings = write_added(plan.datasets.front(), origin, resampled, csv, write);
  csv.report(findings);
  return core::texts(findings);
}

}  // namespace skewbench::jobs
