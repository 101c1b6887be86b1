// The rows of delimited text or of a sheet as they come, and the table among them.
#pragma once

#include <algorithm>

#include "formats/table_source.hpp"

namespace skewbench::formats {

// Lines of one kind that were passed over.
struct Skipped {
  std::size_t count = 0;
  std::size_t first_line = 0;

  void add(std::size_t line, std::size_t lines = 1) {
    first_line = count == 0 ? line : std::min(first_line, line);
    count += lines;
  }
};

// Its header has no columns yet. A row may have any width, and may be a title or the names.
class RawRows : public TableSource {
 public:
  // Where the row last given ends.
  virtual std::size_t last_line() const = 0;

  // The fields of the comment directly above the row last given, which may be a header. Ends that row's life.
  virtual std::vector<std::string> split_comment() { return {}; }

  Skipped comments;
  Skipped empty_rows;  // of separators or quotes alone
  Skipped blank_lines;
};

// Gives the rows below so many lines.
using RawRowsOpener = std::function<std::unique_ptr<RawRows>(std::size_t skipped)>;

// The table below `skipped` lines, without its titles, units and footers. `header` is as in ReadOptions.
std::unique_ptr<TableSource> find_table(const RawRowsOpener& open, std::size_t skipped, std::string_view header,
                                        const Precedent& precedent);

// The length of the #, % or // that `text` starts with, or 0.
inline std::size_t comment_mark(std::string_view text) {
  if (text.starts_with("//")) return 2;
  return text.starts_with('#') || text.starts_with('%') ? 1 : 0;
}

}  // namespace skewbench::formats
