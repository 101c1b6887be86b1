#include "analysis/analysis.hpp"

namespace skewbench::analysis {
namespace {

std::optional<Reproduction> reproduce(const Measurements& study, const core::Published& row) {
  const std::optional<stats::Metric> metric = stats::find_metric(row.metric);
  const auto owns = [&](const core::MethodInfo& one) {
    return row.method == one.name || (!metric && (row.method == one.sampler.name || row.method == one.classifier.name));
  };
  const std::size_t dataset = place_of(study.outline.datasets, row.dataset, &core::DatasetInfo::name);
  const std::size_t method = place_of(study.outline.methods, true, owns);
  if (dataset == study.outline.datasets.size() || method == study.outline.methods.size() ||
      (metric && !contains(study.metrics, *metric)))
    return std::nullopt;

  Reproduction one{row, metric, dataset, method};
  const bool complete = study.outcomes[dataset][method].complete();
  const auto set_beside = [&](double mean, double sd) {
    one.gap = mean - row.mean;
    one.within = std::abs(one.gap) <= row.sd.value_or(sd) + 1e-9;
  };
  if (!metric) {
    one.fact = study.find_fact(dataset, row.method, row.metric);
    if (one.fact == nullptr) return complete ? std::nullopt : std::optional(one);
    set_beside(stats::mean(one.fact->folds), stats::standard_deviation(one.fact->folds));
  } else if (complete) {
    one.estimate = &study.estimate(dataset, method, place_of(study.metrics, *metric));
    set_beside(one.estimate->mean, one.estimate->sd);
  }
  return one;
}

}  // namespace

Analysis::Analysis(Measurements measured) : Measurements(std::move(measured)) {
  comparisons = compare(*this);
  for (const core::Published& row : outline.published) {
    const std::optional<Reproduction> one = reproduce(*this, row);
    one ? reproductions.push_back(*one) : unmatched.push_back(row);
  }
}

Indices Analysis::methods_with_probabilities() const {
  return where(pool().methods, [&](std::size_t method) {
    return std::ranges::all_of(pool().datasets,
                               [&](auto one) { return outcomes[one][method].reliability.has_value(); });
  });
}

Reliability Analysis::mean_reliability(std::size_t method) const {
  const auto each = [&](const auto& part) {
    return mapped(pool().datasets, [&](std::size_t dataset) { return part(*outcomes[dataset][method].reliability); });
  };
  return {.overall = {stats::mean(each([](const Reliability& one) { return one.overall.predicted; })),
                      stats::mean(each([](const Reliability& one) { return one.overall.observed; }))},
          .line = {stats::median(each([](const Reliability& one) { return one.line.intercept; })),
                   stats::median(each([](const Reliability& one) { return one.line.slope; }))}};
}

}  // namespace skewbench::analysis
