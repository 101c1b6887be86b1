// The flags that stand for a study's keys, and a request's flags in the other forms that a study takes.
#pragma once

#include "study/input/node.hpp"
#include "study/input/request.hpp"

namespace skewbench::study {

struct KeyFlag {
  std::string_view name;
  std::string_view key;    // "split.folds"
  std::string_view value;  // its placeholder in help
  std::string_view help;
  bool repeatable = false;
};

// Those on how to read the data come last.
const std::vector<KeyFlag>& key_flags();

// The data and flags as a study of their own.
Node as_study(const Request& request);

// The same for a shell, each word after a space.
std::string as_words(const Request& request);

}  // namespace skewbench::study
