#include "jobs/explain.hpp"

#include <numeric>

#include "core/error.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "render/chart.hpp"
#include "stats/averages.hpp"
#include "stats/metrics.hpp"

namespace skewbench::jobs {
namespace {

void add_warnings(const pipeline::SavedModel& saved, Explanation& result) {
  core::Findings& findings = result.applied.findings;
  if (result.applied.rows == saved.rows && result.applied.positives == saved.positives)
    findings.push_back(
        {"explain",
         "These seem to be the training rows, where a column also counts for what the model has learnt by heart. Other "
         "rows show what holds."});
  const Importance& first = result.importances.front();
  if (result.auc > 0.98 && first.mean > 0.8 * (result.auc - 0.5))
    findings.push_back(
        {"explain",
         fmt::format("Column \"{}\" alone makes the model nearly perfect. Check that it is known before the label is.",
                     first.feature)});
}

}  // namespace

Explanation explain(const pipeline::LiveModel& live, data::SpecReader& reader, int shuffles, std::uint64_t seed) {
  Explanation result;
  core::Samples rows = read_labelled(live.saved, reader, result.applied, [](std::span<const double>) {});
  if (result.applied.positives == 0 || result.applied.positives == result.applied.rows)
    throw core::Refusal("{}: an AUC needs rows of both classes. Give a file that has both.", reader.name());
  const auto auc = [&] { return stats::measure(stats::Metric::auc, live.score(rows.x), rows.y, 0); };
  result.auc = auc();

  const std::vector<std::size_t> sources = live.saved.preparation.sources();
  for (std::size_t k = 0; k < live.saved.spec.features.size(); ++k) {
    std::vector<std::size_t> columns;  // a feature's columns move together
    for (std::size_t column = 0; column < sources.size(); ++column)
      if (sources[column] == k) columns.push_back(column);
    core::Matrix original(rows.x.rows, columns.size());
    for (std::size_t i = 0; i < original.rows; ++i)
      for (std::size_t j = 0; j < columns.size(); ++j) original.row(i)[j] = rows.x.row(i)[columns[j]];
    const auto arrange = [&](const core::Rows& order) {
      for (std::size_t i = 0; i < original.rows; ++i)
        for (std::size_t j = 0; j < columns.size(); ++j) rows.x.row(i)[columns[j]] = original.row(order[i])[j];
    };
    core::Rows order(original.rows);
    std::iota(order.begin(), order.end(), 0);
    core::Random random(core::derive_seed(seed, {k}));
    std::vector<double> falls(shuffles);
    for (double& fall : falls) {
      random.shuffle(order);
      arrange(order);
      fall = result.auc - auc();
    }
    std::iota(order.begin(), order.end(), 0);
    arrange(order);
    result.importances.push_back(
        {live.saved.spec.features[k].name, stats::mean(falls), stats::standard_deviation(falls)});
  }
  std::ranges::stable_sort(result.importances, std::greater(), &Importance::mean);
  add_warnings(live.saved, result);
  return result;
}

std::string plot(const Explanation& explanation) {
  constexpr std::size_t most = 30;
  std::vector<render::Interval> rows;
  for (const auto& [feature, mean, sd] : explanation.importances)
    if (rows.size() < most) rows.push_back({feature, mean, mean - sd, mean + sd});
  const std::size_t all = explanation.importances.size();
  return render::draw_intervals(
      all > most ? fmt::format("The {} leading columns of {}", most, all) : "What each column adds",
      fmt::format("fall in AUC from {:.3f} when shuffled, ± 1 sd", explanation.auc), rows, 0);
}

}  // namespace skewbench::jobs
