// Random under-sampling: keeps every positive, and negatives drawn without replacement.
#include <algorithm>
#include <skewbench/sdk.hpp>

namespace sb = skewbench;

struct RandomUnder {
  static constexpr sb::About about{
      .name = "random-under",
      .summary = "Drops negatives at random",
      .citation =
          "Batista, G. E. A. P. A., Prati, R. C. and Monard, M. C. (2004), A study of the behavior of several methods "
          "for balancing machine learning training data, SIGKDD Explorations 6(1), 20-29, doi:10.1145/1007730.1007735"};

  sb::Rate rate;

  void declare(sb::Parameters& p) {
    p.add("rate", rate,
          "The ratio of positives to negatives to reach; 300% means the ratio that adding 300% would give");
  }

  sb::Data resample(const sb::DataView& train, sb::Random& random) const {
    const sb::Indices negatives = train.negative_rows();
    sb::Indices kept = train.positive_rows();
    for (const sb::Index drawn : random.choose(rate.negatives_to_keep(train), train.negative_count()))
      kept.push_back(negatives[drawn]);
    std::ranges::sort(kept);
    return train.only(std::move(kept));
  }
};

SKEWBENCH_SAMPLER(RandomUnder)
