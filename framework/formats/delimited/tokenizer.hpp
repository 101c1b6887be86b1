// The grammar of delimited text: RFC 4180 with any separator, plus padding, comments and blank rows.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/input/text_file.hpp"
#include "formats/layout/raw_rows.hpp"

namespace skewbench::formats {

class Tokenizer : public RawRows {
 public:
  // A space as the separator stands for any run of blanks. The first `skipped` lines are passed over.
  Tokenizer(const TextFile& file, char separator, std::size_t skipped);

  // The next row that holds anything. False at the end.
  bool next(Row& row) override;

  std::size_t count_rows(std::size_t most) const override { return lines_.count_rest(most); }
  std::size_t last_line() const override { return lines_.number(); }
  std::vector<std::string> split_comment() override;

 private:
  bool is_comment(std::string_view line) const;
  std::string_view without_remark(std::string_view line) const;
  std::size_t field_end(std::string_view line) const;
  void split_plain(std::string_view line, Row& row) const;
  void split_quoted(std::string_view line, Row& row);
  void take_quoted(std::string_view& line, std::size_t first_line);

  Lines lines_;
  char separator_;
  std::string comment_;
  std::string unquoted_;           // the fields of a row with quotes, end to end
  std::vector<std::size_t> ends_;  // of each of those
};

}  // namespace skewbench::formats
