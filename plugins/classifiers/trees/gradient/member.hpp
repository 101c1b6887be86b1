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

  // Where all rows are to be seen, but most have a first derivative far below this, each of those is rounded up to it
  // or down to 0, so that their sums stay right on average. A tree then skips the rows that it has nothing to learn
  // from.
  double grain = 0;
};

// What all members need of the rows' weights.
struct Weights {
  explicit Weights(const Examples& examples);

  std::vector<float> of_row;     // padded for the passes
  std::vector<double> of_class;  // the sums
  std::vector<double> of_real;   // the same, without the added rows
};

// The memory in which a tree grows. Members that take turns share it.
struct Workspace {
  Drawn drawn;
  std::vector<std::uint32_t> all_rows;
  Derivatives derivatives;
  Sheet sheet;
  const Binned* on_sheet = nullptr;  // if the sheet has all its rows
  Grower grower;
};

class Member {
 public:
  // It keeps a reference to the first three. Without sampling, all rows must learn.
  Member(const Examples& examples, const Weights& weights, const Part& part, std::vector<Binned> binned,
         const Sampling& sampling, std::uint64_t seed);

  // A tree for each scored class.
  void add_round(const Growth& growth, double eta, Workspace& work);

  // The weighted log loss of the rows that judge it.
  double loss() const;

  // Round after round. In the first, each is one leaf with the base rate.
  std::vector<BinTree> trees;

 private:
  struct Judge {
    std::uint32_t row;
    float weight;
  };

  bool draw(const Targets& all, std::size_t label, Drawn& drawn);
  void derive(float* odds, std::size_t label, const Binned& binned, Workspace& work);
  void apply(const BinTree& tree, const Binned& binned, float* odds) const;

  const Examples& examples_;
  const Weights& weights_;
  const Part& part_;
  std::vector<Binned> binned_;
  Sampling sampling_;
  Draws draws_;
  std::size_t learners_ = 0;
  Odds odds_;
  std::vector<double> sums_of_firsts_;  // of each class, without signs, as the last round found them
  std::vector<Judge> judges_;
};

}  // namespace skewbench::trees::gradient
