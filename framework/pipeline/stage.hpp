// The calls that a pipeline makes of a method, and its account of them.
#pragma once

#include <functional>

#include "core/cell.hpp"
#include "host/code.hpp"

namespace skewbench::pipeline {

// The first three also number the seeds.
enum class Stage : std::uint8_t { resample, fit, score, save, start };
std::string_view name(Stage stage);

// Told before each call of a method and, with nothing, after it.
using Watch = std::function<void(std::optional<Stage>)>;

// Makes each call under the watch.
struct Caller {
  const host::Code& code;
  Watch watch;

  // Returns the seconds that the call took.
  double time(Stage stage, const std::function<void()>& call) const;
  host::Method start(const host::Use& use) const;
};

// What the stages that led to a model did and said.
struct Account {
  core::FitCost cost;
  std::vector<core::Fact> facts;
  std::vector<std::string> notices;
  std::vector<std::string> skips;  // as core::Cell has them

  void record(const std::string& method, const host::Remarks& remarks, bool of_sampler);
  void fields(auto& visit) { visit(cost, facts, notices, skips); }
};

}  // namespace skewbench::pipeline
