// Numbers that seem to stand for "missing": -999, 99999999, 365243, or a few together as in 96 and 98.
#include <array>
#include <numeric>

#include "core/text.hpp"
#include "data/columns/columns.hpp"

namespace skewbench::data {
namespace {

// As people make them up: -1, -9, 99, 777, 999.9.
bool looks_made_up(double code) {
  const std::string text = fmt::format("{:f}", std::abs(code));
  std::string figures = text.substr(0, text.find_last_not_of('0') + 1);
  std::erase(figures, '.');
  if (std::abs(code) < 1 || figures.find_first_not_of(figures[0]) != std::string::npos) return false;
  return code == -1 || (figures[0] == '9' ? code < 0 || code >= 99 : figures[0] >= '7' && std::abs(code) >= 777);
}

// A column's lowest or highest value with those a few whole steps from it, set against the column's other values.
class End {
 public:
  End(std::size_t of, double value, double inward)
      : column(of), value_(value), inward_(inward), steps_(std::abs(value) >= 9 ? counts_.size() : 1) {}

  void add(double value) {
    const double steps = (value - value_) * inward_;
    if (steps < static_cast<double>(steps_) && steps == std::trunc(steps)) {
      ++counts_[static_cast<std::size_t>(steps)];
    } else if (formats::is_number(value)) {
      ++others_;
      lowest_ = std::min(lowest_, value);
      highest_ = std::max(highest_, value);
    }
  }

  std::size_t rows() const { return std::reduce(counts_.begin(), counts_.end()); }

  // A value that does not look made up must be repeated, and much further off. None if they seem to be measurements.
  std::vector<double> codes() const {
    std::vector<double> found;
    for (std::size_t step = 0; step < steps_; ++step)
      if (counts_[step] > 0) found.push_back(value_ + inward_ * static_cast<double>(step));
    const double range = highest_ - lowest_;
    const double distance = std::max(lowest_ - found.back(), found.back() - highest_);
    const bool below_counts = found.back() < 0 && lowest_ >= 0 && highest_ >= 10;
    const bool apart = std::ranges::any_of(found, looks_made_up)
                           ? (distance > range || below_counts) && (rows() > 1 || std::abs(value_) > 99)
                           : value_ != 0 && distance > 3 * range && range >= 5 && rows() >= 5 && rows() < others_;
    return range > 0 && apart ? found : std::vector<double>();
  }

  std::size_t column;

 private:
  std::array<std::size_t, 4> counts_{};  // by steps from the end
  double value_;
  double inward_;
  std::size_t steps_;
  std::size_t others_ = 0;
  double lowest_ = HUGE_VAL;
  double highest_ = -HUGE_VAL;
};

}  // namespace

void note_codes(core::Dataset& dataset, const std::vector<Range>& ranges) {
  std::vector<End> ends;
  for (std::size_t j = 0; j < ranges.size(); ++j) {
    const auto [missing, lowest, highest] = ranges[j];
    if (dataset.columns[j].categorical() || lowest >= highest) continue;
    for (const double value : {lowest, highest})
      if (value == std::trunc(value) || looks_made_up(value)) ends.emplace_back(j, value, value == lowest ? 1 : -1);
  }
  for (std::size_t row = 0; row < dataset.rows(); ++row)
    for (End& end : ends) end.add(dataset.row(row)[end.column]);

  for (const End& end : ends) {
    const std::vector<double> codes = end.codes();
    if (codes.empty()) continue;
    std::vector<std::string> texts(codes.size());
    std::ranges::transform(codes, texts.begin(), [](double code) { return fmt::format("{}", code); });
    dataset.findings.push_back(
        {"missing",
         fmt::format("Column {} has {} in {}, apart from its other values. If that stands for a missing "
                     "value, give --missing={}.",
                     formats::shown(dataset.columns[end.column].name), core::join(texts, " or "),
                     core::counted(end.rows(), "row"), core::join(texts, " --missing=")),
         {dataset.columns[end.column].name}});
  }
}

}  // namespace skewbench::data
