#include "stats/bootstrap.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <utility>

#include "core/random.hpp"
#include "stats/averages.hpp"

namespace skewbench::stats {
namespace {

// The rows of one class.
struct Stratum {
  std::vector<std::uint32_t> steps;         // each row's place in the ranking
  std::vector<std::vector<double>> losses;  // for each metric of probabilities, each row's own value
};

// Sorts once for all resamples. Tied rows share a step, and so does a run of negatives on one side of the threshold,
// whose order no metric depends on. A rare class thus makes for few steps.
struct Steps {
  std::vector<std::uint32_t> of_row;
  std::size_t count = 0;
  std::size_t called = 0;  // how many are above the threshold

  explicit Steps(const ScoredRows& rows) : of_row(rows.scores.size()) {
    std::vector<double> floors;  // the lowest score of each step
    std::size_t positives = 0;
    bool open = false;  // the last step holds only negatives
    for (const Cut& cut : cuts(rows.scores, rows.labels)) {
      const bool negatives_alone = std::exchange(positives, cut.tp) == cut.tp;
      if (open && negatives_alone && (floors.back() > rows.threshold) == (cut.score > rows.threshold))
        floors.pop_back();
      floors.push_back(cut.score);
      open = negatives_alone;
    }
    count = floors.size();
    called = std::ranges::lower_bound(floors, rows.threshold, std::greater()) - floors.begin();
    for (std::size_t row = 0; row < of_row.size(); ++row)
      of_row[row] =
          std::lower_bound(floors.begin(), floors.end() - 1, rows.scores[row], std::greater()) - floors.begin();
  }
};

std::array<Stratum, 2> stratify(std::span<const Metric> metrics, const ScoredRows& rows, const Steps& steps) {
  std::array<Stratum, 2> strata;
  for (Stratum& stratum : strata) stratum.losses.resize(metrics.size());
  for (std::size_t row = 0; row < rows.labels.size(); ++row) {
    Stratum& stratum = strata[rows.labels[row]];
    stratum.steps.push_back(steps.of_row[row]);
    for (std::size_t m = 0; m < metrics.size(); ++m)
      if (input(metrics[m]) == Input::probabilities)
        stratum.losses[m].push_back(measure(
            metrics[m], {.probabilities = rows.probabilities.subspan(row, 1), .labels = rows.labels.subspan(row, 1)}));
  }
  return strata;
}

}  // namespace

std::vector<std::vector<double>> bootstrap(std::span<const Metric> metrics, const ScoredRows& rows,
                                           std::uint64_t seed) {
  const Steps steps(rows);
  const std::array<Stratum, 2> strata = stratify(metrics, rows, steps);
  const std::size_t resamples = std::clamp<std::size_t>(10'000'000 / rows.labels.size(), 200, 1000);
  std::vector<std::vector<double>> values(metrics.size());
  std::vector<std::uint32_t> drawn;
  std::vector<Cut> ranking;
  core::Random random(seed);
  for (std::size_t resample = 0; resample < resamples; ++resample) {
    std::vector<double> losses(metrics.size());
    std::vector<std::array<std::uint32_t, 2>> counts(steps.count);
    for (std::size_t label = 0; label < 2; ++label) {
      const Stratum& stratum = strata[label];
      drawn.resize(stratum.steps.size());
      for (std::uint32_t& row : drawn) row = static_cast<std::uint32_t>(random.uniform() * drawn.size());
      for (const std::uint32_t row : drawn) ++counts[stratum.steps[row]][label];
      for (std::size_t m = 0; m < metrics.size(); ++m)
        if (const std::vector<double>& loss = stratum.losses[m]; !loss.empty())
          losses[m] += std::transform_reduce(drawn.begin(), drawn.end(), 0.0, std::plus(),
                                             [&](std::uint32_t row) { return loss[row]; });
    }
    ranking.clear();
    Cut cut;
    Cut called;
    for (std::size_t step = 0; step < steps.count; ++step) {
      cut = {-static_cast<double>(step), cut.tp + counts[step][1], cut.fp + counts[step][0]};
      if (counts[step][0] + counts[step][1] > 0) ranking.push_back(cut);
      if (step < steps.called) called = cut;
    }
    const MetricInputs evidence{{called.tp, called.fp, cut.fp - called.fp, cut.tp - called.tp}, ranking};
    for (std::size_t m = 0; m < metrics.size(); ++m) {
      const Input needs = input(metrics[m]);
      if (needs == Input::sweep) continue;
      values[m].push_back(needs == Input::probabilities ? losses[m] / rows.labels.size()
                                                        : measure(metrics[m], evidence));
    }
  }
  return values;
}

Range percentile_interval(std::vector<double> values) {
  std::ranges::sort(values);
  const auto at = [&](double share) {
    const double place = share * (values.size() - 1);
    return std::lerp(values[std::floor(place)], values[std::ceil(place)], place - std::floor(place));
  };
  return {at(0.025), at(0.975)};
}

Test paired_bootstrap(double difference, std::span<const double> resampled) {
  if (rounded(difference) == 0) return {};
  const double spread = standard_deviation(resampled);
  if (rounded(spread) == 0)
    return {std::copysign(std::numeric_limits<double>::infinity(), difference), 0, difference > 0};
  return {difference / spread, std::erfc(std::abs(difference) / spread / std::numbers::sqrt2), difference > 0};
}

}  // namespace skewbench::stats
