// All methods in one picture: their means with intervals, and their ranks.
#include <map>

#include "render/chart.hpp"
#include "report/pictures/pictures.hpp"

namespace skewbench::report {
namespace {

std::string interval_caption(const Analysis& study) {
  const Indices& datasets = study.pool().datasets;
  if (datasets.size() > 1)
    return "A line is the 95% interval of the mean over the sources of the data, once each one's own level is taken "
           "out.";
  if (study.held_out(datasets[0])) return "A line is the 95% bootstrap interval over the holdout's rows.";
  return fmt::format("A line is the 95% interval of the mean over {}s, widened for their overlap.", split_noun(study));
}

// The longest runs of neighbours among which no pair differs.
std::vector<RankDiagram::Group> groups(const Ranking& ranking) {
  std::map<std::size_t, std::size_t> places;
  for (const std::size_t method : ranking.order) places.emplace(method, places.size());
  Indices earliest(places.size());  // for each place, the first from which a run can reach it
  for (const Pair& pair : ranking.pairs) {
    const auto [better, worse] = std::minmax(places[pair.a], places[pair.b]);
    if (pair.significant()) earliest[worse] = std::max(earliest[worse], better + 1);
  }
  std::vector<RankDiagram::Group> all;
  for (std::size_t first = 0, last = 1; last < earliest.size(); ++last) {
    first = std::max(first, earliest[last]);
    if (first < last && (last + 1 == earliest.size() || earliest[last + 1] > first)) all.push_back({first, last});
  }
  return all;
}

}  // namespace

Document interval_figure(const Analysis& study) {
  if (study.pool().datasets.empty()) return {};
  const Judge judge = study.judge();
  Indices methods = study.ranking().order;
  std::ranges::stable_sort(methods, std::greater(), [&](std::size_t method) { return judge.mean_merit(method); });
  const std::vector<stats::Range> ranges = judge.intervals(methods);
  const Indices controls = mapped(study.leading().controls, &ControlTests::method);
  const auto rows = mapped(up_to(methods.size()), [&](std::size_t i) {
    const double mean = judge.mean(methods[i]);
    const auto [low, high] = ranges.empty() ? stats::Range{mean, mean} : ranges[i];
    return Interval{study.method_name(methods[i]), mean, low, high, methods[i], contains(controls, methods[i])};
  });
  const std::string title = fmt::format("{} on {}", metric_title(study, study.lead), scope_name(study));
  const char* order = judge.datasets.size() > 1 ? ", in order of the means, which may differ from that of the ranks."
                                                : ", the best first.";
  return {Figure{
      "intervals",
      prose({title + order, direction_note(study, {study.lead}), only_if(!ranges.empty(), interval_caption(study))}),
      draw_intervals(title, metric_title(study, study.lead), rows)}};
}

Figure rank_figure(const Analysis& study, const Ranking& ranking, const std::string& name, const std::string& title) {
  RankDiagram diagram{title, {}, {}, ranking.critical_difference};
  // A bar would say that the methods are alike, where the test could not have said otherwise.
  if (!ranking.too_few()) diagram.groups = groups(ranking);
  diagram.note = ranking.too_few() ? "Too few data sets from separate sources to tell any two methods apart"
                                   : "A bar joins methods that cannot be told apart (Wilcoxon, Holm, 5%)";
  for (std::size_t i = 0; i < ranking.order.size(); ++i)
    diagram.items.push_back({study.method_name(ranking.order[i]), ranking.order[i], ranking.mean_ranks[i]});
  return {name, "Mean ranks; 1 is the best. CD is Nemenyi's critical difference, for scale.", draw_ranks(diagram)};
}

}  // namespace skewbench::report
