// The one error that users are meant to read.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string_view>
#include <utility>

namespace skewbench::core {

// A bad flag, study or file: exit status 2. Its message names the place, the cause and the way out.
class Refusal : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit Refusal(fmt::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...)) {}
};

// Runs `work`, and puts `place` before the message of any refusal from it.
template <class Work>
decltype(auto) at(std::string_view place, Work work) {
  try {
    return work();
  } catch (const Refusal& refusal) {
    throw Refusal("{}: {}", place, refusal.what());
  }
}

}  // namespace skewbench::core
