// Where a later table has the columns of a spec.
#pragma once

#include "data/spec.hpp"
#include "formats/names.hpp"
#include "formats/table_source.hpp"

namespace skewbench::data {

// One row is too little to guess a layout from, so the training file serves as the precedent.
formats::TableOpener open_like(const std::filesystem::path& path, const TableSpec& spec, formats::ReadOptions options);

struct Match {
  formats::Places features;  // none where LIBSVM leaves a feature at 0
  std::optional<std::size_t> label;
  bool by_position = false;
  std::optional<std::size_t> weights{};
};

// By name where the spec and the table both have names, and otherwise by position. Refuses a table that lacks a
// feature.
Match match_columns(formats::TableSource& table, const TableSpec& spec);

}  // namespace skewbench::data
