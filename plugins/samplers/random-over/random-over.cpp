// Random over-sampling: adds copies of positives drawn with replacement.
#include <skewbench/sdk.hpp>

namespace sb = skewbench;

struct RandomOver {
  static constexpr sb::About about{
      .name = "random-over",
      .summary = "Copies positives at random",
      .citation =
          "Batista, G. E. A. P. A., Prati, R. C. and Monard, M. C. (2004), A study of the behavior of several methods "
          "for balancing machine learning training data, SIGKDD Explorations 6(1), 20-29, doi:10.1145/1007730.1007735"};

  sb::Rate rate;

  void declare(sb::Parameters& p) { p.add("rate", rate, "How many rows to add"); }

  sb::Data resample(const sb::DataView& train, sb::Random& random) const {
    const sb::Matrix positives = train.positives();
    sb::Matrix added(rate.rows_to_add(train), train.features());
    for (auto row : added.rowwise()) row = positives.row(random.index(positives.rows()));
    return train.with_positives(std::move(added));
  }
};

SKEWBENCH_SAMPLER(RandomOver)
