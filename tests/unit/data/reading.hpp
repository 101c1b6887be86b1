// A table from text, for the tests of reading.
#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/source.hpp"
#include "support.hpp"

namespace skewbench::data {

using Flags = std::vector<std::pair<std::string, std::string>>;
using Texts = std::vector<std::string>;

inline core::Dataset read(std::string_view content, const Flags& flags = {}) {
  Options options;
  for (const auto& [key, value] : flags) set_option(options, key, value);
  const testing::Scratch scratch;
  return read_table(scratch.write("t.csv", content), options).dataset;
}

inline doctest::String refusal(std::string_view content, const Flags& flags = {}) {
  try {
    read(content, flags);
  } catch (const core::Refusal& error) {
    return error.what();
  }
  return "it was read";
}

inline doctest::String notices(const core::Dataset& dataset) {
  return core::join(core::texts(dataset.findings), "\n").c_str();
}

using Has = doctest::Contains;

// 40 rows of x and a class, a quarter of them "yes", after a first column that `cell` fills.
inline std::string with_column(const std::string& name, const std::function<std::string(int)>& cell) {
  std::string text = name + ",x,class\n";
  for (int row = 0; row < 40; ++row)
    text += fmt::format("{},{}.5,{}\n", cell(row), row * 7 % 41, row % 4 == 0 ? "yes" : "no");
  return text;
}

}  // namespace skewbench::data
