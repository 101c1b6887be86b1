// Whether a method ranks the positives, or any of more than two classes, higher than a random order would.
#include "analysis/measurements.hpp"
#include "stats/significance.hpp"

namespace skewbench::analysis {
namespace {

// The mean over the splits, and its variance where the features say nothing of the label.
stats::Lift mean_lift(const core::DatasetInfo& dataset, const std::vector<stats::Lift>& splits, double rows_tested) {
  const core::Protocol& protocol = dataset.protocol;
  const bool timed = protocol.kind == core::Protocol::Scheme::time_blocks;
  const std::vector<double> values = mapped(splits, &stats::Lift::value);
  double variance = stats::mean(mapped(splits, &stats::Lift::variance));
  // Rows that belong together are worth fewer independent ones, which only the spread over the splits shows.
  if (protocol.grouped || timed) variance = std::max(variance, std::pow(stats::standard_deviation(values), 2));

  // A repeat tests the same rows again. And where two folds each train on the other, a pattern that both have by chance
  // counts twice.
  const double share_tested = rows_tested / protocol.repeats / dataset.rows;
  const double reuse = 1 + (protocol.repeats - 1) * share_tested;
  const double mutual = splits.size() > 1 && !timed ? 2 : 1;
  return {stats::mean(values), variance / splits.size() * reuse * mutual};
}

}  // namespace

double chance_p(const core::DatasetInfo& dataset, const std::vector<const MeasuredTrial*>& kept) {
  double rows = 0;
  for (const MeasuredTrial* one : kept) rows += one->rows;
  std::vector<double> each;
  for (const std::size_t k : up_to(kept[0]->lifts.size())) {
    const std::vector<Lifts> splits = mapped(kept, [&](const MeasuredTrial* one) { return one->lifts[k]; });
    const stats::Lift overall = mean_lift(dataset, mapped(splits, &Lifts::overall), rows);
    const stats::Lift top = mean_lift(dataset, mapped(splits, &Lifts::top), rows);
    if (overall.variance == 0) continue;
    each.push_back(stats::normal_tail(overall.value, overall.variance));
    each.push_back(stats::gamma_tail(1 + top.value, top.variance));
  }
  return each.empty() ? 1 : stats::simes(each);
}

}  // namespace skewbench::analysis
