// The tables of what each method did on each data set.
#include <cmath>
#include <ranges>

#include "report/sections/sections.hpp"

namespace skewbench::report {
namespace {

TableCell result_cell(const Analysis& study, const MetricComparison& comparison, std::size_t dataset,
                      std::size_t method) {
  const Outcome& outcome = study.outcomes[dataset][method];
  if (!outcome.complete()) return absence(study, dataset, method);
  const Estimate& estimate = outcome.estimates[comparison.metric];
  TableCell cell = number(estimate, decimals_of(study, comparison.metric));
  if (comparison.within[dataset].behind(method)) cell.tone = Tone::behind;
  if (contains(comparison.within[dataset].best, method)) cell.tone = Tone::best;
  const std::string skips = fmt::format("skipped in {} of {}", outcome.skipped, outcome.cells);
  cell.detail = prose({estimate.best_at, only_if(outcome.skipped > 0, skips)}, "; ");
  return cell;
}

// Says what the figures and marks of this table mean.
std::string legend(const Analysis& study, const Table& table, const Indices& metrics) {
  const auto any = [&](Tone tone) {
    return std::ranges::count(std::views::join(table.rows), tone, &TableCell::tone) > 0;
  };
  const std::size_t sweeps =
      std::ranges::count(metrics, stats::Metric::sweep_auc, [&](auto one) { return study.metrics[one]; });
  const bool holdouts = std::ranges::any_of(study.datasets(), [&](std::size_t one) { return study.held_out(one); });
  const bool averaged =
      std::ranges::any_of(std::views::join(study.outcomes), [](const auto& one) { return one.cells > 1; });
  const std::string spread =
      averaged ? "Mean ± standard deviation over the " + split_noun(study) + "s." : "Each value is from one split.";
  return prose(
      {only_if(sweeps < metrics.size(), spread),
       only_if(holdouts, "In brackets is the 95% bootstrap interval over the holdout's rows."),
       direction_note(study, metrics),
       only_if(sweeps > 0,
               "Sweep AUC is the area under the ROC curve through the settings' mean rates, ± its standard error."),
       only_if(study.outline.tune_on_test,
               "The values are optimistic: each repeat counts with the setting that did best on its test rows. The "
               "setting shown is the best over all repeats."),
       only_if(any(Tone::best), "The best is marked."),
       only_if(any(Tone::behind), "↓ is significantly worse than the best (" + with_holm(test_within(study)) + ")."),
       only_if(any(Tone::failure), "No mean is given where a cell failed or is missing.")});
}

// Data sets down and methods across.
Table grid(const Analysis& study, Table table, const Indices& methods, const auto& entry) {
  table.columns = {{"Data set", false}};
  for (const std::size_t method : methods) table.columns.push_back({study.method_name(method)});
  for (const std::size_t dataset : study.datasets()) {
    std::vector<TableCell>& row = table.rows.emplace_back(1, study.dataset_name(dataset));
    for (const std::size_t method : methods) row.push_back(entry(dataset, method));
  }
  return table;
}

// The other way round, where that makes a narrower table of a few data sets.
Table turned_if_narrower(const Table& table) {
  const std::size_t methods = table.columns.size() - 1;
  const std::size_t datasets = table.rows.size() - table.footer;
  return methods > datasets && datasets <= most_turned && (methods > 4 || datasets == 1) ? transposed(table, "Method")
                                                                                         : table;
}

// Both rows rest on the data sets that are ranked, so that every method's mean is of the same ones.
void add_means(Table& table, const Analysis& study, const Ranking& ranking) {
  if (ranking.order.empty()) return;
  std::vector<TableCell> means(table.columns.size(), "–");
  std::vector<TableCell> ranks = means;
  means[0] = "Mean";
  ranks[0] = "Mean rank";
  for (std::size_t place = 0; place < ranking.order.size(); ++place) {
    means[1 + ranking.order[place]] = mean_cell(study, ranking.metric, ranking.means, place);
    ranks[1 + ranking.order[place]] = rank_cell(ranking, place);
  }
  table.rows.insert(table.rows.end(), {means, ranks});
  table.footer = 2;
  table.notes.push_back(prose({"The means and ranks are on " + scope_name(study) + '.', ranking_note(study, ranking)}));
}

Table single_dataset_table(const Analysis& study) {
  Table table =
      table_of_methods(study, study.methods(), "results", "Results on " + scope_name(study, {0}) + optimism(study));
  for (const MetricComparison& comparison : study.comparisons)
    add_column(table, stats::title(study.metrics[comparison.metric]),
               [&](std::size_t method) { return result_cell(study, comparison, 0, method); });
  table.notes = {legend(study, table, up_to(study.metrics.size()))};
  return table;
}

const FactValues* classifier_fact(const Outcome& outcome, const std::string& name) {
  for (const FactValues& fact : outcome.facts)
    if (!fact.of_sampler && fact.name == name) return &fact;
  return nullptr;
}

// A table of the methods for which `wanted` holds on some data set, if there are any.
void add_fact_table(Document& document, const Analysis& study, const std::string& title, const std::string& note,
                    const auto& wanted, const auto& describe) {
  const Indices methods = where(study.methods(), [&](std::size_t method) {
    return std::ranges::any_of(study.outcomes, [&](const auto& row) { return wanted(row[method]); });
  });
  if (methods.empty()) return;
  const std::string setting =
      study.outline.tune_on_test ? " At the best setting for " + metric_phrase(study, study.lead) + '.' : "";
  const Table table{
      .id = fmt::format("fact-{}-{}", document.size(), slug(title)), .title = title, .notes = {note + setting}};
  document.emplace_back(turned_if_narrower(grid(study, table, methods, [&](std::size_t dataset, std::size_t method) {
    const Outcome& outcome = study.outcomes[dataset][method];
    return outcome.complete() ? TableCell(describe(outcome)) : absence(study, dataset, method);
  })));
}

}  // namespace

Document result_tables(const Analysis& study) {
  if (study.outline.datasets.size() == 1) return {single_dataset_table(study)};
  Document document;
  for (const MetricComparison& comparison : study.comparisons) {
    Table table = grid(study,
                       {.id = metric_slug(study, comparison.metric),
                        .title = metric_title(study, comparison.metric) + at_level(study)},
                       study.methods(), [&](std::size_t dataset, std::size_t method) {
                         return result_cell(study, comparison, dataset, method);
                       });
    table.notes = {legend(study, table, {comparison.metric})};
    add_means(table, study, comparison.overall);
    document.emplace_back(turned_if_narrower(table));
  }
  return document;
}

Document fact_tables(const Analysis& study) {
  std::vector<std::string> names;
  for (const Outcome& outcome : std::views::join(study.outcomes))
    for (const FactValues& fact : outcome.facts)
      if (!fact.of_sampler) add_once(names, fact.name);

  const std::string over = fmt::format("over {}s", split_noun(study));
  Document document{dataset_table(study)};
  for (const std::string& name : names) {
    const auto fact = [&](const Outcome& outcome) { return classifier_fact(outcome, name); };
    add_fact_table(document, study, "Reported by the classifier: " + fact_title(name),
                   "As fitted to the training rows; mean ± standard deviation " + over + '.', fact,
                   [&](const Outcome& outcome) { return fact_text(fact(outcome)); });
  }
  add_fact_table(
      document, study, "Rows added, of those that the rate asked for",
      "Means " + over + ", for the samplers where the two differ.",
      [](const Outcome& outcome) { return std::abs(outcome.rows_asked - outcome.rows_added) > 1e-6; },
      [](const Outcome& outcome) { return fmt::format("{:.1f} of {:.1f}", outcome.rows_added, outcome.rows_asked); });
  add_fact_table(
      document, study, "Rows removed", "Means " + over + '.', [](const Outcome& one) { return one.rows_removed > 0; },
      [](const Outcome& outcome) { return fmt::format("{:.1f}", outcome.rows_removed); });
  return document;
}

}  // namespace skewbench::report
