#include "stats/bootstrap.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <utility>

#include "core/random.hpp"
#include "stats/averages.hpp"

namespace skewbench::stats {
namespace {

// The rows that one class has, or with groups the rows of the groups that count for it.
struct Stratum {
  core::Rows rows;
  std::vector<std::size_t> group_starts{0};  // in `rows`, and then its end

  // Gives each of its rows its own weight, times how often it is drawn.
  void draw(core::Random& random, Weights own, std::vector<double>& weights) const {
    const auto count = static_cast<std::uint32_t>(group_starts.size() - 1);
    std::vector<std::uint8_t> times(count);  // no group is drawn 256 times: the chance is below 1 / 256!
    for (std::uint32_t i = 0; i < count; ++i) ++times[static_cast<std::uint32_t>(random.uniform() * count)];
    for (std::size_t group = 0, i = 0; group < count; ++group)
      for (; i < group_starts[group + 1]; ++i) weights[rows[i]] = times[group] * weight_of(own, rows[i]);
  }
};

std::vector<Stratum> stratify(const ScoredRows& scored, const Drawing& drawing) {
  const std::span<const std::uint32_t> groups = drawing.groups;
  core::Rows order(scored.labels.size());
  std::iota(order.begin(), order.end(), 0);
  const auto group_of = [&](std::uint32_t row) { return groups.empty() ? row : groups[row]; };
  if (!groups.empty()) std::ranges::stable_sort(order, {}, group_of);
  const std::vector<std::size_t> sizes = core::class_sizes(scored.labels, scored.classes());
  std::vector<Stratum> strata(sizes.size());
  for (auto first = order.begin(); first != order.end();) {
    const auto end = std::find_if(first, order.end(), [&](auto row) { return group_of(row) != group_of(*first); });
    const auto rarest = std::ranges::min_element(first, end, {}, [&](auto row) { return sizes[scored.labels[row]]; });
    Stratum& stratum = strata[drawing.by_class ? scored.labels[*rarest] : 0];
    stratum.rows.insert(stratum.rows.end(), first, end);
    stratum.group_starts.push_back(stratum.rows.size());
    first = end;
  }
  return strata;
}

// A ranking that is sorted once for all resamples. Tied rows share a step, and so does a run of negatives on one side
// of the threshold, whose order no metric depends on. A rare class thus makes for few steps.
class Steps {
 public:
  Steps(Scores scores, Labels labels, double threshold) : places_(scores.size()) {
    std::vector<double> floors;  // the lowest score of each step
    double positives = 0;
    bool open = false;  // the last step holds only negatives
    for (const Cut& cut : cuts(scores, labels)) {
      const bool negatives_alone = std::exchange(positives, cut.tp) == cut.tp;
      if (open && negatives_alone && (floors.back() > threshold) == (cut.score > threshold)) floors.pop_back();
      floors.push_back(cut.score);
      open = negatives_alone;
    }
    count_ = floors.size();
    called_ = std::ranges::lower_bound(floors, threshold, std::greater()) - floors.begin();
    for (std::size_t row = 0; row < scores.size(); ++row) {
      const auto step = std::lower_bound(floors.begin(), floors.end() - 1, scores[row], std::greater());
      places_[row] = 2 * (step - floors.begin()) + labels[row];
    }
  }

  // A cut's score is the negative of its step.
  std::vector<Cut> cuts_of(Weights weights) const {
    std::vector<double> sums(2 * count_);
    for (std::size_t row = 0; row < places_.size(); ++row) sums[places_[row]] += weights[row];
    std::vector<Cut> all;
    all.reserve(count_);
    Cut cut;
    for (std::size_t step = 0; step < count_; ++step) {
      cut = {-static_cast<double>(step), cut.tp + sums[2 * step + 1], cut.fp + sums[2 * step]};
      if (sums[2 * step] + sums[2 * step + 1] > 0) all.push_back(cut);
    }
    return all;
  }

  Confusion counts(std::span<const Cut> ranking) const {
    const auto end = std::ranges::lower_bound(ranking, -static_cast<double>(called_), std::greater(), &Cut::score);
    return confusion(ranking, end - ranking.begin());
  }

