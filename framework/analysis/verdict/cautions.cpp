// What a reader must know before trusting a verdict.
#include "analysis/verdict/parts.hpp"
#include "core/text.hpp"

namespace skewbench::analysis {
namespace {

using Kind = Caution::Kind;

// Below this TP rate, a method's calls are of little use whatever its rank.
constexpr double low_recall = 0.2;

struct CautionList {
  const Analysis& study;
  std::vector<Caution> all{};

  // Adds the caution if the test holds for some of the methods, or of the data sets.
  void of_methods(Kind kind, const Indices& methods, const auto& test) {
    if (const Indices some = where(methods, test); !some.empty()) all.push_back({.kind = kind, .methods = some});
  }

  void of_datasets(Kind kind, const auto& test) {
    const Indices some = where(study.datasets(), [&](std::size_t one) { return test(study.dataset_info(one)); });
    if (!some.empty()) all.push_back({.kind = kind, .datasets = some});
  }

  void check_recall() {
    const Indices controls = mapped(study.leading().controls, &ControlTests::method);
    const std::size_t method =
        where(study.ranking().order, [&](auto one) { return controls.empty() || contains(controls, one); })[0];
    const double recall = stats::mean(mapped(study.pool().datasets, [&](std::size_t dataset) {
      return stats::measure(stats::Metric::tpr, {study.outcomes[dataset][method].counts});
    }));
    if (recall < low_recall) all.push_back({.kind = Kind::few_found, .methods = {method}, .figure = recall});
  }

  void check_budgets() {
    for (const std::size_t metric : up_to(study.metrics.size())) {
      const stats::Metric budget = study.metrics[metric];
      if (stats::budget(budget) != stats::Budget::top_rows || budget.percent) continue;
      const Indices small = where(study.pool().datasets, [&](std::size_t dataset) {
        const Outcome& outcome = study.outcomes[dataset][study.pool().methods[0]];
        const auto [tp, fp, tn, fn] = outcome.counts;
        return tp + fp + tn + fn <= budget.argument * outcome.cells;
      });
      if (!small.empty()) all.push_back({.kind = Kind::whole_test_part, .datasets = small, .metric = metric});
    }
    const stats::Metric lead = study.metrics[study.lead];
    if (stats::budget(lead) != stats::Budget::none && stats::name(lead) != study.outline.tune_metric)
      all.push_back({.kind = Kind::untuned_budget, .metric = study.lead});
  }

  void check_methods() {
    of_methods(Kind::idle_sampler, study.pool().methods, [&](std::size_t method) { return idle(study, method); });
    of_methods(Kind::skipped_sampler, study.methods(), [&](std::size_t method) {
      return std::ranges::any_of(study.outcomes, [&](const auto& row) { return row[method].skipped > 0; });
    });
    of_methods(Kind::bagged_log_odds, study.pool().methods, [&](std::size_t method) {
      const bool bagged =
          core::parse_number(parameter(study.method_info(method).classifier, "bags", "0")).value_or(2) > 1;
      return bagged && study.reports(stats::Input::probabilities) &&
             !study.outcomes[study.pool().datasets[0]][method].calibrated;
    });
  }

  void check_protocol() {
    using Scheme = core::Protocol::Scheme;
    const Indices& datasets = study.pool().datasets;
    if (study.outline.tune_on_test) all.push_back({Kind::tuned_on_test_rows});
    if (datasets.size() == 1 && study.held_out(datasets[0])) all.push_back({Kind::one_holdout});
    of_datasets(Kind::grouped_holdout,
                [](const auto& set) { return set.protocol.kind == Scheme::holdout && set.protocol.grouped; });
    of_datasets(Kind::time_blocks, [](const auto& set) { return set.protocol.kind == Scheme::time_blocks; });
  }

  void check_completeness() {
    using State = core::DatasetInfo::State;
    const Indices control = mapped(find_control(study.outline).entrants, &Control::Entrant::method);
    const Indices compared = mapped(study.leading().controls, &ControlTests::method);
    if (control.empty() && !study.outline.control.empty()) all.push_back({Kind::control_absent});
    of_methods(Kind::control_not_compared, control, [&](std::size_t method) { return !contains(compared, method); });
    if (const Pool& pool = study.pool(); !pool.methods_left_out.empty() || !pool.datasets_left_out.empty())
      all.push_back({Kind::incomplete, pool.methods_left_out, pool.datasets_left_out});
    of_datasets(Kind::data_missing, [](const auto& set) { return set.state == State::missing; });
    of_datasets(Kind::data_not_public, [](const auto& set) { return set.state == State::not_public; });
  }
};

}  // namespace

std::vector<Caution> find_cautions(const Analysis& study) {
  CautionList list{study};
  if (const Indices sets = mostly_positive(study); !sets.empty()) list.all.push_back({Kind::mostly_positive, {}, sets});
  if (!study.ranking().order.empty()) list.check_recall();
  list.check_budgets();
  list.check_methods();
  list.check_protocol();
  list.check_completeness();
  return list.all;
}

}  // namespace skewbench::analysis
