// ADASYN (He, Bai, Garcia and Li 2008). A positive with Δ negatives among its k nearest rows seeds a share Δ/ΣΔ of the
// new rows, each towards one of its k nearest positives. The shares are rounded so that the total is exact. Where
// ΣΔ = 0 they are undefined, and are taken as equal.
#include <skewbench/toolkit/interpolation.hpp>

namespace sb = skewbench;

struct Adasyn {
  static constexpr sb::About about{
      .name = "adasyn",
      .summary = "SMOTE with more rows where negatives surround a positive",
      .citation =
          "He, H., Bai, Y., Garcia, E. A. and Li, S. (2008), ADASYN: adaptive synthetic sampling approach for "
          "imbalanced learning, in IJCNN, 1322-1328, doi:10.1109/IJCNN.2008.4633969",
      .uses_threads = true};

  sb::Rate rate;
  int k = 5;

  void declare(sb::Parameters& p) {
    p.add("rate", rate, "How many rows to add");
    p.add("k", k, "Neighbours that set a positive's share, and positives to choose a partner from").at_least(1);
  }

  sb::Data resample(const sb::DataView& train, sb::Random& random) const {
    const sb::Index count = rate.rows_to_add(train);
    if (count == 0) return train.unchanged();
    sb::Vector weights = sb::toolkit::negative_shares(train, k);
    if (weights.sum() == 0) {
      train.notice("no positive has a negative among its neighbours, so plain SMOTE was used.");
      weights.setOnes();
    }
    return sb::toolkit::smote(train, count, weights, k, random);
  }
};

SKEWBENCH_SAMPLER(Adasyn)
