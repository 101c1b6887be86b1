// One cell on its way: fits on the inner splits, then on the outer one. What comes of it does not depend on the order
// in which they arrive, nor on which other cells share them.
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
  std::vector<pipeline::Decomposition> decompositions{};
  stats::ConfusionMatrix inner_counts{};  // of its threshold or offsets; empty where nothing was tuned
  tuning::Pooled inner_rows{};
};

class OpenCell {
 public:
  OpenCell(const study::Plan& plan, study::CellId id);

  // The settings to fit on each inner split, if any; and once those are in, the ones to fit on the outer split.
  std::vector<Claim> begin_tuning();
  std::vector<Claim> begin_testing();

  // Takes the result's fit of this number, which was made for `leaf`.
  void take(const Claim& claim, Ground ground, const Leaf& leaf, const TaskResult& result, std::size_t number);
  void fail(const process::Reply& reply);

  std::size_t fits_left() const { return fits_left_; }
  bool awaits_fits() const { return awaited_ > 0; }
  bool finished() const { return fits_left_ == 0 || result_.cell.status != core::Status::ok; }
  FinishedCell finish();

 private:
  // The bags of one setting on one split are added in their own order, so that the mean always has the same bits.
  struct Bags {
    pipeline::Fitted mean;
    std::map<std::uint32_t, pipeline::Fitted> early;
  };

  Claim claim_for(const tuning::Contender& contender) const;
  std::optional<pipeline::Fitted> add_bag(const Claim& claim, Ground ground, const pipeline::Fitted& bag);
  void add_trial(std::uint32_t setting, pipeline::Fitted fitted);

  const study::Plan& plan_;
  study::CellId id_;
  study::Pairing pairing_;
  std::vector<tuning::Contender> contenders_;  // in the order that shares most work
  tuning::Search search_;
  std::vector<tuning::Contender> finalists_;  // by setting
  std::size_t awaited_ = 0;                   // fits that have been claimed
  std::size_t fits_left_;                     // of all

  using Inner = std::optional<std::uint32_t>;
  std::map<std::pair<Inner, std::uint32_t>, Bags> bags_;             // by setting
  std::set<std::tuple<Inner, std::uint32_t, std::uint32_t>> timed_;  // the bags' nodes whose time has been counted
  std::set<std::string> notices_;
  std::set<std::string> skips_;
  FinishedCell result_{{core::Status::ok, {}, {}, {}, 0}};
};

}  // namespace skewbench::run
