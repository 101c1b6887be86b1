#include "stats/calibration.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

namespace skewbench::stats {
namespace {

double clipped(double probability) {
  constexpr double margin = std::numeric_limits<double>::epsilon();
  return std::clamp(probability, margin, 1 - margin);
}

double logit(double probability) { return std::log(clipped(probability) / (1 - clipped(probability))); }

// The logistic regression of each label's target on one number, by Newton's method with halved steps.
class LogisticFit {
 public:
  LogisticFit(Scores x, Labels labels, Weights weights, std::array<double, 2> targets)
      : x_(x), labels_(labels), weights_(weights), targets_(targets) {}

  CalibrationLine from(CalibrationLine line, bool free_slope) const {
    Sums here = sums(line);
    for (int iteration = 0; iteration < 100; ++iteration) {
      const auto& [loss, g0, g1, h00, h01, h11] = here;
      const double determinant = h00 * h11 - h01 * h01;
      const bool both = free_slope && determinant > 1e-12 * h00 * h11;
      const double step0 = both ? (h11 * g0 - h01 * g1) / determinant : g0 / std::max(h00, 1e-12);
      const double step1 = both ? (h00 * g1 - h01 * g0) / determinant : 0;
      const double gain = step0 * g0 + step1 * g1;
      if (std::isnan(gain)) break;
      // So small a fall would drown in the rounding of the sum, and a whole step is by then safe.
      if (gain <= 1e-10 * (1 + loss)) return {line.intercept - step0, line.slope - step1};
      for (int halvings = 0;; ++halvings) {
        if (halvings == 80) return line;
        const CalibrationLine next{line.intercept - std::ldexp(step0, -halvings),
                                   line.slope - std::ldexp(step1, -halvings)};
        if (const Sums there = sums(next); there.loss < loss) {
          line = next;
          here = there;
          break;
        }
      }
    }
    return line;
  }

 private:
  // The loss, its gradient and its Hessian.
  struct Sums {
    double loss = 0, g0 = 0, g1 = 0, h00 = 0, h01 = 0, h11 = 0;
  };

  Sums sums(CalibrationLine line) const {
    Sums all;
    double product = 1;  // of factors up to 2, for one logarithm in place of hundreds
    for (std::size_t i = 0; i < x_.size(); ++i) {
      const double z = line.intercept + line.slope * x_[i];
      const double tail = std::exp(-std::abs(z));
      const double share = 1 / (1 + tail);
      const double weight = weight_of(weights_, i);
      const double error = weight * ((z > 0 ? share : tail * share) - targets_[labels_[i]]);
      const double variance = weight * tail * share * share;
      if (weight == 1)
        product *= 1 + tail;
      else
        all.loss += weight * std::log1p(tail);
      if (i % 512 == 0 || i + 1 == x_.size()) all.loss += std::log(std::exchange(product, 1));
      all.loss += weight * (std::max(z, 0.0) - targets_[labels_[i]] * z);
      all.g0 += error;
      all.g1 += error * x_[i];
      all.h00 += variance;
      all.h01 += variance * x_[i];
      all.h11 += variance * x_[i] * x_[i];
    }
    return all;
  }

  Scores x_;
  Labels labels_;
  Weights weights_;
  std::array<double, 2> targets_;
};

// Many rows as a few: those of a class in one narrow interval become one heavier row at their mean.
struct BinnedRows {
  static constexpr std::size_t bins = 1024;
  std::vector<double> x = std::vector<double>(2 * bins);
  std::vector<double> weights = x;
  core::Labels labels = core::Labels(2 * bins);
  double per_unit = 0;  // bins

