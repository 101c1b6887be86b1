#include "report/verdict/verdict.hpp"

#include "report/sections/sections.hpp"

namespace skewbench::report {
namespace {

std::string quality_by_class(const core::DatasetInfo& dataset, const std::vector<ClassOutcome>& classes) {
  const auto recall = [&](std::size_t k) { return classes[k].recall(); };
  const Indices judged = where(up_to(classes.size()), [&](std::size_t k) { return !std::isnan(recall(k)); });
  const auto [worst, best] = std::ranges::minmax(judged, {}, recall);
  return fmt::format(R"(it finds from {} of the class "{}" to {} of "{}")", percent(recall(worst)),
                     dataset.classes[worst], percent(recall(best)), dataset.classes[best]);
}

// How good a method is on one data set, for a reader who does not know the metric.
std::string plain_quality(const Analysis& study, std::size_t dataset, std::size_t method) {
  const stats::Metric metric = study.metrics[study.lead];
  const Outcome& outcome = study.outcomes[dataset][method];
  if (!outcome.classes.empty()) return quality_by_class(study.dataset_info(dataset), outcome.classes);
  const std::string value = percent(outcome.estimates[study.lead].mean);
  const std::string base_rate = percent(outcome.counts.positives() / outcome.counts.rows());
  const std::string budget = core::format_number(metric.argument) + only_if(metric.percent, "%");
  if (stats::name(metric).starts_with("recall@"))
    return fmt::format("the {} rows that it scores highest hold {} of the positives",
                       budget + only_if(metric.percent, " of"), value);
  if (stats::budget(metric) == stats::Budget::top_rows)
    return fmt::format("of the {} rows that it scores highest, {} are positive, against {} of all rows",
                       budget + only_if(metric.percent, " of"), value, base_rate);
  if (stats::budget(metric) == stats::Budget::fp_rate)
    return fmt::format("it finds {} of the positives while it flags at most {} of the negatives", value,
                       metric.percent ? budget : percent(metric.argument));
  if (metric == stats::Metric::ap)
    return fmt::format("on average {} of the rows that it flags are positive, against {} of all rows", value,
                       base_rate);
  if (stats::input(metric) != stats::Input::counts)
    return fmt::format("it scores a positive above a negative {} of the time", percent(outcome.auc));
  return fmt::format("it finds {} of the positives, and {} of the rows that it flags are positive",
                     percent(stats::measure(stats::Metric::tpr, {outcome.counts})),
                     percent(stats::measure(stats::Metric::precision, {outcome.counts})));
}

// Which model to use and how good it is, and then how sure that figure is.
std::string one_table_sentences(const Analysis& study, std::size_t best) {
  const int decimals = decimals_of(study, study.lead);
  const std::string metric = metric_phrase(study, study.lead);
  std::string text = fmt::format("Use {} for {}: {} ({} {}).", study.method_name(best), scope_name(study),
                                 plain_quality(study, study.pool().datasets[0], best), metric,
                                 number(study.ranking().means[0], decimals));
  for (const auto [low, high] : study.judge().intervals({best}))
    text += fmt::format(" The 95% interval of its {} is {} to {}.", lead_phrase(study), number(low, decimals),
                        number(high, decimals));
  if (const std::size_t methods = study.pool().methods.size(); methods > 1)
    text += fmt::format(" It was picked as the best of {} methods, so it may do a little worse on new rows.", methods);
  return text;
}

std::string best_sentence(const Analysis& study, std::size_t best) {
  const Ranking& ranking = study.ranking();
  if (ranking.pool.datasets.size() == 1) return one_table_sentences(study, best);
  const std::string mean = number(ranking.means[0], decimals_of(study, study.lead));
  if (ranking.order.size() == 1)
    return fmt::format("On {}, {} reaches a mean of {} in {}. There is no other method to compare it with.",
                       scope_name(study), study.method_name(best), mean, lead_phrase(study));
  return fmt::format("On {}, the best method by {} is {}, with a mean of {} and a mean rank of {}.", scope_name(study),
                     lead_phrase(study), study.method_name(best), mean, number(ranking.mean_ranks[0], 2));
}

std::string chance_sentences(const Analysis& study, const ChanceTest& chance) {
  const bool several = study.present().size() > 1;
  const core::DatasetInfo& dataset = study.dataset_info(chance.dataset);
  std::string evidence = several ? "the positives" : core::counted(dataset.positives, "positive");
  if (!dataset.classes.empty()) evidence = several ? "the rows" : core::counted(dataset.rows, "row");
  return fmt::format(
      "Nothing beats chance on {}, so there is no model to use. The highest AUC is {}, which luck alone can give in a "
      "study of {}{} ({}). "
      "Either the columns say nothing of the label, or {} are too few to show it.",
      scope_name(study, study.present()), number(study.outcomes[chance.dataset][chance.method].auc),
      core::counted(study.outline.methods.size(), "method"), only_if(several, " on so many data sets"),
      p_clause(chance.p), evidence);
}

std::string rivals_sentences(const Analysis& study, const Verdict& verdict) {
  std::vector<std::string> all;
  if (!verdict.tied.empty()) all.push_back("It shares the first rank with " + method_names(study, verdict.tied) + '.');
  if (verdict.standing)
    all.push_back(fmt::format("It {} ({}, Holm, 5%).", standing_clause(study, *verdict.standing), test_over(study)));
  else if (study.ranking().too_few())
    all.push_back(too_few(study.ranking()));
  else if (study.ranking().order.size() > 1)
    all.emplace_back("No test can tell it from the others: that needs a figure on each of several folds.");
  return prose(all);
}

std::vector<Sentence> opening(const Analysis& study, const Verdict& verdict) {
  if (!verdict.chance) return {{"There is no verdict, because no data set has complete results for any method."}};
  if (!verdict.best) return {{chance_sentences(study, *verdict.chance)}};
  if (!study.leading().controls.empty()) return control_sentences(study);
  return {{prose({best_sentence(study, *verdict.best), rivals_sentences(study, verdict)})}};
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

std::string standing_clause(const Analysis& study, const Standing& standing) {
  if (standing.ahead_of.empty() && standing.behind.empty() && standing.level_with.size() > 3)
    return "cannot be told from any of its " + core::counted(standing.level_with.size(), "rival");
  std::vector<std::string> parts;
  for (const auto& [verb, rivals] : {std::pair("is ahead of ", standing.ahead_of),
                                     {"is behind ", standing.behind},
                                     {"cannot be told from ", standing.level_with}})
    if (!rivals.empty()) parts.push_back(verb + method_names(study, rivals, 3));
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
      all.push_back({"There are more classes that a method never finds.", "classes.csv has them, with a recall of 0."});
  }
  std::ranges::move(resampling_sentences(study, verdict), std::back_inserter(all));
  all.push_back({published_count(study)});
  std::erase_if(all, [](const Sentence& sentence) { return sentence.text.empty(); });
  return all;
}

Document verdict_section(const Analysis& study, const Verdict& verdict) {
  auto lines = mapped(verdict_sentences(study, verdict), [](const auto& one) { return prose({one.text, one.advice}); });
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
    else if (!suggestion.fixed_threshold &&
             parameter(study.method_info(suggestion.method).classifier, "threshold", "").empty())
      words += info.classes.empty() ? ", with a tuned threshold in place of its own"
                                    : ", with a tuned offset for each class";
    if (suggestion.simpler) words = fmt::format("Or {}, which does about as well without resampling", name);
    append(document, {Paragraph{words + ':'}, CodeBlock{fit_command(study, verdict, suggestion, results)}});
  }
  return document;
}

}  // namespace skewbench::report
