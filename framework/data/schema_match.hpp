// Finding a schema's columns in a file. One row is too little to guess a layout from, so the schema guides the search.
#pragma once

#include <optional>

#include "data/records.hpp"
#include "data/schema.hpp"

namespace skewbench::data {

struct Match {
  std::unique_ptr<RecordReader> reader;
  std::vector<std::optional<std::size_t>> features;  // the file's column for each; none where LIBSVM leaves it at 0
  std::optional<std::size_t> target;
};

// By name where the schema and the file both have names, and otherwise by position. Refuses a file that lacks a
// feature.
Match match_columns(const TextFile& file, const Schema& schema, const Options& options);

}  // namespace skewbench::data
