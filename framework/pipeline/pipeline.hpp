// The one path from a data set's rows to a method, for run, time, fit and resample alike.
#pragma once

#include "pipeline/sampler_chain.hpp"

namespace skewbench::pipeline {

// One recipe, trained and put to the test rows. With bags, the numbers are their means.
struct Fitted {
  std::vector<double> scores;
  double own_threshold = 0;         // above which the method itself calls these rows positive
  std::vector<std::string> states;  // the saved model of each bag
  Account account;                  // the times are those of all bags, and the rest is the first one's
  std::uint32_t bags = 0;           // added so far

  void add_bag(Fitted bag, std::uint32_t count);
  void fields(auto& visit) { visit(scores, own_threshold, states, account); }
};

struct Setup {
  core::Scale scale;
  const host::Code& code;
  std::uint64_t seed;
};

// One split. It learns imputing, encoding and scaling from the training rows. A method sees those rows and, without
// their labels, the test rows; so nothing can leak.
//
// It holds one path: the prepared rows, a bag of them, and the rows after each sampler step. A recipe redoes only the
// part of the path in which it differs from the recipe before, and its result is the same as it would be alone.
class Pipeline {
 public:
  Pipeline(const core::Dataset& dataset, const core::Rows& train, const core::Rows& test, const Setup& setup,
           Watch watch);

  const Preparation& preparation() const { return preparation_; }

  // Takes the recipe through the stages up to `last`.
  Fitted run(const Recipe& recipe, Stage last);

  // One of the recipe's bags, counted from 1; or for 0, the rows as given.
  Fitted run_bag(const Recipe& recipe, std::uint32_t bag, Stage last);

  // The path up to the classifier.
  const SamplerChain& resample(std::span<const SamplerStep> steps, std::uint32_t bag = 0);

  // Takes the results of the first steps from the same split's pipeline in another process.
  void adopt(std::span<const SamplerStep> steps, std::uint32_t bag, std::vector<Resampled> results);

  // A method keeps work such as kernel rows only between the recipes of one client, so that no client's times depend
  // on another's.
  void serve(std::uint32_t client);

 private:
  std::uint64_t seed_of(std::uint32_t bag) const;
  SamplerChain& chain_of(std::uint32_t bag);
  void fit(const Recipe& recipe, const core::Samples& rows, Stage last, Fitted& fitted);

  Caller caller_;
  std::uint64_t seed_;
  std::uint32_t client_ = 0;

  // Each member refers to those above it.
  Preparation preparation_;
  core::Matrix test_;
  SamplerChain as_given_;
  std::uint32_t bag_ = 0;
  std::optional<SamplerChain> bagged_;
  const host::Description* classifier_ = nullptr;
  std::optional<host::Session> session_;
};

}  // namespace skewbench::pipeline
