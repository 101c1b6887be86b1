// Among many classes some have only a few rows, and a method that raises an error on one should not lose the others.
#pragma once

#include <fmt/core.h>

#include "core/text.hpp"
#include "host/method.hpp"

namespace skewbench::pipeline {

// A method may want a dozen neighbours or ten folds within a class. With more rows an error has another cause.
inline constexpr std::size_t rows_of_small_class = 20;

inline bool may_be_for_few_rows(const host::MethodError& error, std::size_t rows) {
  return rows < rows_of_small_class && dynamic_cast<const host::OutOfMemory*>(&error) == nullptr;
}

// The first of the smallest classes that have rows.
inline std::uint8_t smallest_class(std::span<const std::size_t> sizes) {
  return std::ranges::min_element(sizes, {}, [](std::size_t size) { return size > 0 ? size : SIZE_MAX; }) -
         sizes.begin();
}

// "smote: skipped, since it raised: too few rows".
inline std::string describe_error(const std::string& method, std::string_view outcome, const std::exception& error) {
  std::string_view cause = core::trim(error.what());
  if (cause.starts_with(method + ": ")) cause.remove_prefix(method.size() + 2);
  return fmt::format("{}: {}, since it raised: {}", method, outcome, cause.substr(0, cause.find('\n')));
}

}  // namespace skewbench::pipeline
