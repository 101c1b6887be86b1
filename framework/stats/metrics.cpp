#include "stats/metrics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/error.hpp"
#include "core/text.hpp"
#include "stats/calibration.hpp"

namespace skewbench::stats {
namespace {

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

double tpr(double tp, double, double, double fn) { return ratio(tp, tp + fn); }
double tnr(double, double fp, double tn, double) { return ratio(tn, tn + fp); }
double fpr(double, double fp, double tn, double) { return ratio(fp, tn + fp); }
double precision(double tp, double fp, double, double) { return ratio(tp, tp + fp); }
double gmean(double tp, double fp, double tn, double fn) { return std::sqrt(ratio(tp, tp + fn) * ratio(tn, tn + fp)); }
double f1(double tp, double fp, double, double fn) { return ratio(2 * tp, 2 * tp + fp + fn); }

// Over the classes that have rows.
double balanced(double tp, double fp, double tn, double fn) {
  return (ratio(tp, tp + fn) + ratio(tn, tn + fp)) / (tp + fn > 0 && tn + fp > 0 ? 2 : 1);
}

double mcc(double tp, double fp, double tn, double fn) {
  return ratio(tp * tn - fp * fn, std::sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)));
}

template <auto formula>
double of_counts(const MetricInputs& given, Metric) {
  return formula(given.counts.tp, given.counts.fp, given.counts.tn, given.counts.fn);
}

template <auto area>
double of_cuts(const MetricInputs& given, Metric) {
  return area(given.cuts);
}

double of_sweep(const MetricInputs& given, Metric) { return sweep_auc({given.sweep.begin(), given.sweep.end()}); }

template <auto loss>
double of_probabilities(const MetricInputs& given, Metric) {
  return loss(given.probabilities, given.labels);
}

double share(Metric metric) { return metric.percent ? metric.argument / 100 : metric.argument; }

double top_rows(Metric metric, const Cut& all) {
  return metric.percent ? std::max(std::ceil(share(metric) * static_cast<double>(all.tp + all.fp) - 1e-9), 1.0)
                        : metric.argument;
}

double tpr_at(const MetricInputs& given, Metric metric) { return tpr_within(given.cuts, share(metric)); }

double precision_at_top(const MetricInputs& given, Metric metric) {
  return given.cuts.empty() ? 0 : precision_of_top(given.cuts, top_rows(metric, given.cuts.back()));
}

double cost(const MetricInputs& given, Metric metric) {
  const auto [tp, fp, tn, fn] = given.counts;
  return ratio(metric.argument * fn + fp, tp + fp + tn + fn);
}

struct Definition {
  std::string_view name;
  std::string_view title;  // the argument follows
  Input input;
  double direction;
  double (*function)(const MetricInputs&, Metric);
  bool one_sided = false;
  bool bounded = true;
  Budget budget = Budget::none;
  std::string_view example{};
};

constexpr auto table = std::to_array<Definition>({
    {"tpr", "TP rate", Input::counts, 1, of_counts<tpr>, true},
    {"tnr", "TN rate", Input::counts, 1, of_counts<tnr>, true},
    {"fpr", "FP rate", Input::counts, -1, of_counts<fpr>, true},
    {"precision", "Precision", Input::counts, 1, of_counts<precision>, true},
    {"gmean", "G-mean", Input::counts, 1, of_counts<gmean>},
    {"f1", "F-measure", Input::counts, 1, of_counts<f1>},
    {"balanced_accuracy", "Balanced accuracy", Input::counts, 1, of_counts<balanced>},
    {"mcc", "MCC", Input::counts, 1, of_counts<mcc>},
    {"auc", "AUC", Input::ranking, 1, of_cuts<auc>},
    {"ap", "Average precision", Input::ranking, 1, of_cuts<average_precision>},
    {"sweep_auc", "Sweep AUC", Input::sweep, 1, of_sweep},
    {"brier", "Brier score", Input::probabilities, -1, of_probabilities<brier>},
    {"log_loss", "Log loss", Input::probabilities, -1, of_probabilities<log_loss>, false, false},
    {"tpr@", "TP rate at FP rate ", Input::ranking, 1, tpr_at, false, true, Budget::fp_rate, "1%"},
    {"precision@", "Precision in the top ", Input::ranking, 1, precision_at_top, false, true, Budget::top_rows, "100"},
    {"cost@", "Cost at ratio ", Input::counts, -1, cost, false, false, Budget::cost_ratio, "50"},
});

