#include <doctest/doctest.h>

#include "tuning/nested.hpp"

namespace skewbench::tuning {
namespace {

TEST_CASE("a class without inner rows is favoured as the rarest is, unless the model has not learnt it") {
  // Class 0 has the highest score in every row, but in those of the rare class 1 its lead is smaller.
  std::vector<double> scores;
  core::Labels labels;
  for (int row = 0; row < 100; ++row) {
    labels.push_back(row < 10 ? 1 : 0);
    scores.insert(scores.end(), {0, row < 10 ? -1.0 : -3.0, -9});
  }
  double threshold = 0;
  std::vector<double> offsets;
  tune_decision({}, {scores, labels}, threshold, offsets);
  CHECK(offsets.at(1) > offsets.at(0) + 1);
  CHECK(offsets.at(2) == offsets.at(1));
  CHECK(without_favouring({2}, offsets) == std::vector{offsets[0], offsets[1], offsets[0]});
}

}  // namespace
}  // namespace skewbench::tuning
