// A part of the stored results, or all of them by other metrics or about another control.
#pragma once

#include "analysis/lists.hpp"
#include "store/results.hpp"

namespace skewbench::analysis {

class Selection : public store::Results {
 public:
  using Names = std::vector<std::string>;

  // Data sets and methods are patterns. What is not given stays as the study has it.
  struct Subset {
    Names datasets{};
    Names methods{};
    Names metrics{};
    std::optional<std::string> control{};
    std::optional<double> rope{};
    bool by_dataset = false;  // each data set counts as a source of its own
  };

  Selection(const store::Results& whole, const Subset& subset);

  const core::Outline& outline() const override { return outline_; }
  std::vector<core::Split> splits(std::size_t dataset) const override { return whole_.splits(datasets_[dataset]); }
  std::vector<core::Cell> cells(std::size_t dataset, std::size_t method) const override {
    return whole_.cells(datasets_[dataset], methods_[method]);
  }

 private:
  const store::Results& whole_;
  core::Outline outline_;
  Indices datasets_;
  Indices methods_;
};

}  // namespace skewbench::analysis
