// The tables of ranks and tests over data sets.
#include "report/pictures/pictures.hpp"
#include "report/sections/sections.hpp"

namespace skewbench::report {
namespace {

std::string ranking_title(const Analysis& study, const Ranking& ranking) {
  return fmt::format("Ranks by {} on {}{}", metric_phrase(study, ranking.metric),
                     scope_name(study, ranking.pool.datasets),
                     ranking.classifier.empty() ? "" : ", with " + shown_name(study.outline, ranking.classifier));
}

// It names the table and the file of the figure.
std::string ranking_id(const Analysis& study, const Ranking& ranking) {
  return prose({"ranks", metric_slug(study, ranking.metric), slug(ranking.classifier)}, "-");
}

Table rank_table(const Analysis& study, const Ranking& ranking) {
  Table table{.id = ranking_id(study, ranking), .title = ranking_title(study, ranking)};
  table.columns = {{"Method", false}, {"Mean rank"}, {"Mean"}, {"Wins / ties / losses"}, {"p"}, {"p (Holm)"}};
  for (std::size_t place = 0; place < ranking.order.size(); ++place) {
    const std::optional<Pair> pair = find_pair(ranking.pairs, ranking.order[place], ranking.order[0]);
    table.rows.push_back({study.method_name(ranking.order[place]), rank_cell(ranking, place),
                          number(ranking.means[place], decimals_of(study, ranking.metric)), pair ? record(*pair) : "–",
                          pair ? p_value(pair->test.p) : "–", pair ? p_value(pair->adjusted) : "–"});
  }
  table.notes = {
      "Wins, ties, losses and Wilcoxon's p compare each method with the first. " + friedman_sentence(ranking),
      ranking_note(study, ranking)};
  return table;
}

}  // namespace

TableCell rank_cell(const Ranking& ranking, std::size_t place) {
  const std::optional<Pair> pair = find_pair(ranking.pairs, ranking.order[0], ranking.order[place]);
  const Tone tone = pair && pair->ahead() ? Tone::behind : Tone::normal;
  return {number(ranking.mean_ranks[place], 2), ranking.mean_ranks[place] == ranking.mean_ranks[0] ? Tone::best : tone};
}

std::string ranking_note(const Analysis& study, const Ranking& ranking) {
  const std::string behind = only_if(!ranking.pairs.empty(), "↓ is significantly worse than the method ranked first (" +
                                                                 with_holm("Wilcoxon's signed-rank test") + ").");
  const std::size_t methods = ranking.order.size();
  const bool all_pairs = ranking.pairs.empty() || ranking.pairs.size() == methods * (methods - 1) / 2;
  const std::string varied = only_if(!all_pairs,
                                     "The ranks span every value of a varied parameter, but two methods that both vary "
                                     "it are tested only at the same value.");
  // With a control, the number of data sets to aim for is that of its own tests, which the verdict gives.
  const std::string untested = study.leading().controls.empty()
                                   ? too_few(ranking)
                                   : "There are too few independent data sets to test every pair of methods.";
  return prose({ranking.too_few() ? untested : prose({behind, varied}), pool_note(study, ranking.pool)});
}

Document rankings(const Analysis& study) {
  Document document;
  const auto add = [&](const Ranking& ranking) {
    if (ranking.pairs.empty()) return;
    document.emplace_back(rank_table(study, ranking));
    document.emplace_back(rank_figure(study, ranking, ranking_id(study, ranking), ranking_title(study, ranking)));
  };
  for (const std::size_t metric : lead_first(study)) {
    add(study.comparisons[metric].overall);
    std::ranges::for_each(study.comparisons[metric].by_classifier, add);
  }
  return document;
}

}  // namespace skewbench::report
