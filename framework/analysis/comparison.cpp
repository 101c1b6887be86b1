#include "analysis/comparison.hpp"

#include <tuple>

#include "analysis/judge.hpp"
#include "analysis/variation.hpp"
#include "core/random.hpp"

namespace skewbench::analysis {
namespace {

// With more methods than this, all pairs within every data set would swamp tests.csv.
constexpr std::size_t most_for_all_pairs = 10;

std::vector<Pair> all_pairs(const Measurements& study, const Indices& methods) {
  const Likeness alike(study.outline);
  std::vector<Pair> pairs;
  for (std::size_t i = 0; i < methods.size(); ++i)
    for (std::size_t j = i + 1; j < methods.size(); ++j)
      if (alike(methods[i], methods[j])) pairs.push_back({methods[i], methods[j]});
  return pairs;
}

// Among methods that tie, the simplest is the one to recommend.
int complexity(const core::MethodInfo& method) {
  return (resamples(method) ? 2 : 0) + (correction(method.classifier) ? 1 : 0);
}

Indices where_all_complete(const Measurements& study, const Indices& methods) {
  return where(study.datasets(), [&](std::size_t dataset) {
    return !methods.empty() &&
           std::ranges::all_of(methods, [&](auto one) { return study.outcomes[dataset][one].complete(); });
  });
}

Pool make_pool(const Measurements& study, const Indices& methods) {
  const auto complete_on = [&](std::size_t dataset) {
    return where(methods, [&](std::size_t method) { return study.outcomes[dataset][method].complete(); });
  };
  const Indices usable = where(study.datasets(), [&](std::size_t dataset) { return !complete_on(dataset).empty(); });
  Pool pool;
  pool.methods = where(methods, [&](std::size_t method) {
    return !usable.empty() && 2 * where_all_complete(study, {method}).size() >= usable.size();
  });
  if (!usable.empty() && where_all_complete(study, pool.methods).empty())
    pool.methods = std::ranges::max(mapped(usable, complete_on), {}, [&](const Indices& some) {
      return std::pair(some.size() > 1, some.size() * where_all_complete(study, some).size());
    });
  pool.datasets = where_all_complete(study, pool.methods);
  pool.sources = study.by_source(pool.datasets).size();
  pool.methods_left_out = where(methods, [&](std::size_t method) { return !contains(pool.methods, method); });
  pool.datasets_left_out = where(study.present(), [&](auto dataset) {
    return !contains(pool.datasets, dataset) && !study.sat_out(dataset, methods[0]);
  });
  return pool;
}

Ranking rank(const Measurements& study, std::size_t metric, const Indices& candidates) {
  Ranking ranking;
  ranking.metric = metric;
  // A method that sits out the large data sets would take those away from the others.
  const Indices everywhere = where(candidates, [&](std::size_t method) { return !study.sits_out(method); });
  ranking.pool = make_pool(study, everywhere.empty() ? candidates : everywhere);
  const auto& methods = ranking.pool.methods;
  const auto& datasets = ranking.pool.datasets;
  if (datasets.empty()) return ranking;

  const Judge judge{study, metric, datasets};
  const std::vector<double> mean_ranks = judge.mean_ranks(methods);
  const std::vector<double> merits = mapped(methods, [&](std::size_t method) { return judge.mean_merit(method); });
  Indices places = up_to(methods.size());
  std::ranges::sort(places, {}, [&](std::size_t i) {
    return std::tuple(mean_ranks[i], -merits[i], complexity(study.outline.methods[methods[i]]), i);
  });
  ranking.order = mapped(places, [&](std::size_t i) { return methods[i]; });
  ranking.mean_ranks = mapped(places, [&](std::size_t i) { return mean_ranks[i]; });
  ranking.means = mapped(ranking.order, [&](std::size_t method) { return judge.mean(method); });
  if (datasets.size() < 2 || methods.size() < 2) return ranking;

  ranking.pairs = judge.test(all_pairs(study, methods));
  ranking.friedman = stats::friedman(mean_ranks, ranking.pool.sources);
  ranking.iman_davenport = stats::iman_davenport(mean_ranks, ranking.pool.sources);
  ranking.critical_difference = stats::critical_difference(methods.size(), ranking.pool.sources, alpha);
  ranking.sources_needed = stats::datasets_needed(ranking.pairs.size(), alpha);
  return ranking;
}

WithinDataset compare_within(const Measurements& study, std::size_t metric, std::size_t dataset) {
  const Indices methods = study.complete_on(dataset);
  if (methods.size() < 2) return {};
  const Judge judge{study, metric, {dataset}};
  const auto merit = [&](std::size_t method) { return judge.mean_merit(method); };
  const double top = std::ranges::max(mapped(methods, merit));
  Indices best = where(methods, [&](std::size_t method) { return merit(method) == top; });
  std::ranges::stable_sort(best, {}, [&](std::size_t method) { return complexity(study.outline.methods[method]); });
  if (!judge.can_test(methods[0])) return {best, {}};
  if (methods.size() <= most_for_all_pairs) return {best, judge.test(all_pairs(study, methods))};
  const Likeness alike(study.outline);
  const Indices others =
      where(methods, [&](std::size_t method) { return method != best[0] && alike(best[0], method); });
  return {best, judge.test(mapped(others, [&](std::size_t method) { return Pair{best[0], method}; }))};
}

std::optional<Gains> gains(const Judge& judge, const Pool& pool, Family family) {
  const auto left_out = [&](std::size_t method) { return !contains(pool.methods, method); };
  std::erase_if(family.sampled, left_out);
  std::erase_if(family.baselines, left_out);
  if (family.baselines.empty() || family.sampled.empty()) return std::nullopt;
  const auto against = [&](std::size_t baseline) {
    return judge.test(mapped(family.sampled, [&](std::size_t one) { return Pair{one, baseline}; }));
  };
  return Gains{family, mapped(family.baselines, against), judge.can_tell(family.baselines[0], family.sampled.size())};
}

using Posterior = std::optional<stats::SignedRankPosterior>;  // made when first needed

std::optional<ControlTests> test_control(const Judge& judge, const Pool& pool, const Control::Entrant& entrant,
                                         Posterior& posterior) {
  const Indices rivals = where(entrant.rivals, [&](std::size_t rival) { return contains(pool.methods, rival); });
  if (rivals.empty() || !contains(pool.methods, entrant.method)) return std::nullopt;
  const std::vector<Pair> pairs = mapped(rivals, [&](std::size_t rival) { return Pair{entrant.method, rival}; });
  ControlTests result{entrant.method, judge.test(pairs), {}, judge.can_tell(entrant.method, rivals.size())};
  if (!judge.can_test(entrant.method)) return result;
  const Measurements& study = judge.study;
  constexpr std::uint64_t stream = 0xba7e5;
  if (pool.datasets.size() > 1 && !posterior)
    posterior.emplace(pool.sources, core::derive_seed(study.outline.seed, {stream}));
  result.chances = mapped(result.pairs, [&](const Pair& pair) {
    const double rope = study.outline.rope;
    if (posterior) return posterior->chances(judge.leads(pair), rope);
    const std::vector<double> leads = mapped(judge.differences(pair), [&](double one) { return judge.sign() * one; });
    const std::size_t dataset = pool.datasets[0];
    return study.held_out(dataset) ? stats::shares(leads, rope)
                                   : stats::correlated_t(leads, study.test_share[dataset], rope);
  });
  return result;
}

MetricComparison compare_by(const Measurements& study, std::size_t metric, Posterior& posterior) {
  const auto within =
      mapped(study.datasets(), [&](std::size_t dataset) { return compare_within(study, metric, dataset); });
  MetricComparison result{metric, rank(study, metric, study.methods()), {}, within, {}, {}};
  const Pool& pool = result.overall.pool;
  if (pool.datasets.empty()) return result;
  const Judge judge{study, metric, pool.datasets};
  for (const Control::Entrant& entrant : find_control(study.outline).entrants)
    if (auto found = test_control(judge, pool, entrant, posterior)) result.controls.push_back(std::move(*found));
  const std::vector<Family> all = families(study.outline);
  for (const Family& family : all) {
    if (std::optional<Gains> found = gains(judge, pool, family)) result.gains.push_back(std::move(*found));
    if (all.size() < 2 || family.members.size() < 3) continue;
    Ranking ranking = rank(study, metric, family.members);
    ranking.classifier = family.name;
    // With too few data sets, a ranking of a part adds nothing to that of the whole.
    if (!ranking.pairs.empty() && !ranking.too_few()) result.by_classifier.push_back(std::move(ranking));
  }
  return result;
}

}  // namespace

std::optional<Pair> find_pair(const std::vector<Pair>& pairs, std::size_t a, std::size_t b) {
  for (const Pair& pair : pairs) {
    if (pair.a == a && pair.b == b) return pair;
    if (pair.a == b && pair.b == a)
      return Pair{a, b, pair.test, pair.adjusted, -pair.lead, pair.losses, pair.ties, pair.wins, !pair.favours_a};
  }
  return std::nullopt;
}

void Standing::add(const Pair& pair) {
  Indices& told_apart = pair.favours_a ? ahead_of : behind;
  (pair.significant() ? told_apart : level_with).push_back(pair.b);
}

bool WithinDataset::behind(std::size_t method) const {
  if (best.empty() || contains(best, method)) return false;
  const std::optional<Pair> pair = find_pair(pairs, best[0], method);
  return pair && pair->significant();
}

std::vector<MetricComparison> compare(const Measurements& study) {
  Posterior posterior;
  return mapped(up_to(study.metrics.size()), [&](std::size_t metric) { return compare_by(study, metric, posterior); });
}

}  // namespace skewbench::analysis