 private:
  std::vector<std::uint32_t> places_;  // for each row, twice its step plus its label
  std::size_t count_ = 0;
  std::size_t called_ = 0;  // how many steps are above the threshold
};

// All that can be worked out for each row before any is drawn.
class Resamples {
 public:
  Resamples(std::span<const Metric> metrics, const ScoredRows& rows)
      : metrics_(metrics), rows_(rows), losses_(metrics.size()) {
    const std::size_t width = core::score_width(rows.classes());
    for (std::size_t m = 0; m < metrics.size(); ++m)
      for (std::size_t row = 0; input(metrics[m]) == Input::probabilities && row < rows.labels.size(); ++row) {
        const ScoredRows one{.labels = rows.labels.subspan(row, 1),
                             .probabilities = rows.probabilities.subspan(row * width, width)};
        losses_[m].push_back(measure(metrics[m], {.rows = one}));
      }
    if (width == 1) {
      steps_.emplace_back(rows.scores, rows.labels, rows.threshold);
      return;
    }
    called_ = predictions(rows.scores, width, rows.threshold, rows.offsets);
    if (std::ranges::count(metrics, Input::ranking, input) == 0) return;
    for (std::size_t k = 0; k < width; ++k)
      steps_.emplace_back(class_column(k, rows.ranked(), rows.labels.size()), against_rest(k, rows.labels), 0);
  }

  // A resample is the rows with other weights.
  void add_values(Weights drawn, std::vector<std::vector<double>>& values) const {
    const bool two = called_.empty();
    const std::vector<Cut> ranking = two ? steps_[0].cuts_of(drawn) : std::vector<Cut>();
    const std::vector<ClassFigures> classes = two ? std::vector<ClassFigures>() : class_figures(drawn);
    const MetricInputs evidence{two ? steps_[0].counts(ranking) : classes[0].counts, ranking, classes};
    for (std::size_t m = 0; m < metrics_.size(); ++m)
      if (input(metrics_[m]) == Input::probabilities)
        values[m].push_back(std::transform_reduce(drawn.begin(), drawn.end(), losses_[m].begin(), 0.0) /
                            std::max(evidence.counts.rows(), DBL_MIN));
      else if (input(metrics_[m]) != Input::sweep)
        values[m].push_back(measure(metrics_[m], evidence));
  }

 private:
  std::vector<ClassFigures> class_figures(Weights weights) const {
    ScoredRows resample = rows_;
    resample.weights = weights;
    const std::vector<Confusion> counts = confusion_matrix(resample, called_).by_class();
    const std::vector<double> even = even_weights(resample, counts);
    std::vector<ClassFigures> all(counts.size());
    for (std::size_t k = 0; k < all.size(); ++k) {
      all[k].counts = counts[k];
      if (steps_.empty()) continue;
      all[k].auc = auc(steps_[k].cuts_of(even));
      all[k].average_precision = average_precision(steps_[k].cuts_of(weights));
    }
    return all;
  }

  std::span<const Metric> metrics_;
  ScoredRows rows_;
  std::vector<std::vector<double>> losses_;  // for each metric of probabilities, each row's own
  std::vector<Steps> steps_;                 // of the positives, or of each class where a metric ranks
  core::Labels called_;                      // with more than two classes
};

}  // namespace

std::size_t resample_count(std::size_t scores) { return std::clamp<std::size_t>(10'000'000 / scores, 200, 1000); }

std::vector<std::vector<double>> bootstrap(std::span<const Metric> metrics, const ScoredRows& rows, std::uint64_t seed,
                                           const Drawing& drawing) {
  const std::vector<Stratum> strata = stratify(rows, drawing);
  const Resamples resamples(metrics, rows);
  const std::size_t count = drawing.resamples > 0 ? drawing.resamples : resample_count(rows.scores.size());
  std::vector<std::vector<double>> values(metrics.size());
  std::vector<double> drawn(rows.labels.size());
  core::Random random(seed);
  for (std::size_t resample = 0; resample < count; ++resample) {
    for (const Stratum& stratum : strata) stratum.draw(random, rows.weights, drawn);
    resamples.add_values(drawn, values);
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
