// CSV that a spreadsheet can open without running any of it, and that reads back as it was.
#pragma once

#include <fmt/core.h>

#include <algorithm>

#include "core/finding.hpp"
#include "core/text.hpp"
#include "formats/field.hpp"

namespace skewbench::formats {

class CsvWriter {
 public:
  // With `raw`, no field gets an apostrophe.
  explicit CsvWriter(bool raw) : raw_(raw) {}

  std::string field(std::string_view text) {
    if (raw_) return core::csv_quoted(text);
    if (first_formula_.empty() && core::is_formula(text)) first_formula_ = text;
    return core::csv_field(text);
  }

  // Valid until the next call.
  std::string_view line(const auto& texts) {
    line_.clear();
    for (const std::string_view text : texts) {
      if (is_plain(text))
        line_ += text;
      else
        line_ += field(text);
      line_ += ',';
    }
    line_.back() = '\n';
    return line_;
  }

  void report(core::Findings& findings) const {
    if (first_formula_.empty()) return;
    findings.push_back(
        {"formulas",
         fmt::format("Values such as {} are written after an apostrophe, so that a spreadsheet does not run them. "
                     "Skewbench removes it when it reads them; --raw leaves it off.",
                     shown(first_formula_))});
  }

 private:
  // Most cells are numbers, which need neither quotes nor an apostrophe.
  static bool is_plain(std::string_view text) {
    text.remove_prefix(text.starts_with('-') ? 1 : 0);
    return std::ranges::all_of(text, [](char letter) { return is_digit(letter) || letter == '.'; }) &&
           std::ranges::count(text, '.') < std::min<std::ptrdiff_t>(std::ssize(text), 2);
  }

  bool raw_;
  std::string line_;
  std::string first_formula_;
};

}  // namespace skewbench::formats
