#include "report/verdict/verdict.hpp"

#include "report/sections/sections.hpp"

namespace skewbench::report {
namespace {

std::string best_sentence(const Analysis& study, const Verdict& verdict) {
  const Ranking& ranking = study.ranking();
  const Indices& datasets = ranking.pool.datasets;
  const std::string& name = study.method_name(*verdict.best);
  const int decimals = decimals_of(study, study.lead);
  const std::string mean = datasets.size() == 1
                               ? number(study.estimate(datasets[0], *verdict.best, study.lead), decimals)
                               : "a mean of " + number(ranking.means[0], decimals);
  if (ranking.order.size() == 1)
    return fmt::format("On {}, {} reaches {} in {}. There is no other method to compare it with.", scope_name(study),
                       name, mean, lead_phrase(study));
  return fmt::format("On {}, the best method by {} is {}, with {}{}.", scope_name(study), lead_phrase(study), name,
                     mean, only_if(datasets.size() > 1, " and a mean rank of " + number(ranking.mean_ranks[0], 2)));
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

std::vector<Sentence> main_sentences(const Analysis& study, const Verdict& verdict) {
  if (!verdict.best) return {{"There is no verdict, because no data set has complete results for any method."}};
  const bool controlled = !study.leading().controls.empty();
  std::vector<Sentence> all = controlled ? control_sentences(study) : std::vector<Sentence>();
  if (!controlled) all.push_back({prose({best_sentence(study, verdict), rivals_sentences(study, verdict)})});
  std::ranges::move(resampling_sentences(study, verdict), std::back_inserter(all));
  return all;
}

}  // namespace

std::string lead_phrase(const Analysis& study) {
  const bool loss = stats::direction(study.metrics[study.lead]) < 0;
  return metric_phrase(study, study.lead) + only_if(loss, " (lower is better)");
}

std::string standing_clause(const Analysis& study, const Standing& standing) {
  std::vector<std::string> parts;
  for (const auto& [verb, rivals] : {std::pair("is ahead of ", standing.ahead_of),
                                     {"is behind ", standing.behind},
                                     {"cannot be told from ", standing.level_with}})
    if (!rivals.empty()) parts.push_back(verb + method_names(study, rivals, 3));
  if (parts.size() > 1) parts.back().insert(0, "and ");
  return core::join(parts, ", ");
}

std::vector<Sentence> verdict_sentences(const Analysis& study, const Verdict& verdict) {
  std::vector<Sentence> all = main_sentences(study, verdict);
  all.push_back({published_count(study)});
  for (const Caution& caution : verdict.cautions) all.push_back(caution_sentence(study, caution));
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

Document next_step(const Analysis& study, const Verdict& verdict) {
  Document document;
  for (const auto& [dataset, method, simpler] : verdict.suggestions) {
    const core::DatasetInfo& info = study.dataset_info(dataset);
    if (method >= info.fit_commands.size() || info.fit_commands[method].empty()) continue;
    const std::string& name = study.method_name(method);
    const std::string words = simpler
                                  ? fmt::format("Or {}, which does about as well without resampling:", name)
                                  : fmt::format("To train {} on all rows of {}{}{}:", name, info.name,
                                                only_if(!info.holdout.empty(), " but the holdout"),
                                                only_if(study.outline.datasets.size() > 1, ", where it is the best"));
    append(document, {Paragraph{words}, CodeBlock{info.fit_commands[method]}});
  }
  return document;
}

}  // namespace skewbench::report