  BinnedRows(Scores all_x, Labels all_labels, Weights all_weights) {
    const auto [lowest, highest] = std::ranges::minmax(all_x);
    per_unit = (bins - 1) / std::max(highest - lowest, 1e-9);
    for (std::size_t i = 0; i < all_x.size(); ++i) {
      const std::size_t bin = 2 * static_cast<std::size_t>((all_x[i] - lowest) * per_unit) + all_labels[i];
      x[bin] += weight_of(all_weights, i) * all_x[i];
      weights[bin] += weight_of(all_weights, i);
      labels[bin] = all_labels[i];
    }
    for (std::size_t bin = 0; bin < x.size(); ++bin) x[bin] = weights[bin] > 0 ? x[bin] / weights[bin] : 0;
  }
};

// Rows with neighbouring scores that share one probability.
struct Pool {
  double lowest = 0;
  double highest = 0;
  double positives = 0;
  double rows = 0;
};

// Only the first can be 0, and only the last 1. No number of rows shows that, so such a pool gets half a row of each
// class more (Jeffreys' prior), as far as its neighbour allows.
std::vector<double> risks_of(const std::vector<Pool>& pools, double row) {
  std::vector<double> risks(pools.size());
  std::ranges::transform(pools, risks.begin(), [&](const Pool& pool) {
    const bool pure = pool.positives == 0 || pool.positives == pool.rows;
    return pure ? (pool.positives + row / 2) / (pool.rows + row) : pool.positives / pool.rows;
  });
  if (risks.size() < 2) return risks;
  risks.front() = std::min(risks.front(), risks[1]);
  risks.back() = std::max(risks.back(), risks[risks.size() - 2]);
  return risks;
}

core::Calibrator fit_map(Calibration kind, Scores scores, Labels labels, Weights weights) {
  const auto fit = kind == Calibration::isotonic ? fit_isotonic : fit_sigmoid;
  const std::size_t classes = class_count(scores, labels);
  if (classes == 2) return fit(scores, labels, weights);
  std::vector<double> log_odds = core::Calibrator().probabilities(scores, classes);
  for (double& value : log_odds) value = core::log_odds_against_rest(value);
  core::Calibrator map;
  for (std::size_t k = 0; k < classes; ++k)
    map.by_class.push_back(fit(class_column(k, log_odds, labels.size()), against_rest(k, labels), weights));
  return map;
}

// Of `loss`, which is given a row's probabilities and its label.
double mean_loss(Scores probabilities, Labels labels, Weights weights, const auto& loss) {
  const std::size_t width = core::score_width(class_count(probabilities, labels));
  double sum = 0;
  for (std::size_t i = 0; i < labels.size(); ++i)
    sum += weight_of(weights, i) * loss(probabilities.subspan(i * width, width), labels[i]);
  const double all = total_weight(weights, labels.size());
  return all > 0 ? sum / all : 0;
}

}  // namespace

core::Calibrator fit_sigmoid(Scores scores, Labels labels, Weights weights) {
  const std::vector<double> sizes = class_weights(labels, weights, 2);
  const double positives = sizes[1] / one_row(weights);
  const double negatives = sizes[0] / one_row(weights);
  const double prior = std::log((positives + 1) / (negatives + 1));
  const auto [lowest, highest] = std::ranges::minmax(scores);
  if (lowest == highest) return {prior, 0};

  // Scores may have any size, and differ only in their last digits.
  const double middle = lowest / 2 + highest / 2;
  const double reach = highest / 2 - lowest / 2;
  std::vector<double> x(scores.size());
  std::ranges::transform(scores, x.begin(), [&](double score) { return (score - middle) / reach; });
  const CalibrationLine line =
      LogisticFit(x, labels, weights, {1 / (negatives + 2), (positives + 1) / (positives + 2)}).from({prior, 0}, true);
  // By chance, a score that says nothing can seem to point the wrong way.
  if (line.slope < 0) return {prior, 0};
  return {line.intercept - line.slope * (middle / reach), line.slope / reach};
}

core::Calibrator fit_isotonic(Scores scores, Labels labels, Weights weights) {
  const std::vector<Cut> falling = cuts(scores, labels, weights);
  std::vector<Pool> pools;
  for (std::size_t i = falling.size(); i-- > 0;) {
    const Cut above = i > 0 ? falling[i - 1] : Cut();
    const double positives = falling[i].tp - above.tp;
    Pool pool{falling[i].score, falling[i].score, positives, positives + (falling[i].fp - above.fp)};
    for (; !pools.empty() && pools.back().positives * pool.rows >= pool.positives * pools.back().rows; pools.pop_back())
      pool = {pools.back().lowest, pool.highest, pools.back().positives + pool.positives,
              pools.back().rows + pool.rows};
    pools.push_back(pool);
  }
  core::Calibrator map;
  const std::vector<double> risks = risks_of(pools, one_row(weights));
  for (std::size_t i = 0; i < pools.size(); ++i) {
    const Pool& pool = pools[i];
    map.knot_scores.push_back(pool.lowest);
    if (pool.highest > pool.lowest) map.knot_scores.push_back(pool.highest);
    map.knot_probabilities.resize(map.knot_scores.size(), risks[i]);
  }
  return map;
}

std::optional<core::Calibrator> calibrate(Calibration kind, Scores scores, Labels labels, Weights weights) {
  if (kind == Calibration::none) return std::nullopt;
  core::Calibrator map = fit_map(kind, scores, labels, weights);
  if (kind != Calibration::if_needed) return map;

  // A likelihood-ratio test. On true log-odds, two free parameters gain 5 with a probability of exp(-5), 0.7%. Each
  // further map has two more, and the bar that keeps such a probability rises by less than 2 for each.
  const std::size_t classes = class_count(scores, labels);
  const double clear_gain = 3 + 2.0 * core::score_width(classes);
  const core::Calibrator log_odds;
  const double gain = log_loss(log_odds.probabilities(scores, classes), labels, weights) -
                      log_loss(map.probabilities(scores, classes), labels, weights);
  return gain * total_weight(weights, labels.size()) / one_row(weights) > clear_gain ? map : log_odds;
}

double brier(Scores probabilities, Labels labels, Weights weights) {
  return mean_loss(probabilities, labels, weights, [](Scores row, std::size_t label) {
    if (row.size() == 1) return (row[0] - label) * (row[0] - label);
    double sum = 0;
    for (std::size_t k = 0; k < row.size(); ++k) {
      const double error = k == label ? 1 - row[k] : row[k];
      sum += error * error;
    }
    return sum;
  });
}

double log_loss(Scores probabilities, Labels labels, Weights weights) {
  return mean_loss(probabilities, labels, weights, [](Scores row, std::size_t label) {
    if (row.size() > 1) return -std::log(clipped(row[label]));
    return -std::log(clipped(label != 0 ? row[0] : 1 - row[0]));
  });
}

CalibrationLine calibration_line(Scores probabilities, Labels labels, Weights weights) {
  // A probability may be 0 or 1 itself, whose logits would decide the slope. They stand for under one in all
  // rows.
  const double all = total_weight(weights, labels.size());
  const double half_a_row = one_row(weights) / 2 / all;
  std::vector<double> log_odds(probabilities.size());
  std::ranges::transform(probabilities, log_odds.begin(),
                         [&](double p) { return logit(p == 0 || p == 1 ? std::abs(p - half_a_row) : p); });
  const LogisticFit fit(log_odds, labels, weights, {0, 1});
  // Each starts from the rates that the rows have, which for a rare class saves most of the steps.
  const double observed = logit(class_weights(labels, weights, 2)[1] / all);
  const double predicted = logit(weighted_mean(probabilities, weights));
  CalibrationLine shifted{observed - predicted, 1};
  CalibrationLine tilted{observed, 0};
  // The lines of binned rows are so near that a step or two on all rows is left.
  if (labels.size() > 8 * BinnedRows::bins) {
    const BinnedRows few(log_odds, labels, weights);
    const LogisticFit rough(few.x, few.labels, few.weights, {0, 1});
    shifted = rough.from(shifted, false);
    // Bins are too coarse for a line that rises much within one of them.
    if (const CalibrationLine line = rough.from(tilted, true); std::abs(line.slope) < few.per_unit / 10) tilted = line;
  }
  return {fit.from(shifted, false).intercept, fit.from(tilted, true).slope};
}

}  // namespace skewbench::stats
