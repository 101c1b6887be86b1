// Static-SMOTE (Fernández-Navarro, Hervás-Martínez and Gutiérrez 2011). In each of K steps, for K classes, the class
// that is then the smallest gains one SMOTE row for each of its original rows. The result need not be balanced.
// The package multi-imbalance doubles the class's present size instead.
#pragma once

#include <skewbench/toolkit/interpolation.hpp>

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

  Matrix new_rows(const DataView& train, Index label, Index count, Random& random) const {
    const Matrix members = train.x()(train.class_rows(label), Eigen::indexing::all);
    const Index used = std::min<Index>(k, members.rows() - 1);
    if (used == 0) {
      train.notice("a class has only one row, so its new rows are copies of it.");
      return members.replicate(count, 1);
    }
    if (used < k) train.notice("a class has too few rows for k=" + std::to_string(k) + ", so k was lowered for it.");
    const toolkit::Neighbours near = toolkit::nearest_others(members, used);
    const auto partner_of = [&](Index seed) { return near(seed, random.index(used)); };
    return toolkit::interpolate(members, count, Vector::Ones(members.rows()), random, partner_of);
  }

  Data resample(const DataView& train, Random& random) const {
    const std::vector<Index> original = train.class_sizes();
    std::vector<Index> sizes = original;
    for (std::size_t step = 0; step < sizes.size(); ++step) {
      const Index smallest = std::ranges::min_element(sizes) - sizes.begin();
      sizes[smallest] += original[smallest];
    }
    Data result = train.unchanged();
    for (Index label = 0; label < std::ssize(sizes); ++label)
      if (const Index count = sizes[label] - original[label]; count > 0)
        result.add(new_rows(train, label, count, random), label);
    return result;
  }
};

}  // namespace skewbench::multiclass
