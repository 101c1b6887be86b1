// All methods in one picture: their means with intervals, and their ranks.
#include <set>

#include "report/lineups.hpp"
#include "report/pictures/pictures.hpp"

namespace skewbench::report {
namespace {

// The longest runs of neighbours among which every pair was tested, and none differs.
std::vector<RankDiagram::Group> groups(const Ranking& ranking) {
  std::set<std::pair<std::size_t, std::size_t>> level;
  for (const Pair& pair : ranking.pairs)
    if (!pair.significant()) level.insert({{pair.a, pair.b}, {pair.b, pair.a}});
  Indices earliest = up_to(ranking.order.size());  // for each place, the first from which a run can reach it
  for (std::size_t& first : earliest)
    for (const std::size_t method = ranking.order[first];
         first > 0 && level.contains({ranking.order[first - 1], method});)
      --first;
  std::vector<RankDiagram::Group> all;
  for (std::size_t first = 0, last = 1; last < earliest.size(); ++last) {
    first = std::max(first, earliest[last]);
    if (first < last && (last + 1 == earliest.size() || earliest[last + 1] > first)) all.push_back({first, last});
  }
  return all;
}

}  // namespace

std::string interval_note(const Analysis& study, const Judge& judge) {
  if (!judge.can_test(study.pool().methods[0])) return "";
  if (judge.datasets.size() > 1)
    return "A bar is the 95% interval of the mean over the data sets" +
           only_if(study.pool().methods.size() > 1, ", without the variation that all methods share") + '.';
  if (study.held_out(judge.datasets[0])) return "A bar is the 95% bootstrap interval over the holdout's rows.";
  return fmt::format("A bar is the 95% interval of the mean over the {}s, widened because they share training rows.",
                     split_noun(study));
}

Document interval_figure(const Analysis& study) {
  if (study.pool().datasets.empty()) return {};
  const Judge judge = study.judge();
  Indices methods = study.ranking().order;
  std::ranges::stable_sort(methods, std::greater(), [&](std::size_t method) { return judge.mean_merit(method); });
  const std::vector<stats::Range> ranges = judge.intervals(methods);
  const std::vector<Style> styles = row_styles(study, methods);
  const auto rows = mapped(up_to(methods.size()), [&](std::size_t i) {
    const double mean = judge.mean(methods[i]);
    const auto [low, high] = ranges.empty() ? stats::Range{mean, mean} : ranges[i];
    return Interval{study.method_name(methods[i]), mean, low, high, styles[i]};
  });
  const std::string title = fmt::format("{} on {}", metric_title(study, study.lead), scope_name(study));
  const char* order = judge.datasets.size() > 1 ? ", in order of the means, which may differ from that of the ranks."
                                                : ", the best first.";
  return {Figure{"intervals", prose({title + order, direction_note(study, {study.lead}), interval_note(study, judge)}),
                 draw_intervals(title, metric_title(study, study.lead), rows), "each method with its interval"}};
}

Figure rank_figure(const Analysis& study, const Ranking& ranking, const std::string& name, const std::string& title) {
  RankDiagram diagram{title, {}, {}, ranking.critical_difference};
  // A bar would say that the methods are alike, where the test could not have said otherwise.
  if (!ranking.too_few()) diagram.groups = groups(ranking);
  diagram.note = ranking.too_few() ? "Too few data sets from separate sources for a test of any two methods"
                                   : "A bar joins methods with no significant difference (Wilcoxon, Holm, 5%)";
  const std::vector<Style> styles = row_styles(study, ranking.order);
  const std::vector<Lineup> all = lineups(study);
  const auto lineup = std::ranges::find_if(all, [&](const Lineup& one) {
    return one.classifier.name == ranking.classifier && std::ranges::is_permutation(one.methods, ranking.order);
  });
  for (std::size_t i = 0; i < ranking.order.size(); ++i) {
    const std::size_t method = ranking.order[i];
    diagram.items.push_back(
        {lineup == all.end() ? study.method_name(method) : lineup->label(method), styles[i], ranking.mean_ranks[i]});
  }
  // A paper shows the ranks within each of a few classifiers, or else those of all methods.
  constexpr std::size_t most_diagrams = 4;
  const std::size_t parts = study.leading().by_classifier.size();
  const bool in_paper = ranking.metric == study.lead && !ranking.too_few() &&
                        ranking.classifier.empty() == (parts == 0 || parts > most_diagrams);
  const std::string with =
      only_if(!ranking.classifier.empty(), " with " + shown_name(study.outline, ranking.classifier));
  return {name, "Mean ranks" + with + "; 1 is the best. CD, Nemenyi's critical difference, is shown only for scale.",
          draw_ranks(diagram), only_if(in_paper, "the mean ranks" + with)};
}

}  // namespace skewbench::report