constexpr Metric row_of(std::string_view name) {
  return {static_cast<std::uint8_t>(std::ranges::find(table, name, &Definition::name) - table.begin())};
}

// What other libraries call a metric.
constexpr auto other_names = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"recall", "tpr"},
    {"sensitivity", "tpr"},
    {"specificity", "tnr"},
    {"roc_auc", "auc"},
    {"auroc", "auc"},
    {"average_precision", "ap"},
    {"pr_auc", "ap"},
    {"auprc", "ap"},
    {"neg_brier_score", "brier"},
    {"neg_log_loss", "log_loss"},
});

// Up to and including any @.
std::string_view stem(std::string_view name) { return name.substr(0, std::min(name.find('@'), name.size()) + 1); }

bool is_valid(Metric metric) {
  const Budget kind = budget(metric);
  if (metric.percent) return kind != Budget::cost_ratio && metric.argument > 0 && metric.argument <= 100;
  if (kind == Budget::fp_rate) return metric.argument > 0 && metric.argument < 1;
  return metric.argument > 0 && metric.argument < 1e15 &&
         (kind != Budget::top_rows || metric.argument == std::floor(metric.argument));
}

std::string argument_text(Metric metric) {
  return budget(metric) == Budget::none ? "" : core::format_number(metric.argument) + (metric.percent ? "%" : "");
}

// Midway, but never the upper score itself, which must stay above the threshold.
double between(double lower, double upper) {
  const double middle = std::midpoint(lower, upper);
  return middle < upper ? middle : lower;
}

// The threshold that calls the rows of the first `count` cuts positive.
double below_cuts(std::span<const Cut> all, std::size_t count) {
  if (count == 0) return all.front().score;
  if (count == all.size()) return std::nextafter(all.back().score, -std::numeric_limits<double>::infinity());
  return between(all[count].score, all[count - 1].score);
}

}  // namespace

constinit const Metric Metric::tpr = row_of("tpr"), Metric::fpr = row_of("fpr"),
                       Metric::precision = row_of("precision"), Metric::gmean = row_of("gmean"),
                       Metric::f1 = row_of("f1"), Metric::mcc = row_of("mcc"), Metric::auc = row_of("auc"),
                       Metric::ap = row_of("ap"), Metric::sweep_auc = row_of("sweep_auc");

std::optional<Metric> find_metric(std::string_view name) {
  Metric metric = row_of(stem(name));
  if (metric.row == table.size()) return std::nullopt;
  if (budget(metric) == Budget::none) return metric;
  name.remove_prefix(stem(name).size());
  metric.percent = name.ends_with('%');
  metric.argument = core::parse_number(name.substr(0, name.size() - (metric.percent ? 1 : 0))).value_or(0);
  return is_valid(metric) ? std::optional(metric) : std::nullopt;
}

Metric parse_metric(std::string_view name) {
  if (const auto metric = find_metric(name)) return *metric;
  if (row_of(stem(name)).row < table.size())
    throw core::Refusal(
        "\"{}\" has no valid budget. Give a false-alarm rate as in tpr@1%, a number or share of rows as in "
        "precision@100 or precision@1%, or what a miss costs in false alarms as in cost@50.",
        name);
  const std::string word = core::lower(name.substr(0, name.find('@')));
  for (const auto& [other, ours] : other_names)
    if (word == other)
      throw core::Refusal("there is no metric \"{}\". Here it is called {}{}.", name, ours, name.substr(word.size()));
  std::vector<std::string> names;
  names.reserve(table.size());
  for (const Definition& row : table) names.push_back(fmt::format("{}{}", row.name, row.example));
  throw core::Refusal("there is no metric \"{}\". {}", name, core::suggest(name, names));
}

