#include "run/task.hpp"

namespace skewbench::run {

using pipeline::Stage;

void announce(process::Activity& activity, std::optional<Stage> stage, std::string_view more) {
  using enum process::Activity::Phase;
  host::allow_threads(activity.cores);
  // A call that fails is not followed by this, and so keeps the blame.
  if (!stage) return activity.beat(between_calls, {" (between calls", more, ")"});
  activity.beat(stage == Stage::start ? starting : calling, {" (in ", name(*stage), more, ")"});
}

TaskResult perform(const study::Plan& plan, const Task& task, process::Activity& activity) {
  const core::Dataset& dataset = plan.dataset(task.cell);
  const study::Pairing pairing = plan.pairing(task.cell.series);
  const study::Seeds seeds = plan.seeds(task.cell);
  std::vector<pipeline::Recipe> recipes;
  std::vector<std::string> places;
  for (const std::uint32_t setting : task.settings) {
    recipes.push_back(pairing.recipe(setting));
    const std::string tuned = core::describe_tuned(plan.series(task.cell).parameters, setting);
    places.push_back(fmt::format("{}{}{}", task.inner ? " while tuning" : "", tuned.empty() ? "" : ", with ", tuned));
  }
  announce(activity, std::nullopt, places.front());

  // A draw's tuning fit trains on the same rows as its final fit, and with the same seed it is the same model.
  study::Partition rows = plan.partition(task.cell);
  const std::uint64_t seed = task.inner && rows.tune.empty() ? seeds.inner_fit(*task.inner) : seeds.outer_fit();
  if (task.inner) rows = study::inner_split(dataset, rows, plan.count_inner(task.cell), *task.inner, seeds);

  const pipeline::Pipeline pipeline(dataset, rows.train, plan.study.scale, plan.code, seed);
  core::Samples test = pipeline.preparation().encode(dataset, rows.test);
  const bool keep = plan.purpose == study::Plan::Purpose::deploy && !task.inner;
  const auto watch = [&](std::size_t recipe, std::optional<Stage> stage) { announce(activity, stage, places[recipe]); };
  const Stage last = keep ? Stage::save : Stage::score;
  TaskResult result{std::move(test.y), {}, {}, keep ? pipeline.preparation() : pipeline::Preparation()};
  if (task.bags.empty()) result.fits = pipeline.run(recipes, test.x, last, watch);
  for (const std::uint32_t bag : task.bags)
    result.fits.push_back(
        pipeline.run_bag(recipes.front(), bag, test.x, last, [&](std::optional<Stage> stage) { watch(0, stage); }));
  for (std::size_t i = 0; task.inner && i < recipes.size(); ++i) {
    tuning::Contender candidate = pairing.candidate(task.settings[i]);
    if (candidate.leaves_it()) candidate.threshold = result.fits[i].own_threshold;
    result.validations.push_back(
        tuning::validate(plan.goal(task.cell), candidate, std::move(result.fits[i].scores), result.labels));
  }
  return result;
}

}  // namespace skewbench::run
