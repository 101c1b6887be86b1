#include "analysis/probabilities.hpp"

#include <cmath>

#include "analysis/measurements.hpp"

namespace skewbench::analysis {
namespace {

// Bins of equal rows would put all that matters for a rare class into the last. So a row weighs 1 + p / mean p: half of
// the weight goes by rows, and half by expected positives. Equal probabilities stay together.
std::vector<Reliability::Bin> reliability_bins(std::span<const stats::Cut> cuts, double mean_probability) {
  const double each = 2.0 * (cuts.back().tp + cuts.back().fp) / 10;
  std::vector<Reliability::Bin> bins;
  stats::Cut start;
  stats::Cut last;
  double expected = 0;
  double weight = 0;
  double weight_before = 0;
  for (const stats::Cut& cut : cuts) {
    const double more = cut.tp + cut.fp - last.tp - last.fp;
    expected += more * cut.score;
    weight += more * (mean_probability > 0 ? 1 + cut.score / mean_probability : 2);
    last = cut;
    if (&cut != &cuts.back() && (bins.size() == 9 || weight < each * (std::floor(weight_before / each) + 1))) continue;
    const double rows = cut.tp + cut.fp - start.tp - start.fp;
    bins.push_back({expected / rows, (cut.tp - start.tp) / rows});
    start = cut;
    expected = 0;
    weight_before = weight;
  }
  std::ranges::reverse(bins);
  return bins;
}

}  // namespace

const std::vector<double> cost_ratios = mapped(up_to(37), [](double i) { return std::pow(10, i / 12); });

std::vector<double> probabilities(const core::MethodInfo& method, const core::DatasetInfo& dataset,
                                  const core::Trial& trial) {
  if (!trial.calibrator && !method.classifier.log_odds) return {};
  return trial.calibrator.value_or(core::Calibrator()).probabilities(trial.scores, class_count(dataset));
}

bool uses_probabilities(const core::Outline& outline) {
  const auto of_probabilities = [](const std::string& name) {
    const std::optional<stats::Metric> metric = stats::find_metric(name);
    return metric && stats::input(*metric) == stats::Input::probabilities;
  };
  const auto calibrates = [](const auto& method) {
    return parameter(method.classifier, "calibrate", "none") != "none";
  };
  return std::ranges::any_of(outline.metrics, of_probabilities) || std::ranges::any_of(outline.methods, calibrates);
}

Reliability reliability(stats::Scores probabilities, stats::Labels labels, stats::Weights weights) {
  if (const std::size_t classes = stats::class_count(probabilities, labels); classes > 2) {
    const std::vector<double> sizes = stats::class_weights(labels, weights, classes);
    const std::size_t largest = std::ranges::max_element(sizes) - sizes.begin();
    std::vector<double> of_the_rest = stats::class_column(largest, probabilities, labels.size());
    for (double& probability : of_the_rest) probability = 1 - probability;
    const core::Labels sides = mapped(labels, [&](std::size_t label) -> std::uint8_t { return label != largest; });
    Reliability result = reliability(of_the_rest, sides, weights);
    result.net_benefits.clear();
    return result;
  }
  const std::vector<stats::Cut> cuts = stats::cuts(probabilities, labels, weights);
  if (cuts.empty()) return {};
  const double predicted = stats::weighted_mean(probabilities, weights);
  const auto benefit_at = [&](double ratio) {
    const auto end = std::ranges::lower_bound(cuts, 1 / (1 + ratio), std::greater(), &stats::Cut::score);
    return net_benefit(stats::confusion(cuts, end - cuts.begin()), ratio);
  };
  return {{predicted, cuts.back().tp / (cuts.back().tp + cuts.back().fp)},
          reliability_bins(cuts, predicted),
          stats::calibration_line(probabilities, labels, weights),
          mapped(cost_ratios, benefit_at)};
}

double net_benefit(const stats::Confusion& counts, double cost_ratio) {
  return counts.positives() > 0 ? (counts.tp - counts.fp / cost_ratio) / counts.positives() : -counts.fp / cost_ratio;
}

}  // namespace skewbench::analysis
