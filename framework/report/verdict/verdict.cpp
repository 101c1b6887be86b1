#include "report/verdict/verdict.hpp"

#include <tuple>

#include "report/sections/sections.hpp"

namespace skewbench::report {
namespace {

std::string quality_by_class(const core::DatasetInfo& dataset, const std::vector<ClassOutcome>& classes) {
  const auto recall = [&](std::size_t k) { return classes[k].recall(); };
  const Indices judged = where(up_to(classes.size()), [&](std::size_t k) { return !std::isnan(recall(k)); });
  const auto [worst, best] = std::ranges::minmax(judged, {}, recall);
  return fmt::format(R"(its recall ranges from {} for the class "{}" to {} for "{}")", percent(recall(worst)),
                     dataset.classes[worst], percent(recall(best)), dataset.classes[best]);
}

// The top rows may be too few to hold all positives, or too many to be all positive. The limit is that of the pooled
// splits, which the mean over them can pass by a little.
std::string ceiling_clause(double ceiling, double value) {
  return only_if(ceiling < 1, ", where a perfect model would reach about " + percent(std::max(ceiling, value)));
}

// How good a method is on one data set, for a reader who does not know the metric.
std::string plain_quality(const Analysis& study, std::size_t dataset, std::size_t method) {
  const stats::Metric metric = study.metrics[study.lead];
  const Outcome& outcome = study.outcomes[dataset][method];
  if (!outcome.classes.empty()) return quality_by_class(study.dataset_info(dataset), outcome.classes);
  const std::string value = percent(outcome.estimates[study.lead].mean);
  const std::string base_rate = percent(outcome.counts.positives() / outcome.counts.rows());
  const std::string budget = core::format_number(metric.argument) + only_if(metric.percent, "%");
  const std::string top = fmt::format("the {} {}rows that it scores highest{}", budget, only_if(metric.percent, "of "),
                                      only_if(!metric.percent && outcome.cells > 1, " in a " + split_noun(study)));
  const double top_rows = metric.argument * (metric.percent ? outcome.counts.rows() / 100 : outcome.cells);
  const double mean = outcome.estimates[study.lead].mean;
  if (stats::name(metric).starts_with("recall@"))
    return fmt::format("{} hold {} of the positives", top, value) +
           ceiling_clause(top_rows / outcome.counts.positives(), mean);
  if (stats::budget(metric) == stats::Budget::top_rows)
    return fmt::format("of {}, {} are positive, against {} of all rows", top, value, base_rate) +
           ceiling_clause(outcome.counts.positives() / top_rows, mean);
  if (stats::budget(metric) == stats::Budget::fp_rate)
    return fmt::format("it can find {} of the positives while it flags at most {} of the negatives", value,
                       metric.percent ? budget : percent(metric.argument));
  if (metric == stats::Metric::ap)
    return fmt::format("its precision averages {} over all levels of recall, where guessing would give {}", value,
                       base_rate);
  if (stats::input(metric) != stats::Input::counts)
    return fmt::format("it scores a positive above a negative {} of the time", percent(outcome.auc));
  return fmt::format("it finds {} of the positives, and {} of the rows that it flags are positive",
                     percent(stats::measure(stats::Metric::tpr, {outcome.counts})),
                     percent(stats::measure(stats::Metric::precision, {outcome.counts})));
}

// How sure it is that the best method is better than the others.
std::string rivals_sentences(const Analysis& study, const Verdict& verdict) {
  const Ranking& ranking = study.ranking();
  if (ranking.order.size() == 1) return "There is no other method to compare it with.";
  const std::string tie = only_if(!verdict.tied.empty(), "It ties with " + method_names(study, verdict.tied) + '.');
  if (ranking.too_few()) return prose({tie, too_few(ranking)});
  if (!verdict.standing) return prose({tie, "No test can compare it with the others here."});

  const Standing& standing = *verdict.standing;
  const std::size_t others = ranking.order.size() - 1;
  const std::size_t close = standing.level_with.size() + standing.behind.size();
  const std::size_t untested = others - close - standing.ahead_of.size();
  std::string start = untested == 0 ? "Its lead is clear: it" : "It";
  if (close > 0) start = close == 1 ? "Another may be as good: it" : "Others may be as good: it";
  return prose(
      {only_if(untested < others,
               fmt::format("{} {} ({}).", start, standing_clause(study, standing), with_holm(test_over(study)))),
       tie,
       only_if(untested > 0, fmt::format("It was not tested against {} with another value of a varied parameter.",
                                         core::counted(untested, "method")))});
}

Sentence one_table_opening(const Analysis& study, const Verdict& verdict, std::size_t best) {
  const int decimals = decimals_of(study, study.lead);
  const std::string choice = fmt::format("Use {} for {}: {}.", study.method_name(best), scope_name(study),
                                         plain_quality(study, study.pool().datasets[0], best));
  std::string result = fmt::format("Its {} is {}", lead_phrase(study), number(study.ranking().means[0], decimals));
  for (const auto [low, high] : study.judge().intervals({best}))
    result += fmt::format(", with a 95% interval of {} to {}", number(low, decimals), number(high, decimals));
  if (const stats::Metric metric = study.metrics[study.lead]; stats::name(metric).starts_with("cost@"))
    result += ". That is the cost per row, if a false alarm costs 1 and a miss " + core::format_number(metric.argument);
  const std::size_t methods = study.pool().methods.size();
  const std::string luck =
      fmt::format("It was picked as the best of {} methods, so it may do a little worse on new rows.", methods);
  return {prose({choice, rivals_sentences(study, verdict), result + '.', only_if(methods > 1, luck)})};
}

Sentence several_tables_opening(const Analysis& study, const Verdict& verdict, std::size_t best) {
  const Ranking& ranking = study.ranking();
  const std::string name = study.method_name(best);
  const bool alone = ranking.order.size() == 1;
  const std::string result = alone ? name + " has a mean of " + number(ranking.means[0], decimals_of(study, study.lead))
                                   : winner_clause(study);
  return {.text = fmt::format("On {}, by {}, {}. {}", scope_name(study), lead_phrase(study), result,
                              rivals_sentences(study, verdict)),
          .action = only_if(!alone, "Try " + name + " first on similar data.")};
}

std::string chance_sentences(const Analysis& study, const ChanceTest& chance) {
  const bool several = study.present().size() > 1;
  const core::DatasetInfo& dataset = study.dataset_info(chance.dataset);
  std::string evidence = several ? "the positives" : core::counted(dataset.positives, "positive");
  if (!dataset.classes.empty()) evidence = several ? "the rows" : core::counted(dataset.rows, "row");
  return fmt::format(
      "Nothing beats chance on {}, so do not rely on any of these methods. The highest AUC is {}, which luck alone can "
      "give in a study of {}{} ({}). Either the methods find nothing in the columns that predicts the label, or {} are "
      "too few to show it.",
      scope_name(study, study.present()), number(study.outcomes[chance.dataset][chance.method].auc),
      core::counted(study.outline.methods.size(), "method"), only_if(several, " on so many data sets"),
      p_clause(chance.p), evidence);
}

std::vector<Sentence> opening(const Analysis& study, const Verdict& verdict) {
  if (!verdict.chance) return {{"There is no verdict, because no data set has complete results for any method."}};
  if (!verdict.best) return {{chance_sentences(study, *verdict.chance)}};
  if (!study.leading().controls.empty()) return control_sentences(study);
  if (study.pool().datasets.size() == 1) return {one_table_opening(study, verdict, *verdict.best)};
  return {several_tables_opening(study, verdict, *verdict.best)};
}

std::string fit_command(const Analysis& study, const Verdict& verdict, const Suggestion& suggestion,
                        const ResultFolder& results) {
  const auto flag = [](const char* name, const std::string& value) {
    return fmt::format("--{}{}{}", name, value.starts_with('-') ? '=' : ' ', core::shell_word(value));
  };
  const auto path = [](const std::string& file) {
    return core::shell_word(only_if(file.starts_with('-'), "./") + file);
  };
  const std::string& dataset = study.dataset_info(suggestion.dataset).name;
  const std::string& table = study.dataset_info(suggestion.dataset).table();
  const bool new_budget = verdict.budget == verdict.metric && verdict.metric != study.tuning_metric();
  return prose({"skewbench fit", path(results.path), only_if(results.datasets > 1, flag("dataset", dataset)),
                flag("method", study.method_info(suggestion.method).name),
                only_if(suggestion.fixed_threshold, "--threshold 0"),
                only_if(new_budget, flag("tune-metric", stats::name(verdict.metric))), "-o",
                path(table.substr(table.rfind('/') + 1) + ".model")});
}

}  // namespace

std::string lead_phrase(const Analysis& study) {
  const bool loss = stats::direction(study.metrics[study.lead]) < 0;
  return metric_phrase(study, study.lead) + only_if(loss, " (lower is better)");
}

std::string winner_clause(const Analysis& study) {
  const Ranking& ranking = study.ranking();
  const std::string rank = fmt::format("the best mean rank, {}, and a mean of", number(ranking.mean_ranks[0], 2));
  return fmt::format("{} has {} {}", study.method_name(ranking.order[0]),
                     ranking.pool.datasets.size() > 1 ? rank : "the best mean,",
                     number(ranking.means[0], decimals_of(study, study.lead)));
}

std::string standing_clause(const Analysis& study, const Standing& standing) {
  const std::size_t rivals = standing.ahead_of.size() + standing.behind.size() + standing.level_with.size();
  std::vector<std::string> parts;
  for (const auto& [verb, whole, some] : {std::tuple("is significantly better than", "all", standing.ahead_of),
                                          {"is significantly worse than", "all", standing.behind},
                                          {"does not differ significantly from", "any", standing.level_with}}) {
    if (some.size() == rivals && rivals > 3) return fmt::format("{} {} of its {} rivals", verb, whole, rivals);
    if (!some.empty()) parts.push_back(fmt::format("{} {}", verb, method_names(study, some, 3)));
  }
  if (parts.size() > 1) parts.back().insert(0, "and ");
  return core::join(parts, ", ");
}

std::vector<Sentence> verdict_sentences(const Analysis& study, const Verdict& verdict) {
  std::vector<Sentence> all = opening(study, verdict);
  constexpr std::size_t most_misses = 3;
  std::size_t misses = 0;
  for (const Caution& caution : verdict.cautions) {
    const bool miss = caution.kind == Caution::Kind::never_found;
    if (!miss || ++misses <= most_misses)
      all.push_back(caution_sentence(study, caution));
    else if (misses == most_misses + 1)
      all.push_back({"There are more classes that a method never finds.", "They have a recall of 0 in classes.csv."});
  }
  std::ranges::move(resampling_sentences(study, verdict), std::back_inserter(all));
  all.push_back({published_count(study)});
  std::erase_if(all, [](const Sentence& sentence) { return sentence.text.empty(); });
  return all;
}

Document verdict_section(const Analysis& study, const Verdict& verdict) {
  auto lines = mapped(verdict_sentences(study, verdict), [](const auto& one) {
    return prose({one.action, one.text, one.advice});
  });
  Document document{Paragraph{std::exchange(lines[0], "")}};
  for (const std::string& warning : warning_lines(study, verdict)) document.emplace_back(Paragraph{warning, true});
  lines.push_back(label_sentence(study));
  std::erase(lines, "");
  if (!lines.empty()) document.emplace_back(Bullets{lines});
  return document;
}

Document next_step(const Analysis& study, const Verdict& verdict, const ResultFolder& results) {
  Document document;
  for (const Suggestion& suggestion : verdict.suggestions) {
    const core::DatasetInfo& info = study.dataset_info(suggestion.dataset);
    const std::string name = study.method_name(suggestion.method);
    std::string words = fmt::format("To train {} on all rows of {}{}{}", name, study.dataset_name(suggestion.dataset),
                                    only_if(!info.holdout.empty(), " but the holdout"),
                                    only_if(study.outline.datasets.size() > 1, ", where it is the best"));
    if (verdict.budget)
      words += ", with its threshold set for " + stats::name(*verdict.budget);
    else if (suggestion.fixed_threshold)
      words += ", at the threshold that was measured (without --threshold 0, fit tunes a new one)";
    else if (parameter(study.method_info(suggestion.method).classifier, "threshold", "").empty())
      words += info.classes.empty() ? ", this time with a tuned threshold" : ", with a tuned offset for each class";
    if (suggestion.simpler) words = fmt::format("Or train {}, which does about as well without resampling", name);
    append(document, {Paragraph{words + ':'}, CodeBlock{fit_command(study, verdict, suggestion, results)}});
  }
  return document;
}

}  // namespace skewbench::report
