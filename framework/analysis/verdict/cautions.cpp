// What a reader must know before trusting a verdict.
#include "analysis/verdict/parts.hpp"

namespace skewbench::analysis {
namespace {

// Below this TP rate, a method's calls are of little use whatever its rank.
constexpr double low_recall = 0.2;

// The best of the control's methods, or of all.
std::size_t subject(const Analysis& study) {
  const Indices controls = mapped(study.leading().controls, &ControlTests::method);
  return where(study.ranking().order, [&](auto one) { return controls.empty() || contains(controls, one); })[0];
}

// On the data sets of two classes, and 1 if there are none.
double mean_recall(const Analysis& study, std::size_t method) {
  const Indices datasets =
      where(study.pool().datasets, [&](auto one) { return study.dataset_info(one).classes.empty(); });
  if (datasets.empty()) return 1;
  return stats::mean(mapped(datasets, [&](std::size_t dataset) {
    return stats::measure(stats::Metric::tpr, {study.outcomes[dataset][method].counts});
  }));
}

// The data sets whose test parts have no more rows than the metric counts.
Indices too_small_for(const Analysis& study, stats::Metric metric) {
  if (stats::budget(metric) != stats::Budget::top_rows || metric.percent) return {};
  return where(study.pool().datasets, [&](std::size_t dataset) {
    const Outcome& outcome = study.outcomes[dataset][study.pool().methods[0]];
    return outcome.counts.rows() <= metric.argument * outcome.cells;
  });
}

}  // namespace

std::vector<Caution> find_cautions(const Analysis& study, bool has_best) {
  using Kind = Caution::Kind;
  using Scheme = core::Protocol::Scheme;
  const Pool& pool = study.pool();
  const stats::Metric lead = study.metrics[study.lead];
  std::vector<Caution> all = has_best ? class_cautions(study, subject(study)) : std::vector<Caution>();
  const auto add_if_any = [&](const Caution& caution) {
    if (!caution.methods.empty() || !caution.datasets.empty()) all.push_back(caution);
  };
  const auto datasets_that = [&](const auto& test) {
    return where(study.datasets(), [&](std::size_t one) { return test(study.dataset_info(one)); });
  };

  add_if_any({Kind::mostly_positive, {}, mostly_positive(study)});
  for (const std::size_t metric : up_to(study.metrics.size()))
    add_if_any({Kind::whole_test_part, {}, too_small_for(study, study.metrics[metric]), metric});
  const bool sets_threshold = stats::input(lead) == stats::Input::ranking && stats::budget(lead) != stats::Budget::none;
  if (has_best && !sets_threshold && mean_recall(study, subject(study)) < low_recall)
    all.push_back({.kind = Kind::few_found, .methods = {subject(study)}, .figure = mean_recall(study, subject(study))});
  if (has_best && stats::budget(lead) != stats::Budget::none && stats::name(lead) != study.outline.tune_metric)
    all.push_back({.kind = Kind::untuned_budget, .metric = study.lead});
  add_if_any({Kind::idle_sampler, where(pool.methods, [&](std::size_t method) { return idle(study, method); })});
  if (study.outline.tune_on_test) all.push_back({Kind::tuned_on_test_rows});
  add_if_any(
      {Kind::time_blocks, {}, datasets_that([](auto& set) { return set.protocol.kind == Scheme::time_blocks; })});
  if (has_best)
    add_if_any(
        {Kind::at_chance, {}, where(pool.datasets, [&](auto one) { return !test_chance(study, {one}).beaten(); })});
  if (pool.sources < pool.datasets.size()) all.push_back({Kind::shared_sources});
  if (!study.outline.control.empty() && study.leading().controls.empty()) all.push_back({Kind::control_absent});
  const Indices sitters = where(study.methods(), [&](std::size_t method) { return study.sits_out(method); });
  if (!sitters.empty())
    all.push_back({Kind::sat_out, sitters, datasets_that([](auto& set) { return !set.sat_out.empty(); })});
  add_if_any({Kind::incomplete, pool.methods_left_out, pool.datasets_left_out});
  add_if_any(
      {Kind::data_absent, {}, datasets_that([](auto& set) { return set.state != core::DatasetInfo::State::present; })});
  return all;
}

}  // namespace skewbench::analysis
