// How a table is read. It is inferred once from the training file, saved with the model, and from then on only applied.
#pragma once

#include "core/dataset.hpp"
#include "formats/amount.hpp"

namespace skewbench::data {

struct FeatureSpec : core::Column {
  std::uint64_t position = 0;                // among the file's columns, from 0
  formats::NumberStyle style{};              // counts only for amounts; plain numbers have the layout's notation
  std::optional<std::uint32_t> gap_level{};  // the level of a category that a missing value has
};

struct LabelSpec {
  std::string name;
  std::uint64_t position = 0;
  std::string positive;
  std::string negative;
  bool against_rest = false;  // any other label is negative

  // What is positive, where that is more than the one class `positive`.
  std::vector<std::string> classes;
  std::vector<std::string> comparisons;  // such as ">0"
};

// What a few later rows are too little to guess from.
struct Layout {
  bool named = true;    // false if the training file had no header row
  bool sparse = false;  // it was in LIBSVM's format
  std::uint64_t width = 0;
  char separator = 0;
  formats::Notation notation;
  std::string encoding;
};

struct TableSpec {
  std::vector<FeatureSpec> features;
  LabelSpec label;
  Layout layout;
  std::vector<std::string> missing;  // as given with --missing
};

}  // namespace skewbench::data
