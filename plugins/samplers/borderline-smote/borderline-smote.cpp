// Borderline-SMOTE1 (Han, Wang and Mao 2005). A positive with m′ negatives among its m nearest rows is in danger when
// m/2 ≤ m′ < m; with m′ = m it is noise. Only those in danger seed rows, towards any of their k nearest positives.
// Where none is in danger, all positives seed rows.
#include <skewbench/toolkit/interpolation.hpp>

namespace sb = skewbench;

struct BorderlineSmote {
  static constexpr sb::About about{
      .name = "borderline-smote",
      .summary = "SMOTE from the positives on the border alone",
      .citation =
          "Han, H., Wang, W.-Y. and Mao, B.-H. (2005), Borderline-SMOTE: a new over-sampling method in imbalanced data "
          "sets learning, in ICIC, 878-887, doi:10.1007/11538059_91",
      .uses_threads = true};

  sb::Rate rate;
  int k = 5;
  int m = 10;

  void declare(sb::Parameters& p) {
    p.add("rate", rate, "How many rows to add");
    p.add("k", k, "Nearest positives to choose a partner from").at_least(1);
    p.add("m", m, "Nearest rows that decide whether a positive is on the border").at_least(2);
  }

  sb::Data resample(const sb::DataView& train, sb::Random& random) const {
    const sb::Index count = rate.rows_to_add(train);
    if (count == 0) return train.unchanged();
    const auto in_danger = [](double share) { return share >= 0.5 && share < 1 ? 1.0 : 0.0; };
    sb::Vector weights = sb::toolkit::negative_shares(train, m).unaryExpr(in_danger);
    train.fact("borderline", weights.sum());
    if (weights.sum() == 0) {
      train.notice("no positive is on the border, so plain SMOTE was used.");
      weights.setOnes();
    }
    return sb::toolkit::smote(train, count, weights, k, random);
  }
};

SKEWBENCH_SAMPLER(BorderlineSmote)
