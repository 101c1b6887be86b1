// SMOTE (Chawla, Bowyer, Hall and Kegelmeyer 2002). A new row is x + u·(x′ − x), with x′ one of the k nearest other
// positives and one u ~ U(0, 1) for the whole row. At rate r each positive seeds ⌊r⌋ rows, and the seeds of the rest
// are drawn without replacement.
#include <skewbench/toolkit/interpolation.hpp>

namespace sb = skewbench;

struct Smote {
  static constexpr sb::About about{
      .name = "smote",
      .summary = "New positives on the lines between neighbouring ones",
      .citation =
          "Chawla, N. V., Bowyer, K. W., Hall, L. O. and Kegelmeyer, W. P. (2002), SMOTE: synthetic minority "
          "over-sampling technique, JAIR 16, 321-357, doi:10.1613/jair.953",
      .uses_threads = true};

  sb::Rate rate;
  int k = 5;

  void declare(sb::Parameters& p) {
    p.add("rate", rate, "How many rows to add");
    p.add("k", k, "Nearest positives to choose a partner from").at_least(1);
  }

  sb::Data resample(const sb::DataView& train, sb::Random& random) const {
    const sb::Index count = rate.rows_to_add(train);
    if (count == 0) return train.unchanged();
    return sb::toolkit::smote(train, count, sb::Vector::Ones(train.positive_count()), k, random);
  }
};

SKEWBENCH_SAMPLER(Smote)
