// The cells of one outer split on their way together: first the trees of its inner splits, then its own.
#pragma once

#include <deque>
#include <memory>

#include "run/open_cell.hpp"
#include "run/progress.hpp"

namespace skewbench::run {

class OpenSplit;

// Neighbouring leaves of a tree, for one worker to walk in their order.
struct Branch {
  std::shared_ptr<OpenSplit> split;  // which holds the leaves
  Ground ground;
  std::span<const Leaf> leaves;
  bool alone = false;  // it is one cell's, for a new process, and so that cell is to blame if it fails

  // The rows that the samplers of one leaf gave, for workers that take over a part of the branch.
  const Leaf* sampled = nullptr;
  std::shared_ptr<const std::string> samples{};
};

using Finished = std::function<void(study::CellId, FinishedCell)>;

class OpenSplit : public std::enable_shared_from_this<OpenSplit> {
 public:
  OpenSplit(const study::Plan& plan, const Cells& cells, Progress& progress, const Finished& finished);

  std::uint32_t number() const { return number_; }

  // The branches to walk next; none while some fit is awaited.
  std::vector<Branch> advance();

  // The leaf's first claim on this bag by a cell that has not failed, or null.
  const Claim* live_claim(const Leaf& leaf, std::uint32_t bag) const;

  // Takes a fit for each of the leaves.
  void take(Ground ground, const std::vector<const Leaf*>& leaves, const TaskResult& result);

  // Fails the cell that is to blame. Where that is in doubt, returns each cell's leaves to be walked apart.
  std::vector<Branch> fail(const Branch& branch, const std::vector<const Leaf*>& leaves, const process::Reply& reply);

 private:
  bool is_live(const Claim& claim, std::uint32_t bag) const;
  void plant(std::vector<Leaf> leaves, std::uint32_t inner_splits, std::vector<Branch>& branches);
  void close_if_finished(std::uint32_t series);

  const study::Plan& plan_;
  Progress& progress_;
  const Finished& finished_;
  std::uint32_t number_;                     // among its data set's splits
  std::uint32_t inner_splits_ = 0;           // that are still to be planted
  std::map<std::uint32_t, OpenCell> cells_;  // by series, until they finish
  std::deque<std::vector<Leaf>> leaves_;
};

}  // namespace skewbench::run
