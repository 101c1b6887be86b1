// From a file's bytes to lines of UTF-8.
#pragma once

#include <string>
#include <string_view>

#include "formats/input/raw_file.hpp"

namespace skewbench::formats {

// An open file of UTF-8 that can be read any number of times. What comes from a pipe, or in another character set, is
// first copied to a temporary file. Refuses a web page or other file that holds no table as text.
class TextFile {
 public:
  explicit TextFile(const std::filesystem::path& path) : TextFile(RawFile(path), "") {}

  // Without an `encoding` it is found, as by find_character_set.
  TextFile(RawFile file, std::string encoding, std::span<const std::string> known = {});

  const std::string& name() const { return file_.name(); }

  std::string notice;  // names the character set, where that is a guess

 private:
  friend class Lines;
  RawFile file_;
};

// One pass over a file's lines, which end in LF, CR LF or CR.
class Lines {
 public:
  explicit Lines(TextFile file) : file_(std::move(file)) {}

  // The line is valid until the next call. False at the end.
  bool next(std::string_view& line);

  // The lines still to come, but for empty ones and those that start with one of `marks`. May stop past `most`.
  std::size_t count_rest(std::size_t most, std::string_view marks = {}) const;

  // Of the line last given, from 1.
  std::size_t number() const { return number_; }

  // "file:line", to start a refusal; by default of the line last given.
  std::string place(std::size_t line = 0) const;

  [[noreturn]] void refuse_columns() const;

 private:
  bool refill();

  TextFile file_;
  std::string buffer_;
  std::size_t start_ = 0;   // of the unread part of the buffer
  std::size_t offset_ = 0;  // of the next block in the file
  std::size_t number_ = 0;
  bool after_cr_ = false;
};

}  // namespace skewbench::formats
