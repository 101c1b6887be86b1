#include "pipeline/stage.hpp"

#include <array>

namespace skewbench::pipeline {

std::string_view name(Stage stage) {
  constexpr std::array<std::string_view, 5> names{"resample", "fit", "score", "save", "start-up"};
  return names.at(static_cast<std::size_t>(stage));
}

double Caller::time(Stage stage, const std::function<void()>& call) const {
  watch(stage);
  const auto began = process::Clock::now();
  call();
  const process::Seconds elapsed = process::Clock::now() - began;
  watch(std::nullopt);
  return elapsed.count();
}

host::Method Caller::start(const host::Use& use) const {
  watch(Stage::start);
  const host::Method method = code.start(use);
  watch(std::nullopt);
  return method;
}

void Account::record(const std::string& method, const host::Remarks& remarks, bool of_sampler) {
  const std::string prefix = method + ": ";
  for (const std::string& notice : remarks.notices)
    notices.push_back(notice.starts_with(method) ? notice : prefix + notice);
  for (const auto& [name, value] : remarks.facts) facts.push_back({of_sampler, name, value});
}

}  // namespace skewbench::pipeline
