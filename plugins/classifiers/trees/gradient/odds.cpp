#include "odds.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "passes.hpp"

namespace skewbench::trees::gradient {

Odds::Odds(std::size_t rows, std::span<const double> class_weights) : rows_(rows) {
  const bool two = class_weights.size() == 2;
  const double unit = two ? class_weights[0] : std::accumulate(class_weights.begin(), class_weights.end(), 0.0);
  for (const double weight : class_weights) {
    bases_.push_back(static_cast<float>(std::clamp<double>(weight / unit, 1 / surest_odds, surest_odds)));
    if (!two) strengths_.insert(strengths_.end(), rows, bases_.back());
  }
  taken_.assign(padded(rows), static_cast<float>(bases_[1]));
  if (!two) totals_.assign(rows, std::accumulate(bases_.begin(), bases_.end(), 0.0));
}

double Odds::base(std::size_t label) const { return std::log(bases_[label]); }

// The floor lies far above what the subtraction can lose.
double Odds::rest(std::size_t row, std::size_t label) const {
  return std::max(totals_[row] - strengths_[label * rows_ + row], totals_[row] * double{1 / surest_odds});
}

float* Odds::take(std::size_t label) {
  if (has_two_classes()) return taken_.data();
  if (label == 0) normalize();
  for (std::size_t row = 0; row < rows_; ++row)
    taken_[row] = static_cast<float>(strengths_[label * rows_ + row] / rest(row, label));
  return taken_.data();
}

void Odds::put_back(std::size_t label) {
  if (has_two_classes()) return;
  for (std::size_t row = 0; row < rows_; ++row) {
    const double others = rest(row, label);
    const double own = taken_[row] * others;
    strengths_[label * rows_ + row] = own;
    totals_[row] = others + own;
  }
}

double Odds::against(std::size_t row, std::size_t label) const {
  if (has_two_classes()) return label == 1 ? 1 / taken_[row] : taken_[row];
  return rest(row, label) / strengths_[label * rows_ + row];
}

// Keeps the strengths in range, and sums them afresh, so that no error in a total builds up.
void Odds::normalize() {
  std::vector<double> scales(rows_);
  std::ranges::transform(totals_, scales.begin(), [](double total) { return 1 / total; });
  std::ranges::fill(totals_, 0);
  for (std::size_t first = 0; first < strengths_.size(); first += rows_)
    for (std::size_t row = 0; row < rows_; ++row) totals_[row] += strengths_[first + row] *= scales[row];
}

}  // namespace skewbench::trees::gradient
