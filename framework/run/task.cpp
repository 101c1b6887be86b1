#include "run/task.hpp"

#include "core/bytes.hpp"

namespace skewbench::run {

using pipeline::Stage;

namespace {

// Rows that are handed over are copied several times on their way. Beyond this size the other worker draws them again.
constexpr std::size_t most_values_handed_over = 1 << 24;

std::string pack_samples(pipeline::SamplerChain& chain, std::size_t steps) {
  std::vector<pipeline::Resampled> results;
  for (std::size_t step = 1, values = 0; step <= steps; ++step) {
    values += chain.after(step).rows.x.values.size();
    if (values > most_values_handed_over) return {};
    results.push_back(chain.after(step));
  }
  return core::pack(results);
}

// Their rows cannot tell settings apart, and would drag the offsets and calibrators after them.
void drop_unlearnt_classes(const core::Dataset& dataset, study::Partition& rows) {
  const auto sizes = core::class_sizes(study::labels_of(dataset, rows.train), dataset.class_count());
  const auto unlearnt = [&](std::uint32_t row) { return sizes[dataset.labels[row]] == 0; };
  if (!std::ranges::all_of(rows.test, unlearnt)) std::erase_if(rows.test, unlearnt);
}

}  // namespace

void announce(process::Activity& activity, std::optional<Stage> stage, std::string_view more) {
  using enum process::Activity::Phase;
  host::allow_threads(activity.cores);
  // A call that fails is not followed by this, and so keeps the blame.
  if (!stage) return activity.beat(between_calls, {" (between calls", more, ")"});
  activity.beat(stage == Stage::start ? starting : calling, {" (in ", name(*stage), more, ")"});
}

void Walker::enter_split(study::CellId cell, std::optional<std::uint32_t> inner, process::Activity& activity) {
  const std::tuple split(plan_.series(cell).dataset, cell.split, inner);
  if (pipeline_ && split == split_) return;
  pipeline_.reset();
  alteration_.reset();
  split_ = split;

  const core::Dataset& dataset = plan_.dataset(cell);
  const study::Seeds seeds = plan_.seeds(cell);
  study::Partition rows = plan_.partition(cell);
  alteration_.emplace(dataset, plan_.study.data[plan_.series(cell).dataset].condition, seeds, rows);
  // A draw's tuning fit trains on the same rows as its final fit, and with the same seed it is the same model.
  const std::uint64_t seed = inner && rows.tune.empty() ? seeds.inner_fit(*inner) : seeds.outer_fit();
  if (inner) rows = study::inner_split(dataset, rows, plan_.count_inner(cell), *inner, seeds);
  if (inner) drop_unlearnt_classes(dataset, rows);
  truth_ = {study::labels_of(dataset, rows.test), study::weights_of(dataset, rows.test)};
  pipeline_.emplace(dataset, std::move(rows.train), std::move(rows.test),
                    pipeline::Setup{plan_.study.scale, plan_.code, seed},
                    [this, &activity](std::optional<Stage> stage) { announce(activity, stage, place_); });
}

TaskResult Walker::perform(const Task& task, process::Activity& activity) {
  const auto [inner, bag] = task.ground;
  const study::CellId cell{task.fits.front().series, task.split};
  const study::Pairing pairing = plan_.pairing(cell.series);
  std::vector<pipeline::Recipe> recipes;
  recipes.reserve(task.fits.size());
  for (const Claim& fit : task.fits) recipes.push_back(pairing.recipe(fit.setting));
  const auto turn_to = [&](std::size_t fit) {
    const std::string tuned = core::describe_tuned(plan_.series(cell).parameters, task.fits[fit].setting);
    place_ = fmt::format("{}{}{}", inner ? " while tuning" : "", tuned.empty() ? "" : ", with ", tuned);
    announce(activity, std::nullopt, place_);
  };

  turn_to(0);
  const std::vector<pipeline::SamplerStep>& steps = recipes.front().samplers;
  enter_split(cell, inner, activity);
  pipeline_->serve(cell.series);
  if (!task.samples.empty()) {
    auto results = core::unpack<std::vector<pipeline::Resampled>>(task.samples);
    results.resize(task.sampled_steps);
    pipeline_->adopt(steps, bag, std::move(results));
  }

  TaskResult result;
  if (task.hand_over) {
    if (!recipes.front().decomposes(plan_.dataset(cell).class_count()))
      result.samples = pack_samples(pipeline_->resample(steps, bag), steps.size());
    return result;
  }
  const bool keep = plan_.purpose == study::Plan::Purpose::deploy && !inner;
  result.fits = pipeline_->run_bag(recipes, bag, keep ? Stage::save : Stage::score, turn_to);
  result.truth = truth_;
  result.path_seconds = pipeline_->path_seconds();
  if (keep) result.preparation = pipeline_->preparation();
  return result;
}

}  // namespace skewbench::run
