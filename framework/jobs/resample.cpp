#include "jobs/resample.hpp"

#include "core/bytes.hpp"
#include "core/install.hpp"
#include "report/resample_plot.hpp"
#include "run/task.hpp"

namespace skewbench::jobs {

study::Plan plan_resample(study::Study study, const study::Tell& tell) {
  const study::Entry& sampler = study.grid.samplers.front();
  if (sampler.settings.size() > 1)
    throw core::Refusal("{}: a list is for tuning, which needs a classifier. Give each parameter one value.",
                        sampler.place);
  if (!study.data.front().source.options.holdout.empty())
    throw core::Refusal("--holdout: resample tests nothing, and writes every row. Give it the training rows alone.");
  return study::make_plan(std::move(study), study::Plan::Purpose::deploy, tell);
}

Resampled resample(const study::Plan& plan) {
  const core::Dataset& dataset = plan.datasets.front();
  const auto serve = [&](std::string_view /*request*/, process::Activity& activity) {
    pipeline::Pipeline pipeline(dataset, dataset.all_rows(), {},
                                {plan.study.scale, plan.code, plan.seeds({}).outer_fit()},
                                [&](auto stage) { run::announce(activity, stage); });
    const std::vector<pipeline::SamplerStep> steps = plan.pairing(0).recipe(0).samplers;
    const auto& [rows, all_sources, account, seconds] = pipeline.resample(steps).after(steps.size());
    core::Rows sources = all_sources;
    core::Rows added;
    for (std::uint32_t row = 0; row < sources.size(); ++row)
      if (sources[row] == pipeline::Resampled::new_row) added.push_back(row);
    std::erase(sources, pipeline::Resampled::new_row);
    return core::pack(pipeline.preparation(), sources, rows.select(added), account);
  };
  process::Supervisor supervisor(serve, plan.study.limits);
  supervisor.lend(core::usable_cores());
  supervisor.ask("");
  const process::Reply reply = supervisor.await();
  if (reply.status != core::Status::ok)
    throw std::runtime_error(fmt::format("No rows are written: {}: {}", core::name(reply.status), reply.reason()));
  Resampled result;
  core::Unpacker(reply.text)(result.preparation, result.sample.kept, result.sample.added, result.account);
  return result;
}

std::string plot_rows(const study::Plan& plan, const Resampled& resampled) {
  const core::Dataset& dataset = plan.datasets.front();
  return report::plot({dataset, plan.pairing(0).sampler.name, resampled.preparation.encode(dataset, dataset.all_rows()),
                       resampled.sample.kept, resampled.sample.added,
                       [&](std::span<const double> row) { return resampled.preparation.decode(row); }});
}

}  // namespace skewbench::jobs
