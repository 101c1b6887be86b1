// Which methods differ: ranks and tests over data sets, and tests within each.
#pragma once

#include "analysis/measurements.hpp"
#include "stats/bayesian.hpp"
#include "stats/significance.hpp"

namespace skewbench::analysis {

constexpr double alpha = 0.05;

// Method a against method b. Over several data sets the test is Wilcoxon's; on one it is the corrected t-test,
// or for a holdout the paired bootstrap.
struct Pair {
  std::size_t a = 0;
  std::size_t b = 0;
  stats::Test test{};
  double adjusted = 1;  // by Holm, among the pairs of its list
  double lead = 0;      // how much better a is, on average
  std::size_t wins = 0;
  std::size_t ties = 0;
  std::size_t losses = 0;
  bool favours_a = false;  // the side that the test takes, which over data sets need not be that of the average

  bool significant() const { return adjusted <= alpha; }
  bool ahead() const { return significant() && favours_a; }
};

// The pair of these two methods, turned so that `a` comes first.
std::optional<Pair> find_pair(const std::vector<Pair>& pairs, std::size_t a, std::size_t b);

// A method's rivals, by what the tests say of it against them.
struct Standing {
  Indices ahead_of;
  Indices level_with;
  Indices behind;

  void add(const Pair& pair);
};

// Methods, and the data sets on which all of them are complete. A method that is incomplete on most data sets is left
// out, so that it does not take those away from the others. Where that leaves no data set, as it may in an interrupted
// study, the pool is the largest complete block that one data set's methods give.
struct Pool {
  Indices methods;
  Indices datasets;
  std::size_t sources = 0;  // of those data sets
  Indices methods_left_out;
  Indices datasets_left_out;  // of those that are present
};

struct Ranking {
  std::size_t metric = 0;
  Pool pool;
  std::string classifier;          // empty for the ranking of all methods
  Indices order;                   // the pool's methods, best first
  std::vector<double> mean_ranks;  // as in `order`, as are the means
  std::vector<double> means;
  std::vector<Pair> pairs;  // all that are alike; none with one data set or method, and then no test below
  stats::Test friedman;
  stats::Test iman_davenport;
  double critical_difference = 0;
  std::size_t sources_needed = 0;

  bool too_few() const { return pool.sources < sources_needed; }

  // 1 for the best; methods that tie share a place.
  std::size_t place(std::size_t method) const { return 1 + place_of(mean_ranks, mean_ranks[place_of(order, method)]); }
};

// The methods of one data set.
struct WithinDataset {
  Indices best;             // those that tie for the best mean
  std::vector<Pair> pairs;  // all of them up to ten methods; beyond that, the best against each other

  bool behind(std::size_t method) const;
};

// The methods that share a classifier, whatever its sampler, weight and threshold.
struct Family {
  std::string name;
  Indices members;
  Indices baselines;  // without a sampler: plain first, and then with a weight or a threshold
  Indices sampled;    // with a sampler, whatever their weight and threshold
};

std::vector<Family> families(const core::Outline& outline);

inline bool has_sampler(const core::MethodInfo& method) { return !method.sampler.plugin.empty(); }
inline bool resamples(const core::MethodInfo& method) { return has_sampler(method) || method.classifier.resamples; }

// What a classifier does about the imbalance, without a sampler.
struct Correction {
  enum class Threshold { none, moved, tuned, varying };
  bool weights = false;
  Threshold threshold = Threshold::none;

  explicit operator bool() const { return weights || threshold != Threshold::none; }
};

Correction correction(const core::Part& classifier);

// Whether two classifiers of a family differ in nothing but that.
bool same_parameters(const core::Part& a, const core::Part& b);

// What the samplers of a family add. They meet each baseline apart: the better of two on the test rows is flattered.
struct Gains {
  Family family;                         // without the methods that the overall pool leaves out
  std::vector<std::vector<Pair>> pairs;  // by baseline, then sampled method
  bool testable = false;                 // whether there are enough data sets or folds for a test to succeed
};

// What a report is about: a method, or all those with one sampler or classifier, each with the methods that it meets.
struct Control {
  enum class Kind { method, sampler, classifier };
  struct Entrant {
    std::size_t method = 0;
    Indices rivals;
  };

  Kind kind = Kind::method;
  std::vector<Entrant> entrants;  // none if the study has no control, or nothing of that name
};

Control find_control(const core::Outline& outline);

// Refuses a control that names nothing in the study.
void require_control(const core::Outline& outline);

// One of the control's methods against each of its rivals, with Holm's correction over these pairs alone.
struct ControlTests {
  std::size_t method = 0;
  std::vector<Pair> pairs;
  std::vector<stats::Chances> chances;  // one for each pair; none where there is a single figure to go by
  bool testable = false;
};

// Over some of the control's methods. Sure is a chance of at least 95%.
struct ControlTally : Standing {
  explicit ControlTally(std::span<const ControlTests> entrants);

  std::size_t comparisons = 0;
  std::size_t surely_better = 0;
  std::size_t surely_equal = 0;
  std::size_t surely_worse = 0;
};

struct MetricComparison {
  std::size_t metric = 0;
  Ranking overall;
  std::vector<Ranking> by_classifier;  // where several classifiers each have several methods
  std::vector<WithinDataset> within;   // one a data set
  std::vector<Gains> gains;            // on the overall pool, as are the controls
  std::vector<ControlTests> controls;

  // The tests among the methods of the overall pool, be it of several data sets or of one.
  const std::vector<Pair>& pairs() const {
    return overall.pool.datasets.size() == 1 ? within[overall.pool.datasets[0]].pairs : overall.pairs;
  }
};

// One for each metric.
std::vector<MetricComparison> compare(const Measurements& study);

}  // namespace skewbench::analysis
