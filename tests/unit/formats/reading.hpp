// All that a reader gives for a file's content.
#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/table_source.hpp"
#include "support.hpp"

namespace skewbench::formats {

using Texts = std::vector<std::string>;
using Has = doctest::Contains;

struct WholeTable {
  Header header;
  std::vector<Record> rows{};
  doctest::String said{};

  Texts column(std::size_t j) const {
    Texts texts;
    for (const Record& row : rows) texts.push_back(row.fields.at(j));
    return texts;
  }
};

inline WholeTable read_whole(std::string_view content, const ReadOptions& options = {},
                             const Precedent& precedent = {}) {
  const testing::Scratch scratch;
  const auto source = open_table(scratch.write("t", content), options, precedent)();
  WholeTable table{source->header};
  const std::size_t promised = source->count_rows(SIZE_MAX);
  for (Row row; source->next(row);) table.rows.push_back(row.copy());
  CHECK(table.rows.size() <= promised);
  table.said = core::join(core::texts(source->findings), "\n").c_str();
  return table;
}

inline doctest::String refusal_of(std::string_view content) {
  try {
    read_whole(content);
  } catch (const core::Refusal& error) {
    return error.what();
  }
  return "it was read";
}

}  // namespace skewbench::formats
