// A file of any format as a header and a stream of rows of text, in bounded memory.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "data/header.hpp"
#include "data/source.hpp"
#include "data/text_file.hpp"

namespace skewbench::data {

struct Row {
  std::size_t line = 0;                  // where it starts, from 1
  std::vector<std::string_view> fields;  // UTF-8 without quotes or padding; valid until the next row is read
};

class RecordReader {
 public:
  virtual ~RecordReader() = default;

  // Gives one field for each column, or refuses the row. False at the end.
  virtual bool next(Row& row) = 0;

  Header header;
  std::vector<std::string> notices;  // complete after the last row
};

// Chooses the format by content. The file must outlive the reader.
std::unique_ptr<RecordReader> open_records(const TextFile& file, const Options& options);

// The formats behind open_records.
bool is_arff(const TextFile& file);  // KEEL's format is a dialect of it
bool is_libsvm(const TextFile& file);
std::unique_ptr<RecordReader> open_arff(const TextFile& file);
std::unique_ptr<RecordReader> open_libsvm(const TextFile& file);
std::unique_ptr<RecordReader> open_delimited(const TextFile& file, const Options& options);

[[noreturn]] void refuse_columns(const TextFile& file, std::size_t line);

}  // namespace skewbench::data
