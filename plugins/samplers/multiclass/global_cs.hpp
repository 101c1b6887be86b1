// Global-CS (Zhou and Liu 2006) gives a row of class c the weight n_max / n_c. As in the package multi-imbalance, the
// weight is made of copies: each class's rows are repeated in their order until it is as large as the largest.
#pragma once

#include <skewbench/sdk.hpp>

namespace skewbench::multiclass {

struct GlobalCs {
  static constexpr About about{
      .name = "global-cs",
      .summary = "Repeats each class's rows until all classes are equally large",
      .citation = "Zhou, Z.-H. and Liu, X.-Y. (2006), On multi-class cost-sensitive learning, in AAAI, 567-572",
      .multiclass = true};

  Data resample(const DataView& train, Random& /*random*/) const {
    const std::vector<Index> sizes = train.class_sizes();
    const Index largest = std::ranges::max(sizes);
    Data result = train.unchanged();
    for (Index label = 0; label < std::ssize(sizes); ++label) {
      const Indices members = train.class_rows(label);
      for (Index i = sizes[label]; i < largest; ++i) result.kept.push_back(members[i % sizes[label]]);
    }
    return result;
  }
};

}  // namespace skewbench::multiclass
