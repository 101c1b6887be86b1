// The effects of a model whose parts are lines and trees.
#pragma once

#include "pipeline/model_file.hpp"

namespace skewbench::effects {

// For each row, the base and its effects sum to the score.
struct Effects {
  std::vector<double> base;
  core::Matrix by_feature;
  std::vector<double> errors;  // a row's largest standard error; empty where effects are exact
};

class ExactEffects {
 public:
  // None for Gaussians, for trees without weights, for pairs of classes, and for bags that lack different classes.
  static std::optional<ExactEffects> of(const pipeline::LiveModel& live);

  // `scores` says for each row which of its scores to explain.
  Effects operator()(const core::Matrix& rows, const core::Labels& scores) const;

 private:
  // One fitted classifier of one bag.
  struct Member {
    host::Parts parts;
    core::Labels scores;           // the score that each of its sums gives
    std::vector<double> expected;  // each sum, where no column is known
    bool against_rest = false;     // its log-odds become the logarithm of a probability

    double score_of(double sum) const;
  };

  void add_member(host::Parts parts, core::Labels scores, bool against_rest);
  void add_effects(const Member& member, const core::Matrix& rows, const core::Labels& scores, Effects& effects) const;

  std::size_t bags_ = 0;
  std::size_t features_ = 0;
  std::vector<std::size_t> sources_;
  std::vector<double> mean_;  // of the encoded training rows
  std::vector<Member> members_;
};

}  // namespace skewbench::effects
