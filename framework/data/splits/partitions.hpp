// KEEL's partition files: NAME-5-1tra.dat and NAME-5-1tst.dat to NAME-5-5tra.dat and NAME-5-5tst.dat.
#pragma once

#include "data/grid.hpp"

namespace skewbench::data {

struct Partitions {
  std::string name;                          // "yeast5"
  std::vector<std::filesystem::path> files;  // the test files in order, and then the training files

  bool operator==(const Partitions&) const = default;
};

// The set that `path` belongs to, or that it holds if it is a folder. A file with none of the others beside it is in no
// set. Refuses a folder with several.
std::optional<Partitions> find_partitions(const std::filesystem::path& path, const Options& options);

// The rows of the test files, in order. Refuses a training file that is not the rest of the rows.
Grid read_partitions(const Partitions& partitions, Loaded& loaded);

}  // namespace skewbench::data
