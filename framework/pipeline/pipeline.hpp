// The one path from a data set's rows to a method, for run, time, fit and resample alike.
#pragma once

#include "pipeline/classes/bag.hpp"
#include "pipeline/fitted.hpp"
#include "pipeline/sampler_chain.hpp"

namespace skewbench::pipeline {

struct Setup {
  core::Scale scale;
  const host::Code& code;
  std::uint64_t seed;
};

// One split. It learns imputing, encoding and scaling from the training rows. A method sees those rows and, without
// their labels, the test rows; so nothing can leak.
//
// It holds one path: the prepared rows, a bag of them, the rows after each sampler step, and the part of the classes
// that a classifier is shown. Where a recipe decomposes, the part comes before the samplers. A recipe redoes only the
// stretch of the path in which it differs from the recipe before, and its result is the same as it would be alone.
// Where the rows are large, a classifier's own are the only copy during its fit, and the others are made again at need.
class Pipeline {
 public:
  // A row that samplers gave, in the source's units and with its gaps.
  struct SourceRow {
    std::span<const double> values;
    std::uint32_t parent;  // the data set's row that it is, or else was made from
    bool synthetic;
  };

  // Told the number of the recipe that the next calls are for.
  using TurnTo = std::function<void(std::size_t)>;

  Pipeline(const core::Dataset& dataset, core::Rows train, core::Rows test, const Setup& setup, Watch watch);

  // Takes the recipe through the stages up to `last`.
  Fitted run(const Recipe& recipe, Stage last);

  // One bag, counted from 1; or for 0, the rows as given. The recipes must have the same samplers, and if those are
  // any, decompose alike. They all go through one part before the next, so that they share a method's work on it.
  std::vector<Fitted> run_bag(std::span<const Recipe> recipes, std::uint32_t bag, Stage last, const TurnTo& turn_to);
  Fitted run_bag(const Recipe& recipe, std::uint32_t bag, Stage last);

  // The path up to the classifier, for recipes whose samplers see all the classes.
  SamplerChain& resample(std::span<const SamplerStep> steps, std::uint32_t bag = 0);

  // Takes the results of the first such steps from the same split's pipeline in another process.
  void adopt(std::span<const SamplerStep> steps, std::uint32_t bag, std::vector<Resampled> results);

  // A method keeps work such as kernel rows only between the recipes of one client, so that no client's times depend
  // on another's.
  void serve(std::uint32_t client);

  // The rows at the end of the present path.
  void visit_source_rows(const std::function<void(const SourceRow&)>& visit);

  // Of the latest fits: their preparation; and the seconds of that and of each sampler step, whenever they were done.
  const Preparation& preparation() const { return (takes_raw_ ? raw_ : plain_).value().preparation; }
  const std::vector<double>& path_seconds() const { return path_seconds_; }

 private:
  // One way to show rows to a method. Each is made only when a recipe needs it.
  struct View {
    Preparation preparation;
    double seconds = 0;
    std::optional<core::Matrix> test{};
  };

  struct RawRows {
    core::Samples rows;
    host::RawTable table;
    Account account{};  // of the samplers
    double seconds = 0;
  };

  // The start's rows of the classes that have synthetic rows, among which are the parents of those.
  struct Kin {
    core::Samples rows;
    core::Rows places;  // in the start
  };

  // The training rows that a path starts from: a bag, and in it all classes or those of one part.
  struct Start {
    std::uint32_t bag = 0;
    Part part{};

    bool operator==(const Start&) const = default;
  };

  // In path.cpp.
  static bool is_large(const core::Matrix& x);
  std::uint64_t present_seed() const;
  core::Labels present_labels() const;
  core::Rows draw_start() const;
  void forget_end_of_path();
  void follow(std::span<const SamplerStep> steps, Start start);
  SamplerChain& chain();
  const Kin& kin_of_path();
  const core::Rows& parents_of_path();
  const std::vector<double>& path_weights();
  void make_raw_rows();
  const core::Samples& training_rows();
  const core::Matrix& test_rows();
  void release_spare_rows();
  std::vector<double> seconds_of_path();

  // In pipeline.cpp.
  Decomposition begin_decomposition(const Recipe& recipe, Stage last) const;
  void add_part(const Recipe& recipe, std::uint32_t bag, const Part& part, Stage last, Assembly& assembly);
  Fitted sample(const Recipe& recipe, Start start);
  void fit(const Recipe& recipe, const Part& part, Stage last, Fitted& fitted);

  const core::Dataset& dataset_;
  core::Rows train_;
  core::Rows test_;
  std::vector<std::size_t> sizes_;  // of the classes among the training rows
  core::Scale scale_;
  std::uint64_t seed_;
  Caller caller_;

  // The present path.
  std::uint32_t client_ = 0;
  Start start_;
  std::vector<SamplerStep> steps_;
  Part part_;
  const host::Description* classifier_ = nullptr;
  bool takes_raw_ = false;
  std::vector<double> path_seconds_;

  // What is kept of it. Each member refers to those above it.
  std::optional<View> plain_;
  std::optional<View> raw_;
  std::optional<SamplerChain> as_given_;
  std::optional<SamplerChain> drawn_;  // from any other start
  std::optional<Kin> kin_;
  core::Rows parents_;
  std::vector<double> weights_;
  std::optional<RawRows> raw_rows_;
  std::unique_ptr<PartSession> session_;
};

}  // namespace skewbench::pipeline
