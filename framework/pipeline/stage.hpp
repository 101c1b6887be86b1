// The calls that a pipeline makes of a method, and its account of them.
#pragma once

#include <array>
#include <functional>

#include "core/cell.hpp"
#include "host/code.hpp"

namespace skewbench::pipeline {

// The first three also number the seeds.
enum class Stage : std::uint8_t { resample, fit, score, save, start };

inline std::string_view name(Stage stage) {
  constexpr std::array<std::string_view, 5> names{"resample", "fit", "score", "save", "start-up"};
  return names.at(static_cast<std::size_t>(stage));
}

// Told before each call of a method and, with nothing, after it.
using Watch = std::function<void(std::optional<Stage>)>;

// Makes each call under the watch.
struct Caller {
  const host::Code& code;
  Watch watch;

  // Returns the seconds that the call took.
  double time(Stage stage, const auto& call) const {
    watch(stage);
    const auto began = process::Clock::now();
    call();
    const process::Seconds elapsed = process::Clock::now() - began;
    watch(std::nullopt);
    return elapsed.count();
  }

  host::Method start(const host::Use& use) const {
    std::optional<host::Method> method;
    time(Stage::start, [&] { method = code.start(use); });
    return *method;
  }
};

template <class T>
void add_new(std::vector<T>& items, const std::vector<T>& more) {
  for (const T& item : more)
    if (std::ranges::count(items, item) == 0) items.push_back(item);
}

// What the stages that led to a model did and said.
struct Account {
  core::FitCost cost;
  std::vector<core::Fact> facts;
  std::vector<std::string> notices;
  std::vector<std::string> skips;  // as core::Cell has them
  std::vector<core::FileRead> reads;

  void record(const std::string& method, const host::Remarks& remarks, bool of_sampler) {
    const std::string prefix = method + ": ";
    for (const std::string& notice : remarks.notices)
      notices.push_back(notice.starts_with(method) ? notice : prefix + notice);
    reads.insert(reads.end(), remarks.reads.begin(), remarks.reads.end());
    for (const auto& [fact, value] : remarks.facts) facts.push_back({of_sampler, fact, value});
  }

  // The classifier's times in another part or bag, and whatever was said there that is new.
  void add_fit(const Account& other) {
    cost.fit_seconds += other.cost.fit_seconds;
    cost.score_seconds += other.cost.score_seconds;
    add_new(notices, other.notices);
    add_new(skips, other.skips);
    add_new(reads, other.reads);
  }

  void fields(auto& visit) { visit(cost, facts, notices, skips, reads); }
};

}  // namespace skewbench::pipeline
