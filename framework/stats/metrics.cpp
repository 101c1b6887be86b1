#include "stats/metrics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <stdexcept>

namespace skewbench::stats {
namespace {

struct Names {
  std::string_view name;
  std::string_view title;
};

// In the order of Metric.
constexpr std::array<Names, 11> names{{{"tpr", "TP rate"},
                                       {"tnr", "TN rate"},
                                       {"fpr", "FP rate"},
                                       {"precision", "Precision"},
                                       {"gmean", "G-mean"},
                                       {"f1", "F-measure"},
                                       {"balanced_accuracy", "Balanced accuracy"},
                                       {"mcc", "MCC"},
                                       {"auc", "AUC"},
                                       {"ap", "Average precision"},
                                       {"sweep_auc", "Sweep AUC"}}};

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

// Midway, but never the upper score itself, which must stay above the threshold.
double between(double lower, double upper) {
  const double middle = std::midpoint(lower, upper);
  return middle < upper ? middle : lower;
}

}  // namespace

std::vector<std::string> metric_names() {
  std::vector<std::string> all;
  all.reserve(names.size());
  for (const Names& entry : names) all.emplace_back(entry.name);
  return all;
}

std::string_view name(Metric metric) { return names.at(static_cast<std::size_t>(metric)).name; }
std::string_view title(Metric metric) { return names.at(static_cast<std::size_t>(metric)).title; }

std::optional<Metric> find_metric(std::string_view name) {
  const auto found = std::ranges::find(names, name, &Names::name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Metric>(found - names.begin());
}

bool higher_is_better(Metric metric) { return metric != Metric::fpr; }
double direction(Metric metric) { return higher_is_better(metric) ? 1 : -1; }

bool rank_based(Metric metric) { return metric == Metric::auc || metric == Metric::ap || metric == Metric::sweep_auc; }

Confusion confusion(std::span<const double> scores, std::span<const std::uint8_t> labels, double threshold) {
  std::size_t positives = 0;
  std::size_t called = 0;
  std::size_t tp = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const std::size_t above = scores[i] > threshold ? 1 : 0;
    positives += labels[i];
    called += above;
    tp += above & labels[i];
  }
  return {.tp = tp, .fp = called - tp, .tn = scores.size() - positives - (called - tp), .fn = positives - tp};
}

double measure(Metric metric, const Confusion& counts) {
  const double tp = counts.tp;
  const double fp = counts.fp;
  const double tn = counts.tn;
  const double fn = counts.fn;
  const double tpr = ratio(tp, tp + fn);
  const double tnr = ratio(tn, tn + fp);
  switch (metric) {
    case Metric::tpr:
      return tpr;
    case Metric::tnr:
      return tnr;
    case Metric::fpr:
      return ratio(fp, tn + fp);
    case Metric::precision:
      return ratio(tp, tp + fp);
    case Metric::gmean:
      return std::sqrt(tpr * tnr);
    case Metric::f1:
      return ratio(2 * tp, 2 * tp + fp + fn);
    case Metric::balanced_accuracy:  // over the classes that have rows
      return tp + fn > 0 && tn + fp > 0 ? (tpr + tnr) / 2 : tpr + tnr;
    case Metric::mcc:
      return ratio(tp * tn - fp * fn, std::sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)));
    default:
      throw std::invalid_argument(std::string(name(metric)) + " does not follow from one set of counts");
  }
}

std::vector<Cut> cuts(std::span<const double> scores, std::span<const std::uint8_t> labels) {
  std::array<std::vector<double>, 2> classes;
  classes[0].reserve(scores.size());
  for (std::size_t i = 0; i < scores.size(); ++i)  // NaN is above no threshold, and would break the sort
    classes[labels[i] != 0].push_back(std::isnan(scores[i]) ? -std::numeric_limits<double>::infinity() : scores[i]);
  for (auto& members : classes) std::sort(members.begin(), members.end(), std::greater());
  const auto& [negatives, positives] = classes;

  std::vector<Cut> all;
  all.reserve(scores.size());
  for (Cut cut; cut.tp + cut.fp < scores.size(); all.push_back(cut)) {
    const bool positive_next =
        cut.fp == negatives.size() || (cut.tp < positives.size() && positives[cut.tp] > negatives[cut.fp]);
    cut.score = positive_next ? positives[cut.tp] : negatives[cut.fp];
    while (cut.tp < positives.size() && positives[cut.tp] == cut.score) ++cut.tp;
    while (cut.fp < negatives.size() && negatives[cut.fp] == cut.score) ++cut.fp;
  }
  return all;
}

double auc(std::span<const Cut> cuts) {
  std::size_t twice_the_area = 0;
  Cut last;
  for (const Cut& cut : cuts) {
    twice_the_area += (cut.fp - last.fp) * (cut.tp + last.tp);
    last = cut;
  }
  return last.tp * last.fp > 0 ? twice_the_area / (2.0 * last.tp * last.fp) : 0.5;
}

double average_precision(std::span<const Cut> cuts) {
  double sum = 0;
  std::size_t found = 0;
  for (const Cut& cut : cuts) {
    if (cut.tp > found) sum += (cut.tp - found) * ratio(cut.tp, cut.tp + cut.fp);
    found = cut.tp;
  }
  return ratio(sum, found);
}

double measure(Metric metric, std::span<const double> scores, std::span<const std::uint8_t> labels, double threshold) {
  if (metric == Metric::auc) return auc(cuts(scores, labels));
  if (metric == Metric::ap) return average_precision(cuts(scores, labels));
  return measure(metric, confusion(scores, labels, threshold));
}

double best_threshold(Metric metric, std::span<const double> scores, std::span<const std::uint8_t> labels) {
  if (rank_based(metric)) metric = Metric::gmean;
  const std::vector<Cut> all = cuts(scores, labels);
  const double sign = direction(metric);
  constexpr double rounding = 1e-12;
  double best = -std::numeric_limits<double>::infinity();
  double chosen = 0;
  for (std::size_t i = 0; i + 1 < all.size(); ++i) {
    const Cut& cut = all[i];
    const double quality = sign * measure(metric, {cut.tp, cut.fp, all.back().fp - cut.fp, all.back().tp - cut.tp});
    const double threshold = between(all[i + 1].score, cut.score);
    if (quality > best + rounding || (quality >= best - rounding && std::abs(threshold) < std::abs(chosen))) {
      best = std::max(best, quality);
      chosen = threshold;
    }
  }
  return chosen;
}

double threshold_for_recall(double recall, std::span<const double> scores, std::span<const std::uint8_t> labels) {
  const std::vector<Cut> all = cuts(scores, labels);
  for (const Cut& cut : all)
    if (cut.tp >= recall * all.back().tp - 1e-9)
      return std::nextafter(cut.score, -std::numeric_limits<double>::infinity());
  return 0;
}

}  // namespace skewbench::stats
