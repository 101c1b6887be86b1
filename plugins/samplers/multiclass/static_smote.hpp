// Static-SMOTE (Fernández-Navarro, Hervás-Martínez and Gutiérrez 2011). In each of K steps, for K classes, the class
// that is then the smallest gains one SMOTE row for each of its original rows. The result need not be balanced.
// The package multi-imbalance doubles the class's present size instead.
#pragma once

#include "shared/class_smote.hpp"

namespace skewbench::multiclass {

struct StaticSmote {
  static constexpr About about{.name = "static-smote",
                               .summary = "SMOTE on whichever class is smallest, once for each class",
                               .citation =
                                   "Fernández-Navarro, F., Hervás-Martínez, C. and Gutiérrez, P. A. (2011), A dynamic "
                                   "over-sampling procedure based on sensitivity for multi-class problems, Pattern "
                                   "Recognition 44(8), 1821-1833, doi:10.1016/j.patcog.2011.02.019",
                               .uses_threads = true,
                               .multiclass = true};

  int k = 5;

  void declare(Parameters& p) { p.add("k", k, "Nearest rows of the class to choose a partner from").at_least(1); }

  Data resample(const DataView& train, Random& random) const {
    const std::vector<Index> original = train.class_sizes();
    std::vector<Index> sizes = original;
    for (std::size_t step = 0; step < sizes.size(); ++step) {
      const Index smallest = std::ranges::min_element(sizes) - sizes.begin();
      sizes[smallest] += original[smallest];
    }
    Data result = train.unchanged();
    for (Index label = 0; label < std::ssize(sizes); ++label)
      result.add(shared::smote_of_class(train, label, sizes[label] - original[label], k, random), label);
    return result;
  }
};

}  // namespace skewbench::multiclass
