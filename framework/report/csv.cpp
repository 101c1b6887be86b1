#include "report/csv.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iterator>

#include "report/phrases.hpp"
#include "stats/bootstrap.hpp"

namespace skewbench::report {
namespace {

using core::csv_field;

std::string describe(const std::vector<core::Fact>& facts) {
  const auto described = [&](const core::Fact& fact) {
    const bool shared = std::ranges::count(facts, fact.name, &core::Fact::name) > 1;
    const char* side = fact.of_sampler ? "sampler." : "classifier.";
    return fmt::format("{}{}={}", shared ? side : "", fact.name, fact.value);
  };
  return core::join(mapped(facts, described), ",");
}

// The lines of tests.csv for one metric.
struct TestLines {
  const Analysis& study;
  std::string metric;
  std::string& text;
  std::string end;  // of each line, with the condition if the file has that column

  std::string method(std::size_t index) const { return csv_field(study.method_info(index).name); }

  void add(const std::string& test, const std::string& dataset, const std::vector<Pair>& pairs) const {
    for (Pair pair : pairs) {
      if (std::isinf(pair.test.statistic) && pair.test.statistic < 0) {  // a spreadsheet would run -inf as a formula
        std::swap(pair.a, pair.b);
        pair.test.statistic *= -1;
      }
      text += fmt::format("{},{},{},{},{},{},{},{}{}", metric, test, csv_field(dataset), method(pair.a), method(pair.b),
                          pair.test.statistic, pair.test.p, pair.adjusted, end);
    }
  }

  void add(const Ranking& ranking, const std::string& suffix) const {
    if (ranking.pairs.empty()) return;
    const std::string scope = csv_field(ranking.classifier);
    for (std::size_t i = 0; i < ranking.order.size(); ++i)
      add_value("mean-rank" + suffix, "", method(ranking.order[i]), "", ranking.mean_ranks[i]);
    for (const auto& [name, test] :
         {std::pair("friedman", ranking.friedman), {"iman-davenport", ranking.iman_davenport}})
      text += fmt::format("{},{}{},,{},,{},{},{}", metric, name, suffix, scope, test.statistic, test.p, end);
    add_value("critical-difference" + suffix, "", scope, "", ranking.critical_difference);
    add("wilcoxon" + suffix, "", ranking.pairs);
    if (!suffix.empty()) return;
    for (const Pair& pair : ranking.pairs)
      for (const auto& [name, count] : {std::pair("wins", pair.wins), {"ties", pair.ties}, {"losses", pair.losses}})
        add_value(name, "", method(pair.a), method(pair.b), count);
  }

  void add_value(std::string_view test, const std::string& dataset, const std::string& a, const std::string& b,
                 double value) const {
    text += fmt::format("{},{},{},{},{},{},,{}", metric, test, csv_field(dataset), a, b, value, end);
  }

  std::string within(std::size_t dataset) const { return study.held_out(dataset) ? "paired-bootstrap" : "corrected-t"; }

  // Gains and controls rest on the overall pool, which may be a single data set.
  std::string pool_name() const {
    return study.pool().datasets.size() > 1 ? "" : study.dataset_info(study.pool().datasets[0]).name;
  }

  void add_on_pool(const std::string& prefix, const std::vector<Pair>& pairs, bool testable) const {
    const Indices& datasets = study.pool().datasets;
    if (datasets.size() > 1 || testable)
      add(prefix + (datasets.size() > 1 ? "wilcoxon" : within(datasets[0])), pool_name(), pairs);
  }

  // Where a classifier has other baselines, the plain one is only in the tables.
  void add(const Gains& gains) const {
    const auto plain = [&](std::size_t one) { return !correction(study.method_info(one).classifier); };
    for (const std::vector<Pair>& pairs : gains.pairs)
      if (!plain(pairs[0].b) || plain(gains.family.baselines.back())) add_on_pool("gain-", pairs, gains.testable);
  }

  void add(const ControlTests& tests) const {
    add_on_pool("control-", tests.pairs, tests.testable);
    for (std::size_t i = 0; i < tests.chances.size(); ++i) {
      const auto [better, equal, worse] = tests.chances[i];
      for (const auto& [name, chance] :
           {std::pair("bayes-better", better), {"bayes-equal", equal}, {"bayes-worse", worse}})
        add_value(name, pool_name(), method(tests.method), method(tests.pairs[i].b), chance);
    }
  }

  void add_within(const MetricComparison& comparison, std::size_t dataset) const {
    const std::string& name = study.dataset_info(dataset).name;
    add(within(dataset), name, comparison.within[dataset].pairs);
    for (const std::size_t one : study.complete_on(dataset)) {
      const std::vector<double>& resampled = study.estimate(dataset, one, comparison.metric).resampled;
      if (resampled.empty()) continue;
      const auto [low, high] = stats::percentile_interval(resampled);
      add_value("bootstrap-low", name, method(one), "", low);
      add_value("bootstrap-high", name, method(one), "", high);
    }
  }

