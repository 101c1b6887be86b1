#include "host/checks/list.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "host/checks/surroundings.hpp"

namespace skewbench::host::checks {
namespace {

double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double median_of_class(const std::vector<double>& scores, const core::Labels& labels, std::uint8_t label) {
  std::vector<double> own;
  for (std::size_t i = 0; i < scores.size(); ++i)
    if (labels[i] == label) own.push_back(scores[i]);
  std::ranges::sort(own);
  return own[own.size() / 2];
}

// Balanced, so that a method which leans to the larger class is not blamed for it.
Problem easy_problem() { return Problem({.positives = 60, .negatives = 60, .shift = 3}); }

// The host refuses a malformed result, so to return at all is to pass.
std::string survives(const TestBed& trial, const Problem& problem) {
  trial.outcome(problem, trial.given());
  return {};
}

std::string same_seed(const TestBed& trial) {
  const std::string first = trial.outcome(Problem(), trial.given());
  require(first == trial.outcome(Problem(), trial.given()),
          "Two calls with one seed gave different results. Draw only from the given seed (in Python, from "
          "random_state), keep nothing in static or global variables, and set every value of a new matrix.");
  return {};
}

// The user did not give these settings, so an error has to name them.
std::string outcome_with(const TestBed& trial, const Problem& problem, const Conditions& step) {
  try {
    return trial.outcome(problem, step);
  } catch (const MethodError& error) {
    throw MethodError(
        fmt::format("With {}: {}\nCope with that, or declare limits that exclude it.", step.change, error.what()));
  }
}

std::string sweep(const TestBed& trial) {
  std::vector<Conditions> steps = trial.variations();
  steps.push_back(trial.given());
  const Problem problem;
  for (const Conditions& step : steps) {
    const std::string alone = outcome_with(trial, problem, step);
    // The session that it meets has seen the given settings; they in turn meet one that has seen all the others.
    const std::span<const Conditions> before = &step == &steps.back() ? std::span(steps) : std::span(steps).last(1);
    const Problem shared = problem;  // NOLINT(performance-unnecessary-copy-initialization): the method may spoil it
    Session session = trial.method().open(shared.train);
    for (const Conditions& earlier : before) trial.outcome(session, shared, earlier);
    require(alone == trial.outcome(session, shared, step),
            "With {}, the result inside a sweep differs from that alone. Shared work must be keyed by all that it "
            "depends on, must draw no random numbers, and must not be changed by its users.",
            step.change);
  }
  return {};
}

std::string input_untouched(const TestBed& trial) {
  const Problem original;
  const Problem problem;
  const std::vector<double> weights(problem.train.y.size(), 1);
  Session session = trial.method().open(problem.train);
  Remarks unread;
  if (trial.description().kind == Kind::sampler)
    session.resample(trial.given().settings, 1, unread);
  else
    session.fit(trial.given().settings, weights, 1, unread).score(problem.test.x);
  const char* changed = problem.train != original.train ? "training rows or labels"
                        : problem.test != original.test ? "rows to score"
                                                        : "weights";
  require(
      problem.train == original.train && problem.test == original.test && weights == weights_of(original.train.y, 1),
      "The method wrote to its {}, which other calls read too. Work on a copy.", changed);
  return {};
}

std::string batch(const TestBed& trial) {
  const Problem problem;
  Session session = trial.method().open(problem.train);
  const Model model = trial.fit(session, problem, trial.given());
  const std::vector<double> together = model.score(core::Matrix(problem.test.x));
  // Matrix libraries round one row and many differently, and kernels are in single precision.
  const double tolerance = 1e-5 * std::max(std::ranges::max(together), -std::ranges::min(together));
  for (std::size_t i = 0; i < together.size(); i += 4) {
    core::Matrix row(1, problem.test.x.columns);
    std::ranges::copy(problem.test.x.row(i), row.values.begin());
    const double alone = model.score(row).front();
    require(std::abs(alone - together[i]) <= tolerance,
            "A row scored {:.6g} alone and {:.6g} in a batch. A score may depend on the model and on its own row only.",
            alone, together[i]);
  }
  return {};
}

std::string direction(const TestBed& trial) {
  const Problem problem = easy_problem();
  const std::vector<double> scores = trial.scores(problem);
  const double positive = median_of_class(scores, problem.test.y, 1);
  const double negative = median_of_class(scores, problem.test.y, 0);
  require(positive > 0 && negative <= 0,
          "On well-separated classes the median score was {:.3g} for positives and {:.3g} for negatives. {}", positive,
          negative,
          positive < negative    ? "Negate the score: a higher one must mean positive."
          : positive == negative ? "The method has learnt nothing."
                                 : "A score is a margin around 0; from a probability, take the log-odds.");
  return {};
}

std::string side(const TestBed& trial) {
  const Problem problem({.shift = 4});
  Remarks unread;
  const core::Samples added = trial.method().open(problem.train).resample(trial.given().settings, 1, unread).added;
  std::size_t astray = 0;
  for (std::size_t i = 0; i < added.y.size(); ++i) astray += (mean(added.x.row(i)) > 0) != (added.y[i] != 0) ? 1 : 0;
  // Some samplers aim at the boundary, so only a clear majority on the far side is a fault.
  require(4 * astray <= 3 * added.y.size(),
          "On well-separated classes {} of {} new rows lie among the other class. The label 1 is the positive one.",
          astray, added.y.size());
  return {};
}

std::string far_rows(const TestBed& trial) {
  Problem problem;
  for (double& value : problem.test.x.values) value *= 1e4;
  return survives(trial, problem);
}

// Half of the positives are negatives too, so even a method that fits every row has to let the weights decide.
std::string weights(const TestBed& trial) {
  if (!trial.takes_weights()) return "with these settings the method takes no weights";
  Problem problem({.positives = 40, .negatives = 80});
  core::Samples& train = problem.train;
  for (std::size_t i = 0, twin = 0; i < train.y.size(); i += 2) {
    if (train.y[i] == 0) continue;
    while (train.y[twin] != 0) ++twin;
    std::ranges::copy(train.x.row(i), train.x.row(twin++).begin());
  }
  problem.test = train;
  const std::vector<double> plain = trial.scores(problem);
  const std::vector<double> weighted = trial.scores(problem, 10);
  require(plain != weighted, "Weight 10 on the positives changed no score. Use the weights, or do not declare them.");
  const auto called = [](const std::vector<double>& all) {
    return std::ranges::count_if(all, [](double s) { return s > 0; });
  };
  require(called(weighted) > called(plain) || mean(weighted) > mean(plain),
          "Weight 10 on the positives lowered the scores. A larger weight must make a row count for more.");
  return {};
}

std::string save_load(const TestBed& trial) {
  Problem problem;
  std::vector<double> before;
  core::Matrix outputs;
  std::string saved;
  {
    Session session = trial.method().open(problem.train);
    const Model model = trial.fit(session, problem, trial.given());
    before = model.score(core::Matrix(problem.test.x));
    if (!trial.description().outputs.empty()) outputs = model.outputs(problem.test.x);
    saved = model.save();
  }
  std::ranges::fill(problem.train.x.values, 0);  // a model that still points at these rows must not get away with it
  const Model loaded = trial.method().load(saved);
  std::ranges::fill(saved, 0);
  require(loaded.score(problem.test.x) == before && (outputs.rows == 0 || loaded.outputs(problem.test.x) == outputs),
          "The loaded model answers differently from the saved one. Save every member that scoring reads.");
  return {};
}

std::string update(const TestBed& trial) {
  const Problem problem;
  Session session = trial.method().open(problem.train);
  Model model = trial.fit(session, problem, trial.given());
  const std::vector<double> before = model.score(problem.test.x);
  Remarks unread;
  model.update(Problem({.seed = 2}).train, unread);
  require(model.score(problem.test.x) != before, "A further batch changed no score. Learn from it, or drop update.");
  model.update(Problem({.positives = 0, .negatives = 5, .seed = 3}).train, unread);
  model.score(problem.test.x);
  return {};
}

std::string outputs(const TestBed& trial) {
  const Problem problem;
  Session session = trial.method().open(problem.train);
  const core::Matrix values = trial.fit(session, problem, trial.given()).outputs(problem.test.x);
  for (std::size_t i = 0; i < values.values.size(); ++i)
    require(std::isfinite(values.values[i]), "The output {} is NaN or infinite. Give a number for every row.",
            trial.description().outputs[i % values.columns]);
  return {};
}

std::string constant_features(const TestBed& trial) {
  Problem problem;
  core::Samples& train = problem.train;
  for (std::size_t i = 0; i < train.y.size(); ++i) {
    train.x.row(i)[0] = 0;
    train.x.row(i)[1] = 0.5;
    if (train.y[i] != 0) train.x.row(i)[2] = 1;
  }
  return survives(trial, problem);
}

std::string duplicates(const TestBed& trial) {
  Problem problem;
  core::Samples& train = problem.train;
  const std::size_t first = std::ranges::find(train.y, 1) - train.y.begin();
  for (std::size_t i = first + 1; i < train.y.size(); ++i)
    if (train.y[i] != 0 || i % 20 == 0) std::ranges::copy(train.x.row(first), train.x.row(i).begin());
  return survives(trial, problem);
}

std::string ordinary(const TestBed& trial) { return survives(trial, Problem()); }
std::string two_positives(const TestBed& trial) { return survives(trial, Problem({.positives = 2})); }
std::string wide(const TestBed& trial) {
  return survives(trial, Problem({.positives = 10, .negatives = 20, .features = 60}));
}

bool any(const Description& /*method*/) { return true; }
bool sampler(const Description& method) { return method.kind == Kind::sampler; }
bool classifier(const Description& method) { return method.kind == Kind::classifier; }

constexpr std::array list{
    Check{"starts", "loads, and accepts its settings", any, [](const TestBed&) { return std::string(); }},
    Check{"valid-rows", "returns finite rows of the right shape, of both classes", sampler, ordinary},
    Check{"finite-scores", "gives each row a finite score", classifier, ordinary},
    Check{"direction", "puts new rows on the side of their class", sampler, side},
    Check{"direction", "scores positives above 0 and negatives below", classifier, direction},
    Check{"same-seed", "gives the same result for the same seed", any, same_seed},
    Check{"sweep", "gives the same result alone and inside a sweep", any, sweep},
    Check{"batch", "scores one row as it does in a batch", classifier, batch},
    Check{"input-untouched", "leaves its input as it was", any, input_untouched},
    Check{"weights", "honours weights", [](const Description& m) { return classifier(m) && m.takes_weights; }, weights},
    Check{"save-load", "scores the same after saving and loading", [](const Description& m) { return m.saves; },
          save_load},
    Check{"update", "learns from a further batch, even of one class", [](const Description& m) { return m.updates; },
          update},
    Check{"outputs", "gives finite extra outputs", [](const Description& m) { return !m.outputs.empty(); }, outputs},
    Check{"far-rows", "scores rows far from the training rows", classifier, far_rows},
    Check{"constant-features", "copes with features that are constant, in all rows or in one class", any,
          constant_features},
    Check{"duplicates", "copes with positives that are all equal, and equal to some negatives", any, duplicates},
    Check{"two-positives", "copes with only two positives", any, two_positives},
    Check{"more-features-than-rows", "copes with 60 features and 30 rows", any, wide},
    Check{"columns", "copes with categories, and with being told which columns they are", any, columns},
    Check{"threads", "gives the same result on any number of threads", [](const Description& m) { return m.threads; },
          threads},
};

}  // namespace

std::span<const Check> all() { return list; }

std::string probe(const TestBed& trial, bool used) {
  if (used) trial.outcome(Problem(), trial.given());
  return trial.outcome(Problem({.seed = 4}), trial.given());
}

}  // namespace skewbench::host::checks
