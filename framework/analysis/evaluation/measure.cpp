// The metrics of the whole and of each segment, with their intervals, and the curves.
#include <set>

#include "analysis/evaluation.hpp"
#include "stats/bootstrap.hpp"

namespace skewbench::analysis {
namespace {

std::vector<stats::Metric> usual_metrics(const Observations& seen) {
  std::vector<std::string> names{"auc", "ap", "tpr", "precision", "fpr", "gmean", "f1"};
  if (seen.classes.size() > 2) names = {"gmean", "balanced_accuracy", "f1", "mcc", "auc", "ap"};
  if (!seen.labelled.chances.empty()) names.insert(names.end(), {"brier", "log_loss"});
  std::vector<stats::Metric> metrics = mapped(names, stats::parse_metric);
  if (seen.aim && !contains(metrics, seen.aim->metric)) metrics.insert(metrics.begin(), seen.aim->metric);
  return metrics;
}

std::vector<LabelledRows> cut_into_segments(const LabelledRows& all, std::size_t count) {
  std::vector<LabelledRows> parts(count);
  for (LabelledRows& part : parts) {
    part.threshold = all.threshold;
    part.offsets = all.offsets;
  }
  for (std::size_t row = 0; row < all.segments.size(); ++row) {
    const auto copy = [&](auto member) {
      const std::size_t width = (all.*member).size() / all.labels.size();
      std::copy_n((all.*member).begin() + row * width, width, std::back_inserter(parts[all.segments[row]].*member));
    };
    copy(&LabelledRows::scores);
    copy(&LabelledRows::chances);
    copy(&LabelledRows::labels);
    copy(&LabelledRows::weights);
    copy(&LabelledRows::groups);
  }
  return parts;
}

// Where the metric is a plain share.
std::optional<Rate> rate_behind(stats::Metric metric, const ClassRates& rates) {
  const auto [alarms, negatives, squares] = rates.false_alarms;
  if (metric == stats::Metric::tpr) return rates.recall;
  if (metric == stats::Metric::precision) return rates.precision;
  if (metric == stats::Metric::fpr) return rates.false_alarms;
  if (stats::name(metric) == "tnr") return Rate{negatives - alarms, negatives, squares};
  return std::nullopt;
}

Segment measure_segment(std::string name, const LabelledRows& rows, std::span<const stats::Metric> metrics,
                        std::size_t resamples) {
  constexpr std::size_t few = 5;
  const auto positives = static_cast<std::size_t>(std::ranges::count(rows.labels, 1));
  Segment segment{std::move(name), rows.labels.size(), positives, std::vector<Measured>(metrics.size()),
                  class_rates(rows)};
  const std::vector<double> values = stats::measure_rows(metrics, rows.scored());
  const bool one_class = std::ranges::adjacent_find(rows.labels, std::not_equal_to()) == rows.labels.end();
  const std::size_t units =
      rows.groups.empty() ? segment.rows : std::set(rows.groups.begin(), rows.groups.end()).size();
  // How many of the later rows are positive is itself a matter of chance, on which precision and the losses depend.
  const auto resampled =
      stats::bootstrap(metrics, rows.scored(), 1, {.groups = rows.groups, .by_class = false, .resamples = resamples});
  for (std::size_t m = 0; m < metrics.size(); ++m) {
    const std::optional<Rate> rate = rate_behind(metrics[m], segment.rates[0]);
    const bool is_loss = !stats::bounded(metrics[m]);
    if (rate ? rate->whole == 0 : one_class && !is_loss) continue;
    Measured& one = segment.metrics[m];
    one.value = values[m];
    // The bootstrap takes 3 of 3 for certain.
    if (rate && rate->rows() * std::min(rate->value(), 1 - rate->value()) < few)
      one.interval = rate->interval();
    else if (units >= few)
      one.interval = stats::percentile_interval(resampled[m]);
  }
  return segment;
}

// Where a budget runs out: it covers the rows above this score, and a share of those at it.
struct BudgetEnd {
  double score = -HUGE_VAL;
  double share = 0;
};

BudgetEnd budget_end(stats::Metric metric, const LabelledRows& rows) {
  const std::vector<stats::Cut> cuts = stats::cuts(rows.scores, rows.labels, rows.weights);
  const bool of_rows = budget(metric) == stats::Budget::top_rows;
  const auto spent = [&](const stats::Cut& cut) { return of_rows ? cut.tp + cut.fp : cut.fp; };
  const double allowed = stats::allowance(metric, cuts);
  constexpr double rounding = 1e-9;
  const auto end = std::ranges::upper_bound(cuts, allowed + rounding, {}, spent);
  if (end == cuts.end()) return {};
  const double before = end == cuts.begin() ? 0 : spent(*std::prev(end));
  return {end->score, of_rows ? std::max(0.0, allowed - before) / (spent(*end) - before) : 0};
}

Measured within_budget(stats::Metric metric, BudgetEnd end, LabelledRows rows) {
  const auto rate_above = [&](double threshold) {
    rows.threshold = threshold;
    const ClassRates rates = class_rates(rows)[0];
    return stats::name(metric).starts_with("precision") ? rates.precision : rates.recall;
  };
  const Rate without = rate_above(end.score);
  const Rate with = rate_above(std::nextafter(end.score, -HUGE_VAL));
  const Rate rate{std::lerp(without.part, with.part, end.share), std::lerp(without.whole, with.whole, end.share),
                  std::lerp(without.squares, with.squares, end.share)};
  return rate.whole > 0 ? Measured{rate.value(), rate.interval()} : Measured{};
}

// A budget is spent on the whole table. A segment has its part in that, and no budget of its own.
void share_budgets(Evaluation& evaluation, const std::vector<LabelledRows>& parts) {
  for (std::size_t m = 0; m < evaluation.metrics.size(); ++m) {
    const stats::Metric metric = evaluation.metrics[m];
    if (parts.empty() || !has_shared_budget(metric)) continue;
    const BudgetEnd end = budget_end(metric, evaluation.seen.labelled);
    for (std::size_t i = 0; i < parts.size(); ++i)
      evaluation.segments[i + 1].metrics[m] = within_budget(metric, end, parts[i]);
  }
}

std::vector<ClassCurves> class_curves(const LabelledRows& rows) {
  const stats::ScoredRows scored = rows.scored();
  const bool two = scored.classes() == 2;
  std::vector<ClassCurves> all;
  for (const std::size_t label : two ? Indices{1} : up_to(scored.classes())) {
    const auto column = [&](stats::Scores values) {
      return stats::class_column(two ? 0 : label, values, rows.labels.size());
    };
    const core::Labels sides = stats::against_rest(label, rows.labels);
    const std::vector<stats::Cut> cuts =
        stats::cuts(column(two ? scored.scores : scored.ranked()), sides, rows.weights);
    const stats::Cut last = cuts.back();
    if (last.tp == 0 || last.fp == 0) continue;
    all.push_back({label, mapped(gain_grid, [&](double share) {
                     return stats::positives_in_top(cuts, share * (last.tp + last.fp)) / last.tp;
                   })});
    if (!rows.chances.empty()) all.back().reliability = reliability(column(rows.chances), sides, rows.weights);
  }
  return all;
}

}  // namespace

const std::vector<double> gain_grid = mapped(up_to(101), [](double i) { return i / 100; });

bool has_shared_budget(stats::Metric metric) {
  return budget(metric) == stats::Budget::top_rows || budget(metric) == stats::Budget::fp_rate;
}

Evaluation evaluate(Observations seen, std::vector<stats::Metric> metrics) {
  Evaluation result{std::move(seen)};
  result.metrics = metrics.empty() ? usual_metrics(result.seen) : std::move(metrics);
  const LabelledRows& rows = result.seen.labelled;
  if (!rows.labels.empty()) {
    const std::size_t resamples = stats::resample_count(rows.scores.size());
    std::vector<stats::Metric> with_auc = result.metrics;
    with_auc.push_back(stats::Metric::auc);
    result.segments.push_back(measure_segment("all", rows, with_auc, resamples));
    result.auc = result.segments[0].metrics.back();
    result.segments[0].metrics.pop_back();

    const std::vector<std::string>& names = result.seen.segments;
    const std::vector<LabelledRows> parts = cut_into_segments(rows, names.size());
    for (std::size_t i = 0; i < parts.size(); ++i)
      result.segments.push_back(measure_segment(names[i], parts[i], result.metrics, resamples));
    share_budgets(result, parts);
    result.matrix = stats::confusion_matrix(rows.scored());
    result.curves = class_curves(rows);
  }
  find_concerns(result);
  return result;
}

}  // namespace skewbench::analysis