  void add(const MetricComparison& comparison) const {
    add(comparison.overall, "");
    for (const Ranking& ranking : comparison.by_classifier) add(ranking, "-by-classifier");
    for (const Gains& gains : comparison.gains) add(gains);
    for (const ControlTests& tests : comparison.controls) add(tests);
    for (const std::size_t dataset : study.datasets()) add_within(comparison, dataset);
  }
};

}  // namespace

std::string cell_fields(const core::Outline& outline, const MethodCells& given, std::size_t i) {
  return fmt::format("{},{},{},{}", csv_field(outline.datasets[given.dataset].name),
                     csv_field(outline.methods[given.method].name), given.splits[i].repeat + 1,
                     given.splits[i].fold + 1);
}

std::string summary_csv(const Measurements& study) {
  const core::Outline& outline = study.outline;
  std::string text = "dataset,method,metric,mean,sd,n\n";
  for (const std::size_t dataset : study.datasets()) {
    for (const std::size_t method : study.methods()) {
      const Outcome& outcome = study.outcomes[dataset][method];
      for (std::size_t metric = 0; metric < outline.metrics.size(); ++metric) {
        const std::string figures =
            outcome.complete() ? fmt::format("{},{}", outcome.estimates[metric].mean, outcome.estimates[metric].sd)
                               : ",";
        text +=
            fmt::format("{},{},{},{},{}\n", csv_field(outline.datasets[dataset].name),
                        csv_field(outline.methods[method].name), outline.metrics[metric], figures, outcome.succeeded);
      }
    }
  }
  return text;
}

std::string classes_csv(const Measurements& study) {
  std::string text(classes_heading);
  for (const std::size_t dataset : study.datasets()) {
    const core::DatasetInfo& info = study.dataset_info(dataset);
    for (const std::size_t method : study.complete_on(dataset)) {
      for (std::size_t k = 0; k < info.classes.size(); ++k) {
        const ClassOutcome& one = study.outcomes[dataset][method].classes[k];
        text += fmt::format("{},{},{},{},{},{}\n", csv_field(info.name), csv_field(study.method_info(method).name),
                            csv_field(info.classes[k]), 1.0 * one.rows / info.protocol.repeats,
                            std::isnan(one.recall()) ? "" : core::format_number(one.recall()), one.precision());
      }
    }
  }
  return text;
}

std::string tests_csv(const Levels& levels) {
  const bool conditions = !levels.back().study.condition().name.empty();
  std::string text = "metric,test,dataset,a,b,statistic,p,p_adjusted" + only_if(conditions, ",condition") + '\n';
  for (const Level& level : levels) {
    const Analysis& study = level.study;
    const auto [name, value] = study.condition();
    const std::string end = only_if(conditions, ',' + prose({name, value}, "=")) + '\n';
    for (const MetricComparison& comparison : study.comparisons)
      TestLines{study, stats::name(study.metrics[comparison.metric]), text, end}.add(comparison);
  }
  return text;
}

std::string folds_heading(const core::Outline& outline) {
  std::string text = "dataset,method,repeat,fold,status,reason,params,tp,fp,tn,fn,";
  for (const std::string& metric : outline.metrics) text += metric + ',';
  return text +
         "threshold,rows_asked,rows_added,rows_removed,facts,resample_seconds,fit_seconds,score_seconds,cell_seconds\n";
}

std::string folds_lines(const core::Outline& outline, const MethodCells& given) {
  std::string text;
  const auto out = std::back_inserter(text);
  const bool two_classes = class_count(outline.datasets[given.dataset]) == 2;
  for (std::size_t i = 0; i < given.cells.size(); ++i) {
    const core::Cell& cell = given.cells[i];
    const std::string start = fmt::format("{},{},{},", cell_fields(outline, given, i), core::name(cell.status),
                                          csv_field(core::printable(cell.reason)));
    constexpr std::size_t other_figures = 13;
    if (given.trials[i].empty()) text += start + std::string(outline.metrics.size() + other_figures, ',') + '\n';
    for (const MeasuredTrial& one : given.trials[i]) {
      const auto [tp, fp, tn, fn] = one.counts;
      fmt::format_to(out, "{}{},{},", start, csv_field(core::describe(one.trial.choices)),
                     two_classes ? fmt::format("{},{},{},{}", tp, fp, tn, fn) : ",,,");
      for (const std::optional<double>& value : std::span(one.values).first(outline.metrics.size()))
        text += value ? core::format_number(*value) + ',' : ",";
      const core::FitCost& cost = one.trial.cost;
      fmt::format_to(out, "{},{},{},{},{},{},{},{},{}\n", two_classes ? core::format_number(one.trial.threshold) : "",
                     cost.rows_asked, cost.rows_added, cost.rows_removed, csv_field(describe(one.trial.facts)),
                     cost.resample_seconds, cost.fit_seconds, cost.score_seconds, cell.seconds);
    }
  }
  return text;
}

}  // namespace skewbench::report