Metric parse_tuning_metric(std::string_view name) {
  if (const Metric metric = parse_metric(name); input(metric) != Input::sweep) return metric;
  throw core::Refusal("{} spans all settings, so it cannot choose one. Tune on auc or gmean.", name);
}

std::string name(Metric metric) { return std::string(table[metric.row].name) + argument_text(metric); }
std::string title(Metric metric) { return std::string(table[metric.row].title) + argument_text(metric); }
Input input(Metric metric) { return table[metric.row].input; }
Budget budget(Metric metric) { return table[metric.row].budget; }
double direction(Metric metric) { return table[metric.row].direction; }
bool one_sided(Metric metric) { return table[metric.row].one_sided; }
bool bounded(Metric metric) { return table[metric.row].bounded; }

Metric as_share_of(Metric metric, std::size_t rows) {
  if (budget(metric) != Budget::top_rows || metric.percent) return metric;
  return {metric.row, true, std::min(100 * metric.argument / static_cast<double>(rows), 100.0)};
}

std::string describe(const Confusion& counts) {
  const auto percent = [&](Metric metric) { return 100 * measure(metric, {.counts = counts}); };
  return fmt::format("a recall of {:.3g}% ({} of {}), a precision of {:.3g}% and a false-alarm rate of {:.3g}%.",
                     percent(Metric::tpr), counts.tp, counts.tp + counts.fn, percent(Metric::precision),
                     percent(Metric::fpr));
}

Confusion confusion(Scores scores, Labels labels, double threshold) {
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

double measure(Metric metric, const MetricInputs& evidence) { return table[metric.row].function(evidence, metric); }

double measure(Metric metric, Scores scores, Labels labels, double threshold) {
  if (input(metric) == Input::ranking) return measure(metric, {.cuts = cuts(scores, labels)});
  return measure(metric, {.counts = confusion(scores, labels, threshold), .probabilities = scores, .labels = labels});
}

Metric threshold_metric(Metric metric) {
  return input(metric) == Input::counts || budget(metric) != Budget::none ? metric : Metric::gmean;
}

double best_threshold(Metric metric, Scores scores, Labels labels) {
  const std::vector<Cut> all = cuts(scores, labels);
  const Budget kind = budget(metric);
  if (kind == Budget::fp_rate || kind == Budget::top_rows)
    return below_cuts(all, std::ranges::count_if(all, [&](const Cut& cut) {
                        return kind == Budget::fp_rate ? cut.fp <= share(metric) * all.back().fp + 1e-9
                                                       : cut.tp + cut.fp <= top_rows(metric, all.back());
                      }));

  metric = threshold_metric(metric);
  const double sign = direction(metric);
  constexpr double rounding = 1e-12;
  double best = -std::numeric_limits<double>::infinity();
  double chosen = 0;
  // Only a cost is allowed to find that no alarm, or an alarm for every row, is best.
  const std::size_t fewest = kind == Budget::cost_ratio ? 0 : 1;
  for (std::size_t count = fewest; count + fewest <= all.size(); ++count) {
    const Cut cut = count > 0 ? all[count - 1] : Cut();
    const double quality =
        sign * measure(metric, {.counts = {cut.tp, cut.fp, all.back().fp - cut.fp, all.back().tp - cut.tp}});
    const double threshold = below_cuts(all, count);
    if (quality > best + rounding || (quality >= best - rounding && std::abs(threshold) < std::abs(chosen))) {
      best = std::max(best, quality);
      chosen = threshold;
    }
  }
  return chosen;
}

double threshold_for_recall(double recall, Scores scores, Labels labels) {
  const std::vector<Cut> all = cuts(scores, labels);
  for (const Cut& cut : all)
    if (cut.tp >= recall * all.back().tp - 1e-9)
      return std::nextafter(cut.score, -std::numeric_limits<double>::infinity());
  return 0;
}

}  // namespace skewbench::stats
