#include "tuning/carry_over.hpp"

#include <doctest/doctest.h>

namespace skewbench::tuning {
namespace {

// The negatives score 1 to 1000, and the positives `lead` more. The inner models had 10% of false alarms at a recall of
// 30%, which is what a lead of 200 gives above 900.
double carried(double threshold, double lead) {
  std::vector<double> scores;
  std::vector<std::uint8_t> labels;
  for (int row = 1; row <= 1000; ++row) {
    scores.insert(scores.end(), {1.0 * row, row + lead});
    labels.insert(labels.end(), {0, 1});
  }
  return carry_over(threshold, {.tp = 300, .fp = 100, .tn = 900, .fn = 700}, {scores, labels}, true);
}

TEST_CASE("a threshold stays where the final model agrees with the inner ones, and else regains their false alarms") {
  CHECK(carried(890, 200) == 890);
  CHECK(carried(500, 200) == doctest::Approx(900));
  CHECK(carried(5000, 200) == doctest::Approx(900));
}

TEST_CASE("few false alarms lower a threshold only as far as the model does not know its rows by heart") {
  CHECK(carried(1000, 2000) == 1000);
  CHECK(carried(1000, 550) == doctest::Approx(950).epsilon(0.002));  // it misses half as many inside
}

}  // namespace
}  // namespace skewbench::tuning
