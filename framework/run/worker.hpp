// A worker process as the host sees it, with the branch that it is walking.
#pragma once

#include <utility>

#include "run/open_split.hpp"

namespace skewbench::run {

class Worker {
 public:
  // The end of a task.
  struct Answer {
    Branch branch;
    std::vector<const Leaf*> leaves;  // none after a handover
    process::Reply reply;
    TaskResult result{};  // where the reply is no failure
  };

  explicit Worker(const study::Plan& plan) : plan_(plan), process_(supervise_walker(plan)) {}

  bool busy() const { return task_.has_value(); }
  std::size_t leaves_left() const { return branch_.leaves.size(); }
  int descriptor() const { return busy() ? process_.descriptor() : -1; }

  void walk(Branch branch);
  Branch leave_branch() { return std::exchange(branch_, {}); }

  // Sets the next task of its branch; false if there is none. With `sparingly` the task is as small as can be, so that
  // the rest of the branch is there for other workers to take.
  bool choose_task(bool sparingly);
  void start_task();
  void lend(std::size_t cores) { process_.lend(cores); }
  std::optional<Answer> check();

  // Gives away about half of what it has not begun, and with it any sampled rows that the halves share.
  std::optional<Branch> give_away();

 private:
  static process::Supervisor supervise_walker(const study::Plan& plan);

  const study::Plan& plan_;
  process::Supervisor process_;
  Branch branch_;  // the leaves that are not done
  std::optional<Task> task_;
  std::vector<const Leaf*> in_hand_;  // the task's, which are among the first of the branch
  bool new_to_branch_ = false;
};

}  // namespace skewbench::run
