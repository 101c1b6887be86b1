#include "run/open_cell.hpp"

#include <algorithm>

#include "core/bytes.hpp"

namespace skewbench::run {

using tuning::Contender;

OpenCell::OpenCell(const study::Plan& plan, study::CellId id)
    : plan_(plan),
      id_(id),
      candidates_(plan.pairing(id.series).candidates(plan.study.tuning, plan.study.seed)),
      search_(plan.goal(id), candidates_, plan.count_inner(id)),
      fits_left_(plan.count_fits(id)) {}

std::vector<Task> OpenCell::first_tasks() {
  std::vector<std::uint32_t> settings(candidates_.size());
  std::ranges::transform(candidates_, settings.begin(), &Contender::setting);
  std::vector<Task> tasks;
  for (std::uint32_t inner = 0; inner < plan_.count_inner(id_); ++inner) tasks.push_back({id_, inner, settings});
  awaited_ = tasks.size() * settings.size();
  return tasks.empty() ? test_tasks() : tasks;
}

std::vector<Task> OpenCell::test_tasks() {
  finalists_ = search_.finalists();
  Task task{id_, std::nullopt, {}};
  for (const Contender& candidate : candidates_)
    if (std::ranges::binary_search(finalists_, candidate.setting, {}, &Contender::setting))
      task.settings.push_back(candidate.setting);
  awaited_ = task.settings.size();
  return {task};
}

std::vector<Task> OpenCell::take(const Task& task, const process::Reply& reply) {
  core::Cell& cell = result_.cell;
  cell.seconds += reply.seconds;
  const auto fail = [&](core::Status status, const std::string& reason) {
    cell = {status, reason, {}, {}, cell.seconds};
    awaited_ = 0;
    return std::vector<Task>();
  };
  if (reply.status != core::Status::ok) return fail(reply.status, reply.reason());
  TaskResult result;
  try {
    result = core::unpack<TaskResult>(reply.text);
  } catch (const std::out_of_range&) {
    return fail(core::Status::crash, "a method wrote over the worker's answer");
  }

  result_.preparation = std::move(result.preparation);
  if (!task.bags.empty()) {
    take_bags(task, std::move(result.fits));
    return {};
  }
  for (std::size_t i = 0; i < task.settings.size(); ++i) {
    if (task.inner) {
      notices_.insert(result.fits.at(i).account.notices.begin(), result.fits.at(i).account.notices.end());
      search_.add(task.settings[i], *task.inner, std::move(result.validations.at(i)), result.labels);
      --awaited_;
      --fits_left_;
    } else {
      add_trial(task.settings[i], std::move(result.fits.at(i)));
    }
  }
  return awaited_ == 0 && task.inner ? test_tasks() : std::vector<Task>();
}

// They are added in their own order, so the mean has the bits that one worker would give it.
void OpenCell::take_bags(const Task& task, std::vector<pipeline::Fitted> fits) {
  for (std::size_t i = 0; i < task.bags.size(); ++i) bags_[task.bags[i]] = std::move(fits.at(i));
  const std::uint32_t all = plan_.pairing(id_.series).recipe(task.settings.front()).bags;
  if (bags_.size() < all) return;
  pipeline::Fitted mean;
  for (auto& [number, bag] : std::exchange(bags_, {})) pipeline::add_bag(mean, std::move(bag), all);
  add_trial(task.settings.front(), std::move(mean));
}

void OpenCell::add_trial(std::uint32_t setting, pipeline::Fitted fitted) {
  notices_.insert(fitted.account.notices.begin(), fitted.account.notices.end());
  const Contender& finalist = *std::ranges::lower_bound(finalists_, setting, {}, &Contender::setting);
  const bool own = plan_.pairing(id_.series).candidate(setting).leaves_it();
  result_.cell.trials.push_back({setting, core::choices(plan_.series(id_).parameters, setting),
                                 own ? fitted.own_threshold : finalist.threshold.value(), std::move(fitted.scores),
                                 std::move(fitted.account.facts), fitted.account.cost, finalist.calibrator});
  result_.states = std::move(fitted.states);
  result_.inner_counts = finalist.inner_counts;
  --awaited_;
  --fits_left_;
}

FinishedCell OpenCell::finish() {
  std::ranges::sort(result_.cell.trials, {}, &core::Trial::setting);
  result_.cell.notices.assign(notices_.begin(), notices_.end());
  return std::move(result_);
}

}  // namespace skewbench::run
