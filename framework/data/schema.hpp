// What a model remembers of its training file, so that other files are read in the same way.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "data/source.hpp"

namespace skewbench::data {

struct Schema {
  std::vector<core::Column> features;
  std::string target;
  std::string positive;
  std::string negative;
  bool against_rest = false;  // any other label is negative

  // For a file that is matched by position.
  bool named = true;    // false if the training file had no header row
  bool sparse = false;  // it was in LIBSVM's format
  std::uint64_t width = 0;
  std::uint64_t target_position = 0;
  std::vector<std::uint64_t> positions;  // of the features

  char separator = 0;
  Notation notation;
  std::string encoding;
  std::vector<std::string> missing;  // as given with --missing

  // The order is part of the model file's layout.
  void fields(auto& visit) {
    visit(features, target, positive, negative, against_rest, named, sparse, width, target_position, positions,
          separator, notation, encoding, missing);
  }
};

Schema schema_of(const core::Dataset& dataset, const Origin& origin);

}  // namespace skewbench::data
