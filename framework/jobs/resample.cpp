#include "jobs/resample.hpp"

#include <cmath>

#include "core/bytes.hpp"
#include "core/install.hpp"
#include "run/task.hpp"

namespace skewbench::jobs {

namespace {

// Counts, codes and 0/1 flags.
void keep_whole_numbers(const core::Dataset& dataset, const core::Rows& train, core::Matrix& added) {
  std::vector<double> lowest(added.columns, HUGE_VAL);
  std::vector<double> highest(added.columns, -HUGE_VAL);
  std::vector<bool> whole(added.columns, true);
  for (const std::uint32_t row : train) {
    for (std::size_t k = 0; k < added.columns; ++k) {
      const double value = dataset.row(row)[k];
      if (std::isnan(value)) continue;
      lowest[k] = std::min(lowest[k], value);
      highest[k] = std::max(highest[k], value);
      if (value != std::trunc(value)) whole[k] = false;
    }
  }
  for (std::size_t i = 0; i < added.rows; ++i) {
    for (std::size_t k = 0; k < added.columns; ++k) {
      double& value = added.row(i)[k];
      if (!whole[k] || std::isnan(value) || lowest[k] > highest[k]) continue;
      value = std::clamp(std::rint(value), lowest[k], highest[k]) + 0.0;  // the sum turns -0 into 0
    }
  }
}

Resampled resample_here(const study::Plan& plan, std::uint32_t series, process::Activity& activity) {
  const core::Dataset& dataset = plan.datasets.front();
  const core::Rows train = plan.partition({0, 0}).train;
  pipeline::Pipeline pipeline(dataset, train, {}, {plan.study.scale, plan.code, plan.seeds({}).outer_fit()},
                              [&](auto stage) { run::announce(activity, stage); });
  Resampled result;
  result.account = pipeline.run(plan.pairing(series).recipe(0), pipeline::Stage::resample).account;
  result.added.classes = dataset.class_count();
  core::Matrix& added = result.added.x = core::Matrix(0, dataset.columns.size());
  pipeline.visit_source_rows([&](const pipeline::Pipeline::SourceRow& row) {
    if (!row.synthetic) return result.kept.push_back(row.parent);
    added.values.insert(added.values.end(), row.values.begin(), row.values.end());
    result.added.y.push_back(dataset.labels[row.parent]);
    if (!dataset.weights.empty()) result.weights.push_back(dataset.weights[row.parent]);
    ++added.rows;
  });
  return result;
}

}  // namespace

study::Plan plan_resample(study::Study study, const study::Tell& tell) {
  const study::Entry& sampler = study.grid.samplers.front();
  if (sampler.settings.size() > 1)
    throw core::Refusal("{}: a list is for tuning, which needs a classifier. Give each parameter one value.",
                        sampler.place);
  return study::make_plan(std::move(study), study::Plan::Purpose::deploy, tell);
}

Resampled sample_rows(const study::Plan& plan, std::uint32_t series) {
  const auto serve = [&](std::string_view /*request*/, process::Activity& activity) {
    return core::pack(resample_here(plan, series, activity));
  };
  process::Supervisor supervisor(serve, plan.study.limits);
  supervisor.lend(core::usable_cores());
  supervisor.ask("");
  const process::Reply reply = supervisor.await();
  if (reply.status != core::Status::ok)
    throw std::runtime_error(fmt::format("Nothing is written: {}: {}: {}", plan.pairing(series).sampler.name,
                                         core::name(reply.status), reply.reason()));
  return core::unpack<Resampled>(reply.text);
}

Resampled resample(const study::Plan& plan) {
  Resampled result = sample_rows(plan, 0);
  keep_whole_numbers(plan.datasets.front(), plan.partition({0, 0}).train, result.added.x);
  return result;
}

}  // namespace skewbench::jobs
