// One cell on its way: tasks for the inner splits, then for the test. What comes of it does not depend on the order in
// which results arrive, nor on how tasks were cut.
#pragma once

#include <map>
#include <set>

#include "run/task.hpp"

namespace skewbench::run {

struct FinishedCell {
  core::Cell cell;

  // The model, where the plan is to deploy it.
  pipeline::Preparation preparation{};
  std::vector<std::string> states{};
  stats::Confusion inner_counts{};  // of its threshold; all 0 where nothing was tuned
};

class OpenCell {
 public:
  OpenCell(const study::Plan& plan, study::CellId id);

  std::vector<Task> first_tasks();

  // Takes a worker's packed TaskResult, or its failure. Returns the tasks that this makes possible.
  std::vector<Task> take(const Task& task, const process::Reply& reply);

  std::size_t fits_left() const { return fits_left_; }

  // True after the last result, or the first failure.
  bool finished() const { return awaited_ == 0; }
  FinishedCell finish();

 private:
  std::vector<Task> test_tasks();
  void take_bags(const Task& task, std::vector<pipeline::Fitted> fits);
  void add_trial(std::uint32_t setting, pipeline::Fitted fitted);

  const study::Plan& plan_;
  study::CellId id_;
  std::vector<tuning::Contender> candidates_;  // in the order that shares most work
  tuning::Search search_;
  std::vector<tuning::Contender> finalists_;        // by setting
  std::size_t awaited_ = 0;                         // fits of the present stage
  std::size_t fits_left_;                           // of all stages
  std::map<std::uint32_t, pipeline::Fitted> bags_;  // those that have come, where several workers share them
  std::set<std::string> notices_;
  FinishedCell result_{{core::Status::ok, {}, {}, {}, 0}};
};

}  // namespace skewbench::run
