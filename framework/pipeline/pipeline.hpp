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
  // A row that samplers gave, in the source's units and with its gaps.
  struct SourceRow {
    std::span<const double> values;
    std::uint32_t parent;  // the data set's row that it is, or else was made from
    bool synthetic;
  };

  Pipeline(const core::Dataset& dataset, core::Rows train, core::Rows test, const Setup& setup, Watch watch);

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

  // The rows at the end of the present path.
  void visit_source_rows(const std::function<void(const SourceRow&)>& visit);

  // Of the latest fit: its preparation; and the seconds of that and of each sampler step, whenever they were done.
  const Preparation& preparation() const { return (takes_raw_ ? raw_ : plain_).value().preparation; }
  std::vector<double> path_seconds() const;

 private:
  // One way to show rows to a method. Each is made only when a recipe needs it.
  struct View {
    Preparation preparation;
    core::Matrix test;
    double seconds = 0;
  };

  struct RawRows {
    core::Samples rows;
    host::RawTable table;
    double seconds = 0;
  };

  std::uint64_t seed_of(std::uint32_t bag) const;
  core::Rows draw_bag() const;
  void follow(std::span<const SamplerStep> steps, std::uint32_t bag);
  SamplerChain& chain();
  void make_raw_rows();
  void fit(const Recipe& recipe, Stage last, Fitted& fitted);

  const core::Dataset& dataset_;
  core::Rows train_;
  core::Rows test_;
  core::Scale scale_;
  std::uint64_t seed_;
  Caller caller_;

  // The present path.
  std::uint32_t client_ = 0;
  std::uint32_t bag_ = 0;
  std::vector<SamplerStep> steps_;
  const host::Description* classifier_ = nullptr;
  bool takes_raw_ = false;

  // What is kept of it. Each member refers to those above it.
  std::optional<View> plain_;
  std::optional<View> raw_;
  std::optional<SamplerChain> as_given_;
  std::optional<SamplerChain> bagged_;
  std::optional<RawRows> raw_rows_;
  std::optional<host::Session> session_;
};

}  // namespace skewbench::pipeline
