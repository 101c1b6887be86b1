#include "core/random.hpp"
#include "jobs/evaluate.hpp"

namespace skewbench::jobs {
namespace {

// The one that the user named, or else those by which the audit joined rows.
std::vector<std::string> grouping_columns(const core::Dataset& dataset, const data::Origin& origin) {
  if (const std::string& given = origin.options.group; !given.empty())
    return {origin.header.columns[origin.header.column(given, dataset.name, "group")].name};
  for (const core::Finding& finding : dataset.findings)
    if (dataset.groups_found && finding.code == "dependent" && !finding.columns.empty()) return finding.columns;
  return {};
}

std::vector<double> encoded_means(const pipeline::Preparation& preparation, const core::Dataset& dataset,
                                  const core::Rows& rows, stats::Weights weights) {
  std::vector<double> means(preparation.width());
  std::vector<double> encoded(means.size());
  const double total = stats::total_weight(weights, rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    preparation.encode(dataset.row(rows[i]), encoded);
    for (std::size_t j = 0; j < means.size(); ++j) means[j] += stats::weight_of(weights, i) / total * encoded[j];
  }
  return means;
}

}  // namespace

std::vector<stats::Bins> bins_of_scores(const stats::ScoredRows& rows) {
  return analysis::mapped(analysis::up_to(core::score_width(rows.classes())), [&](std::size_t k) {
    return stats::make_bins(stats::class_column(k, rows.scores, rows.labels.size()), rows.weights, false);
  });
}

pipeline::Baseline measure_baseline(const study::Plan& plan, const pipeline::LiveModel& live,
                                    const stats::ScoredRows& inner) {
  // Samples of these sizes add about 0.002 and 0.005 to an index of drift. To score a row may cost much more than to
  // bin it.
  constexpr std::size_t most_binned = 5'000;
  constexpr std::size_t most_scored = 2'000;
  const core::Dataset& dataset = plan.datasets.front();
  const pipeline::Preparation& preparation = live.saved.preparation;
  core::Rows rows = plan.partition({0, 0}).train;
  core::Random(1).shuffle(rows);
  rows.resize(std::min(rows.size(), most_binned));

  pipeline::Baseline baseline;
  baseline.group = grouping_columns(dataset, plan.origins.front());
  std::vector<double> weights = study::weights_of(dataset, rows);
  for (std::size_t j = 0; j < dataset.columns.size(); ++j) {
    const std::vector<double> values = analysis::mapped(rows, [&](std::uint32_t row) { return dataset.row(row)[j]; });
    baseline.features.push_back(stats::make_bins(values, weights, dataset.columns[j].categorical()));
  }
  if (!preparation.raw) baseline.encoded_means = encoded_means(preparation, dataset, rows, weights);

  rows.resize(std::min(rows.size(), most_scored));
  weights = study::weights_of(dataset, rows);
  const core::Samples own = preparation.encode(dataset, rows);
  const std::vector<double> scores = live.score(own.x);
  baseline.own_scores = bins_of_scores({.scores = scores, .labels = own.y, .weights = weights});
  if (inner.labels.empty()) return baseline;

  baseline.inner_scores = bins_of_scores(inner);
  const std::vector<double> chances = live.saved.calibrator ? live.probabilities(inner.scores) : std::vector<double>();
  baseline.inner_auc = stats::measure_rows(stats::Metric::auc, {inner.scores, inner.labels, 0, chances, inner.weights});
  return baseline;
}

}  // namespace skewbench::jobs
