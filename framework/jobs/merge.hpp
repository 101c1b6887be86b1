// One study of several result folders.
#pragma once

#include <deque>

#include "store/shards.hpp"
#include "study/plan.hpp"

namespace skewbench::jobs {

// It has every data set and method of each folder, matched by name. The folders are only read.
class Merger {
 public:
  // Refuses folders whose results cannot stand in one table: see merge/agreement.hpp.
  Merger(const std::vector<std::filesystem::path>& folders, const study::Tell& tell);

  core::Outline& outline() { return layout_.outline; }

  // "smote+svm on glass": something that the other study has and this one lacks, if there is any.
  std::optional<std::string> lacks(const store::Store& other) const;

  // Commits.
  void write_to(store::Store& store) const;

 private:
  std::deque<store::ReadOnlyFolder> folders_;
  store::Layout layout_;
};

}  // namespace skewbench::jobs
