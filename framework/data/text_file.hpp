// From a file's bytes to lines of UTF-8.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/files.hpp"

namespace skewbench::data {

// An open file that can be read any number of times. What comes from a pipe, or in a wide or named encoding, is first
// copied to a temporary file. Refuses a spreadsheet, archive, web page or other file that holds no table as text.
class TextFile {
 public:
  explicit TextFile(const std::filesystem::path& path, const std::string& encoding = "");

  const std::string& name() const { return name_; }
  int descriptor() const { return file_.get(); }

 private:
  std::string name_;
  core::Descriptor file_;
};

// One pass over a file's lines, which end in LF, CR LF or CR. A line that is not UTF-8 is taken as Windows-1252.
class Lines {
 public:
  explicit Lines(const TextFile& file) : file_(file) {}

  // The line is valid until the next call. False at the end.
  bool next(std::string_view& line);

  // Of the line last given, from 1.
  std::size_t number() const { return number_; }

  // "file:line", to start a refusal.
  std::string place() const;

  bool met_windows_1252() const { return !recoded_.empty(); }

 private:
  bool refill();

  const TextFile& file_;
  std::string buffer_;
  std::string recoded_;
  std::size_t start_ = 0;   // of the unread part of the buffer
  std::size_t offset_ = 0;  // of the next block in the file
  std::size_t number_ = 0;
  bool after_cr_ = false;
  bool ascii_ = true;  // the whole buffer
};

}  // namespace skewbench::data
