#include "analysis/judge.hpp"

#include "stats/bootstrap.hpp"

namespace skewbench::analysis {
namespace {

// What a method's spread on the one data set is taken over.
const std::vector<double>& replicates(const Judge& judge, std::size_t method) {
  const Estimate& figures = judge.study.estimate(judge.datasets[0], method, judge.metric);
  return judge.study.held_out(judge.datasets[0]) ? figures.resampled : figures.folds;
}

stats::Test test_within_dataset(const Judge& judge, const Pair& pair) {
  if (!judge.can_test(pair.a)) return {};
  const std::size_t dataset = judge.datasets[0];
  return judge.study.held_out(dataset) ? stats::paired_bootstrap(judge.sign() * pair.lead, judge.differences(pair))
                                       : stats::corrected_t(judge.differences(pair), judge.study.test_share[dataset]);
}

stats::Range interval_within(const Judge& judge, std::size_t method) {
  const std::size_t dataset = judge.datasets[0];
  if (judge.study.held_out(dataset)) return stats::percentile_interval(replicates(judge, method));
  return stats::corrected_interval(replicates(judge, method), judge.study.test_share[dataset]);
}

stats::Range interval_over_sources(const Judge& judge, std::size_t method, const Indices& methods) {
  const double count = methods.size();
  const std::vector<double> own = mapped(judge.sources, [&](const Indices& source) {
    const double common = stats::mean(mapped(methods, [&](std::size_t one) { return judge.merit(source, one); }));
    return judge.merit(source, method) - (count == 1 ? 0 : common);
  });
  const auto [low, high] = stats::corrected_interval(own, 0);
  const double margin = (high - low) / 2 * (count == 1 ? 1 : std::sqrt(count / (count - 1)));
  return {judge.mean(method) - margin, judge.mean(method) + margin};
}

}  // namespace

double Judge::merit(const Indices& source, std::size_t method) const {
  return sign() *
         stats::mean(mapped(source, [&](std::size_t one) { return study.estimate(one, method, metric).mean; }));
}

double Judge::mean(std::size_t method) const {
  return sign() * stats::mean(mapped(sources, [&](const Indices& source) { return merit(source, method); }));
}

std::vector<double> Judge::mean_ranks(const Indices& methods) const {
  return stats::mean_ranks(mapped(sources, [&](const Indices& source) {
    return mapped(methods, [&](std::size_t method) { return merit(source, method); });
  }));
}

std::vector<double> Judge::leads(const Pair& pair) const {
  return mapped(sources, [&](const Indices& source) { return merit(source, pair.a) - merit(source, pair.b); });
}

std::vector<double> Judge::differences(const Pair& pair) const {
  std::vector<double> all = replicates(*this, pair.a);
  std::ranges::transform(all, replicates(*this, pair.b), all.begin(), std::minus());
  return all;
}

bool Judge::can_test(std::size_t method) const {
  return datasets.size() > 1 ? sources.size() > 1 : replicates(*this, method).size() > 1;
}

bool Judge::can_tell(std::size_t method, std::size_t pairs) const {
  return datasets.size() == 1 ? can_test(method) : sources.size() >= stats::datasets_needed(pairs, alpha);
}

std::vector<Pair> Judge::test(std::vector<Pair> pairs) const {
  for (Pair& pair : pairs) {
    const std::vector<double> each = leads(pair);
    for (const double lead : mapped(each, stats::rounded))
      ++(lead > 0 ? pair.wins : lead < 0 ? pair.losses : pair.ties);
    pair.lead = stats::mean(each);
    pair.test = datasets.size() > 1 ? stats::wilcoxon(each) : test_within_dataset(*this, pair);
    pair.favours_a = datasets.size() > 1 ? pair.test.positive : pair.wins > 0;
  }
  const std::vector<double> adjusted = stats::holm(mapped(pairs, [](const Pair& pair) { return pair.test.p; }));
  for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i].adjusted = adjusted[i];
  return pairs;
}

std::vector<stats::Range> Judge::intervals(const Indices& methods) const {
  if (!can_test(methods[0])) return {};
  const stats::Metric measured = study.metrics[metric];
  const double lowest = measured == stats::Metric::mcc ? -1 : 0;
  const double highest = stats::bounded(measured) ? 1 : HUGE_VAL;
  return mapped(methods, [&](std::size_t method) {
    const auto [low, high] =
        datasets.size() > 1 ? interval_over_sources(*this, method, methods) : interval_within(*this, method);
    return stats::Range{std::max(low, lowest), std::min(high, highest)};
  });
}

}  // namespace skewbench::analysis
