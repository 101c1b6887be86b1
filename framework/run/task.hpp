// The unit of work: some settings of one cell, fitted and scored on one inner or outer split.
#pragma once

#include <optional>

#include "pipeline/pipeline.hpp"
#include "study/plan.hpp"

namespace skewbench::run {

struct Task {
  study::CellId cell;
  std::optional<std::uint32_t> inner;  // none for the outer split
  std::vector<std::uint32_t> settings;
  std::vector<std::uint32_t> bags{};  // if given, only these of the one setting's, on the outer split

  void fields(auto& visit) { visit(cell, inner, settings, bags); }
};

struct TaskResult {
  core::Labels labels;                          // of the rows that were scored
  std::vector<pipeline::Fitted> fits;           // one for each setting, or for each of the task's bags
  std::vector<tuning::Validation> validations;  // on an inner split, in place of the fits' scores
  pipeline::Preparation preparation;            // where the plan is to deploy the model

  void fields(auto& visit) { visit(labels, fits, validations, preparation); }
};

// Computes a task in this process, and throws what a method does.
TaskResult perform(const study::Plan& plan, const Task& task, process::Activity& activity);

// Tells the supervisor of a call, or of its end. `more` goes on from "(in fit".
void announce(process::Activity& activity, std::optional<pipeline::Stage> stage, std::string_view more = "");

}  // namespace skewbench::run
