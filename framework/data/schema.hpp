// What a model remembers of its training file, so that other files are read in the same way.
#pragma once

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
  formats::Notation notation;
  std::string encoding;
  std::vector<std::string> missing;  // as given with --missing

  // These are empty unless they are needed.
  std::vector<Reading> readings{};  // of the features
  PositiveRule rule{};
};

Schema schema_of(const core::Dataset& dataset, const Origin& origin);

// One row is too little to guess a layout from, so the training file serves as the precedent.
formats::TableOpener open_like(const std::filesystem::path& path, const Schema& schema, formats::ReadOptions options);

struct Match {
  std::vector<std::optional<std::size_t>> features;  // the file's column for each; none where LIBSVM leaves it at 0
  std::optional<std::size_t> target;
};

// By name where the schema and the file both have names, and otherwise by position. Refuses a file that lacks a
// feature.
Match match_columns(formats::TableSource& table, const Schema& schema);

// How each numeric feature writes its numbers: as in training, unless its first rows can only be read with the other
// decimal mark.
std::vector<formats::NumberStyle> find_styles(const formats::TableOpener& open, const Schema& schema,
                                              const Match& match, core::Findings& findings);

}  // namespace skewbench::data
