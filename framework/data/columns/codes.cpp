// Numbers that stand for "missing": -999, 99999999, 365243, or a few together as in 96 and 98.
#include <array>
#include <numeric>
#include <utility>

#include "core/text.hpp"
#include "data/columns/columns.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

constexpr std::size_t few_values = 12;

// A column's lowest or highest value with those a few whole steps from it, set against the column's other values.
class End {
 public:
  End(std::size_t of, const Range& range, bool low)
      : feature(of),
        value_(low ? range.lowest : range.highest),
        opposite_(low ? range.highest : range.lowest),
        inward_(low ? 1 : -1),
        steps_(std::abs(value_) >= 9 ? counts_.size() : 1) {
    if (!is_wild_code(opposite_)) opposite_ = NAN;
  }

  void add(double value) {
    const double steps = (value - value_) * inward_;
    if (steps < static_cast<double>(steps_) && steps == std::trunc(steps)) {
      ++counts_[static_cast<std::size_t>(steps)];
    } else if (is_number(value) && value != opposite_) {
      ++other_rows_;
      others_.add(value);
      if (steps < nearest_) rows_at_nearest_ = 0;
      nearest_ = std::min(nearest_, steps);
      rows_at_nearest_ += steps == nearest_ ? 1 : 0;
      if (distinct_.size() <= few_values && std::ranges::count(distinct_, value) == 0) distinct_.push_back(value);
    }
  }

  std::size_t rows() const { return std::reduce(counts_.begin(), counts_.end()); }

  // None if they could as well be measurements.
  std::vector<double> codes() const {
    std::vector<double> found;
    for (std::size_t step = 0; step < steps_; ++step)
      if (counts_[step] > 0) found.push_back(value_ + inward_ * static_cast<double>(step));
    const double range = others_.highest - others_.lowest;
    const double distance = std::max(others_.lowest - found.back(), found.back() - others_.highest);
    if (!(range > 0)) return {};
    // A few uneven values, such as prices or sizes, often end in a large one.
    const bool few = distinct_.size() <= few_values;
    if (few && value_ > 0 && range >= 2 * static_cast<double>(distinct_.size()))
      return is_wild_code(value_) && distance > 10 * range ? found : std::vector<double>();
    // A value that does not look made up must be repeated, and much further off.
    if (std::ranges::none_of(found, looks_made_up)) {
      const bool repeated = rows() >= 5 && rows() < other_rows_;
      return value_ != 0 && repeated && range >= 5 && distance > 3 * range ? found : std::vector<double>();
    }
    // Among counts and amounts a negative value needs no distance; but -1 next to 0 must be too common for a tail.
    const bool below_counts = value_ < 0 && others_.lowest >= value_ / 10 && others_.highest >= 10;
    const bool stands_out = distance > 1 || rows() > 3 * rows_at_nearest_ + 2;
    const bool apart = distance > range || (below_counts && stands_out);
    if (apart && (rows() > 1 || std::abs(value_) > 99)) return found;
    // Many rows at -99 or 999, where the other values thin out, need no distance either.
    const bool spike = counts_[0] > 5 * (rows() - counts_[0] + rows_at_nearest_);
    return spike && !few && is_wild_code(value_) && (value_ < 0 || value_ >= 999) ? std::vector{value_}
                                                                                  : std::vector<double>();
  }

  std::size_t feature;

 private:
  std::array<std::size_t, 4> counts_{};  // by steps from the end
  double value_;
  double opposite_;  // the other end, if that may be a code too
  double inward_;
  std::size_t steps_;
  Range others_;
  std::size_t other_rows_ = 0;
  std::vector<double> distinct_;  // of the others, until there are more than a few
  double nearest_ = HUGE_VAL;     // of the others, in steps
  std::size_t rows_at_nearest_ = 0;
};

void each_training_row(const Grid& grid, const auto& visit) {
  for (std::size_t row = 0; row < grid.rows(); ++row)
    if (!grid.origins[row].held_out) visit(grid.row(row));
}

std::vector<Range> training_ranges(const Grid& grid, std::span<const FeatureSpec> features) {
  std::vector<Range> ranges(features.size());
  each_training_row(grid, [&](std::span<const double> cells) {
    for (std::size_t k = 0; k < ranges.size(); ++k) ranges[k].add(cells[features[k].position]);
  });
  return ranges;
}

}  // namespace

bool looks_made_up(double code) {
  if (code == -999.25) return true;  // the null of well logs
  const std::string text = fmt::format("{:f}", std::abs(code));
  std::string figures = text.substr(0, text.find_last_not_of('0') + 1);
  std::erase(figures, '.');
  if (std::abs(code) < 1 || figures.find_first_not_of(figures[0]) != npos) return false;
  if (figures[0] == '9') return code < 0 || code >= 99;
  return code == -1 || (figures[0] >= '7' && std::abs(code) >= 777);
}

std::vector<Range> blank_codes(Grid& grid, Loaded& loaded) {
  constexpr int most_rounds = 3;  // -999 may hide -99
  std::vector<FeatureSpec>& features = loaded.origin.spec.features;
  std::vector<Range> ranges = training_ranges(grid, features);
  if (loaded.origin.options.as_published || grid.header.format == "KEEL") return ranges;
  std::vector<std::size_t> open;
  for (std::size_t k = 0; k < features.size(); ++k)
    if (!features[k].categorical() && grid.roles[features[k].position] == Role::free) open.push_back(k);

  Names names;
  Names told;
  for (int round = 0; round < most_rounds && !open.empty(); ++round) {
    std::vector<End> ends;
    for (const std::size_t k : std::exchange(open, {})) {
      for (const bool low : {true, false}) {
        const double value = low ? ranges[k].lowest : ranges[k].highest;
        if (ranges[k].lowest < ranges[k].highest && (value == std::trunc(value) || looks_made_up(value)))
          ends.emplace_back(k, ranges[k], low);
      }
    }
    each_training_row(grid, [&](std::span<const double> cells) {
      for (End& end : ends) end.add(cells[features[end.feature].position]);
    });
    for (const End& end : ends) {
      const std::vector<double> codes = end.codes();
      if (codes.empty()) continue;
      FeatureSpec& feature = features[end.feature];
      for (std::size_t row = 0; row < grid.rows(); ++row)
        if (std::ranges::count(codes, grid.at(row, feature.position)) > 0) grid.at(row, feature.position) = gap;
      Names texts(codes.size());
      std::ranges::transform(codes, texts.begin(), [](double code) { return fmt::format("{}", code); });
      for (std::string& text : texts) std::ranges::replace(text, '.', grid.header.notation.decimal);
      feature.missing.insert(feature.missing.end(), texts.begin(), texts.end());
      if (std::ranges::count(names, feature.name) == 0) names.push_back(feature.name);
      told.push_back(fmt::format("{} in {} ({})", core::join(texts, " or "), shown(feature.name),
                                 core::counted(end.rows(), "row")));
      if (open.empty() || open.back() != end.feature) open.push_back(end.feature);
    }
    if (!open.empty()) ranges = training_ranges(grid, features);
  }
  constexpr std::size_t most_told = 8;
  if (told.size() > most_told) {
    told.resize(most_told);
    told.emplace_back("and more");
  }
  if (!told.empty())
    note(loaded.dataset.findings, "codes", names,
         "These lie apart from their column's other values, and count as missing as if given to --missing: {}. "
         "--numeric COLUMN keeps them as numbers.",
         core::join(told, ", "));
  return ranges;
}

}  // namespace skewbench::data
