// KEEL's partition files: NAME-5-1tra.dat and NAME-5-1tst.dat to NAME-5-5tra.dat and NAME-5-5tst.dat.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "data/source.hpp"

namespace skewbench::data {

class Grid;

struct Partitions {
  std::filesystem::path folder;
  std::string name;    // "yeast5"
  std::string scheme;  // "5", or "5dobscv"
  std::size_t folds = 0;

  // `part` is "tra" or "tst", and folds count from 0.
  std::filesystem::path file(std::size_t fold, std::string_view part) const;

  // The test files in order, and then the training files.
  std::vector<std::filesystem::path> files() const;

  bool operator==(const Partitions&) const = default;
};

// The set that `path` belongs to, or that it holds if it is a folder. A file with none of the others beside it is in no
// set. Refuses a folder with several.
std::optional<Partitions> find_partitions(const std::filesystem::path& path, const Options& options);

// The rows of the test files, in order. Refuses a training file that is not the rest of the rows.
Grid read_partitions(const Partitions& partitions, const Options& options);

}  // namespace skewbench::data
