// One run of boosting, on the rows that one part gives it.
#pragma once

#include <cstdint>
#include <vector>

#include "grower.hpp"
#include "odds.hpp"

namespace skewbench::trees::gradient {

// How much of the table one tree sees.
struct Sampling {
  double rows = 1;     // at most this share, drawn by the size of their first derivatives (Ibragimov and Gusev 2019)
  double columns = 1;  // this share
  std::size_t cuts = most_bins;  // of a number
};

class Member {
 public:
  Member(const Examples& examples, const Part& part, std::vector<Binned> binned, const Sampling& sampling,
         std::uint64_t seed);

  // A tree for each scored class.
  void add_round(const Growth& growth, double eta);

  // The weighted log loss of the rows that judge it.
  double loss() const;

  // Round after round. In the first, each is one leaf with the base rate.
  std::vector<BinTree> trees;

 private:
  struct Judge {
    std::uint32_t row;
    float weight;
  };

  void turn_to(std::size_t label);
  void derive(float* odds, std::size_t label);
  void add_tree(float* odds, const Binned& binned, const Growth& growth, double eta);

  const Rows& rows_;
  std::vector<Binned> binned_;
  Sampling sampling_;
  Draws draws_;
  std::size_t learners_ = 0;
  std::vector<float> weights_;  // above 0 only in the class whose tree is growing; 0 for a row that does not learn
  std::size_t turn_ = 0;        // that class
  Odds odds_;
  std::vector<double> sums_of_firsts_;  // of each class, without signs, as the last round found them
  std::vector<Judge> judges_;

  Drawn drawn_;
  Derivatives derivatives_;
  Sheet sheet_;
  const Binned* on_sheet_ = nullptr;
  Grower grower_;
};

}  // namespace skewbench::trees::gradient
