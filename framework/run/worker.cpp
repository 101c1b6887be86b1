#include "run/worker.hpp"

#include "core/bytes.hpp"

namespace skewbench::run {
namespace {

// Enough to outweigh the cost of asking, and few enough that their scores take little memory.
std::size_t most_fits_in_task(const core::Dataset& dataset) {
  constexpr std::size_t most_scores = 1 << 26;
  return std::clamp<std::size_t>(most_scores / (dataset.rows() * core::score_width(dataset.class_count())), 1, 16);
}

}  // namespace

process::Supervisor Worker::supervise_walker(const study::Plan& plan) {
  // Only a forked process uses the walker, so each new one finds it empty.
  const auto serve = [walker = std::make_shared<Walker>(plan)](std::string_view request, process::Activity& activity) {
    return core::pack(walker->perform(core::unpack<Task>(request), activity));
  };
  return {serve, plan.study.limits};
}

void Worker::walk(Branch branch) {
  if (branch.alone) process_ = supervise_walker(plan_);
  branch_ = std::move(branch);
  new_to_branch_ = true;
}

bool Worker::choose_task(bool sparingly) {
  const auto claim_on = [&](const Leaf& leaf) { return branch_.split->live_claim(leaf, branch_.ground.bag); };
  std::span<const Leaf>& leaves = branch_.leaves;
  while (!leaves.empty() && claim_on(leaves.front()) == nullptr) leaves = leaves.subspan(1);
  if (leaves.empty()) return false;

  const Leaf& first = leaves.front();
  Task& task = task_.emplace(Task{branch_.split->number(), branch_.ground, {}});
  in_hand_.clear();
  const std::size_t most = sparingly ? 1 : most_fits_in_task(plan_.dataset({claim_on(first)->series, task.split}));
  for (const Leaf& leaf : leaves.first(std::min(leaves.size(), most))) {
    const Claim* claim = claim_on(leaf);
    if (claim == nullptr || claim->series != claim_on(first)->series || leaf.path != first.path) break;
    task.fits.push_back(*claim);
    in_hand_.push_back(&leaf);
  }

  const std::size_t sampled_steps = branch_.sampled != nullptr ? shared_steps(first, *branch_.sampled) : 0;
  if (std::exchange(new_to_branch_, false) && sampled_steps > 0) {
    task.samples = *branch_.samples;
    task.sampled_steps = sampled_steps;
  }
  // The rows are fetched before a fit begins, since that may take long.
  task.hand_over = sparingly && leaves.size() > 1 && shared_steps(first, leaves[1]) > sampled_steps;
  return true;
}

void Worker::start_task() {
  process_.ask(core::pack(*task_));
  task_->samples = {};
}

std::optional<Worker::Answer> Worker::check() {
  std::optional<process::Reply> reply = process_.check();
  if (!reply) return std::nullopt;
  Answer answer{branch_, std::exchange(in_hand_, {}), std::move(*reply)};
  try {
    if (answer.reply.status == core::Status::ok) answer.result = core::unpack<TaskResult>(answer.reply.text);
  } catch (const std::out_of_range&) {
    answer.reply = {core::Status::crash, "gave an answer that a method had written over"};
  }
  if (task_->hand_over && answer.reply.status == core::Status::ok) {
    branch_.sampled = answer.leaves.front();
    branch_.samples = std::make_shared<std::string>(std::move(answer.result.samples));
    answer.leaves.clear();
  }
  task_.reset();
  branch_.leaves = branch_.leaves.subspan(answer.leaves.size());
  return answer;
}

// The cut goes where the neighbours share fewest steps, and among such places nearest to the middle.
std::optional<Branch> Worker::give_away() {
  const std::span<const Leaf> leaves = branch_.leaves;
  const std::size_t begun = std::max<std::size_t>(in_hand_.size(), 1);
  if (leaves.size() <= begun) return std::nullopt;
  const std::size_t middle = (begun + leaves.size()) / 2;
  const auto loss = [&](std::size_t cut) {
    return std::pair(shared_steps(leaves[cut - 1], leaves[cut]), std::max(cut, middle) - std::min(cut, middle));
  };
  std::size_t best = begun;
  for (std::size_t cut = begun + 1; cut < leaves.size(); ++cut)
    if (loss(cut) < loss(best)) best = cut;

  const std::size_t sampled_steps = branch_.sampled != nullptr ? shared_steps(leaves[best], *branch_.sampled) : 0;
  if (sampled_steps < loss(best).first) return std::nullopt;  // until this worker has handed them over
  Branch gift = branch_;
  gift.leaves = leaves.subspan(best);
  branch_.leaves = leaves.first(best);
  return gift;
}

}  // namespace skewbench::run
