// What a worker is asked for at a time: the next few leaves of a split's tree.
#pragma once

#include "pipeline/pipeline.hpp"
#include "run/tree.hpp"

namespace skewbench::run {

// The rows that a tree is walked on.
struct Ground {
  std::optional<std::uint32_t> inner;  // none for the outer split
  std::uint32_t bag = 0;               // from 1; 0 for the rows as given

  void fields(auto& visit) { visit(inner, bag); }
};

struct Task {
  std::uint32_t split = 0;
  Ground ground;
  std::vector<Claim> fits;  // of one method, after the same sampler steps
  bool hand_over = false;   // stop after the samplers, and return their rows
  std::string samples{};    // as another worker handed them over, if one did
  std::size_t sampled_steps = 0;

  void fields(auto& visit) { visit(split, ground, fits, hand_over, samples, sampled_steps); }
};

struct TaskResult {
  tuning::Truth truth;               // of the rows that were scored
  std::vector<double> path_seconds;  // of the preparation and of each sampler step, whenever they were done
  std::vector<pipeline::Fitted> fits;
  pipeline::Preparation preparation;  // where the plan is to deploy the model
  std::string samples;                // handed over; empty if they are too large for that, or each part has its own

  void fields(auto& visit) { visit(truth, path_seconds, fits, preparation, samples); }
};

// A worker's side. It keeps the pipeline of its last task, and so goes on along a tree where that task stopped.
class Walker {
 public:
  explicit Walker(const study::Plan& plan) : plan_(plan) {}

  // Throws what a method does.
  TaskResult perform(const Task& task, process::Activity& activity);

 private:
  void enter_split(study::CellId cell, std::optional<std::uint32_t> inner, process::Activity& activity);

  const study::Plan& plan_;
  std::string place_;  // of the present fit: " while tuning, with C=10"
  std::tuple<std::uint32_t, std::uint32_t, std::optional<std::uint32_t>> split_;  // data set, split and inner split
  std::optional<study::Alteration> alteration_;
  tuning::Truth truth_;
  std::optional<pipeline::Pipeline> pipeline_;
};

// Tells the supervisor of a call, or of its end. `more` goes on from "(in fit".
void announce(process::Activity& activity, std::optional<pipeline::Stage> stage, std::string_view more = "");

}  // namespace skewbench::run
