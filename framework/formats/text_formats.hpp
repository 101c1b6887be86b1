// The formats that are lines of text.
#pragma once

#include "formats/input/text_file.hpp"
#include "formats/table_source.hpp"

namespace skewbench::formats {

bool is_arff(const TextFile& file);  // KEEL's format is a dialect of it
bool is_libsvm(const TextFile& file, const Precedent& precedent);
std::unique_ptr<TableSource> open_arff(const TextFile& file);
std::unique_ptr<TableSource> open_libsvm(const TextFile& file);
std::unique_ptr<TableSource> open_delimited(const TextFile& file, const ReadOptions& options,
                                            const Precedent& precedent);

}  // namespace skewbench::formats
