// What a study's results mean, as values. `report/verdict` puts them into words.
#pragma once

#include "analysis/analysis.hpp"

namespace skewbench::analysis {

// Whether the samplers of one classifier add anything to what it does without them.
struct ResamplingAnswer {
  // From the least to the most in a sampler's favour. It gets the least that any of its baselines gives it.
  enum class Kind {
    no_lead,
    behind_by_test,    // it leads on average, but loses on most data sets
    slight_lead,       // and not a significant one
    no_fair_baseline,  // it leads at its threshold, and the classifier was not tried with a tuned one
    open,              // its lead is more than slight, but not significant
    untested,          // it leads, and there are too few figures for a test
    helps
  };

  Kind kind;
  const Gains* gains;
  Pair pair;  // the most promising method with a sampler, and the baseline that settles the answer
};

// Resampling has raised a method's mean probability far above the share of positives.
struct Inflation {
  std::size_t method;
  std::optional<std::size_t> plain;  // the nearest method with neither resampling nor weights
};

// Something that limits the verdict.
struct Caution {
  enum class Kind {
    few_found,        // `figure` is the TP rate of the method that the verdict is about
    mostly_positive,  // the positive class is the majority
    whole_test_part,  // `metric` counts more top rows than a test part has
    idle_sampler,
    untuned_budget,
    tuned_on_test_rows,
    time_blocks,
    at_chance,  // on these data sets, though not on all
    shared_sources,
    control_absent,
    sat_out,
    incomplete,  // left out of the pool
    data_absent,

    // Of more than two classes.
    never_found,  // by `methods`, these `classes`
    zero_gmean,   // the method that the verdict is about misses them in some test part
    untested_class,
    untrained_class
  };

  Kind kind;
  Indices methods{};
  Indices datasets{};
  std::size_t metric = 0;
  double figure = 0;
  Indices classes{};  // of the first data set
};

// Whether any method ranks the positives above a random order, allowing for the choice among methods and data sets.
struct ChanceTest {
  double p = 1;
  std::size_t dataset = 0;  // where the highest AUC is
  std::size_t method = 0;

  bool beaten() const { return p <= alpha; }
};

// A finding that puts the scores of a data set in doubt.
struct Warning {
  std::size_t dataset;
  core::Finding finding;
};

// A model that is worth training.
struct Suggestion {
  std::size_t dataset;
  std::size_t method;
  bool simpler = false;          // it does about as well as the one before it, without resampling
  bool fixed_threshold = false;  // it was measured at a threshold of 0, which `fit` would tune
};

struct Verdict {
  stats::Metric metric;
  std::optional<ChanceTest> chance{};  // none where no method has complete results
  std::optional<std::size_t> best{};   // none then too, nor where nothing beats chance
  Indices tied{};                      // the others at its rank
  std::optional<Standing> standing{};  // of the best among the others, where a test can tell
  std::vector<ResamplingAnswer> resampling{};
  std::optional<Pair> ensemble{};  // the best that resamples inside, against the best that does not resample
  std::optional<Inflation> inflation{};
  std::vector<Warning> warnings{};  // the gravest first
  std::vector<Caution> cautions{};
  std::vector<Suggestion> suggestions{};
  std::optional<stats::Metric> budget{};  // that their thresholds must keep to
};

// It points into the analysis.
Verdict decide(const Analysis& study);

}  // namespace skewbench::analysis
