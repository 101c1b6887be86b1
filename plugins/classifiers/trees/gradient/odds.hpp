// Each row's odds of one class against the rest, which is all that a tree learns from and changes.
//
// With more than two classes the scores' softmax gives the probabilities. Its loss has the same derivatives in one
// class's score as the logistic loss has in the logarithm of these odds, so the classes take turns.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace skewbench::trees::gradient {

class Odds {
 public:
  // Each row starts with the classes' shares of these weights.
  Odds(std::size_t rows, std::span<const double> class_weights);

  // The score with which a class starts.
  double base(std::size_t label) const;

  // The odds of a class, padded for the passes. They may be changed until put_back(). The classes come in order.
  float* take(std::size_t label);
  void put_back(std::size_t label);

  // That a row is not of this class.
  double against(std::size_t row, std::size_t label) const;

 private:
  bool has_two_classes() const { return bases_.size() == 2; }
  double rest(std::size_t row, std::size_t label) const;
  void normalize();

  std::size_t rows_;
  std::vector<double> bases_;
  std::vector<float> taken_;

  // Two classes need neither.
  std::vector<double> strengths_;  // class after class, in proportion to the exponential of each row's score
  std::vector<double> totals_;     // of each row
};

}  // namespace skewbench::trees::gradient
