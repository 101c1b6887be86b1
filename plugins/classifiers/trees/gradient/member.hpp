// One run of boosting, on the rows that one part gives it.
#pragma once

#include <cstdint>
#include <vector>

#include "grower.hpp"

namespace skewbench::trees::gradient {

// How much of the table one tree sees.
struct Sampling {
  double rows = 1;     // at most this share, drawn by the size of their first derivatives (Ibragimov and Gusev 2019)
  double columns = 1;  // this share
  std::size_t cuts = most_bins;  // of a number
};

class Member {
 public:
  Member(const Examples& examples, const Part& part, Binned binned, const Sampling& sampling, std::uint64_t seed);

  void add_tree(const Growth& growth, double eta);

  // The weighted log loss of the rows that judge it.
  double loss() const;

  // The first is one leaf with the base rate.
  std::vector<BinTree> trees;

 private:
  struct Judge {
    std::uint32_t row;
    float weight;
  };

  Binned binned_;
  std::vector<const std::uint8_t*> bins_of_feature_;
  Sampling sampling_;
  Draws draws_;
  std::size_t rows_;
  std::size_t learners_ = 0;
  std::vector<float> weights_;  // below 0 for a negative, as a judge's is; 0 for a row that does not learn
  std::vector<float> odds_;
  std::vector<Judge> judges_;

  Drawn drawn_;
  Derivatives derivatives_;
  Sheet sheet_;
  Grower grower_;
};

}  // namespace skewbench::trees::gradient
