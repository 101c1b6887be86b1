#include "host/checks/list.hpp"

#include <cmath>
#include <numeric>

#include "core/bytes.hpp"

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

void same_seed(const TestBed& bed) {
  const std::string first = bed.outcome(Problem());
  require(first == bed.outcome(Problem()),
          "Two calls with one seed gave different results. Draw only from the given seed (in Python, from "
          "random_state), keep nothing in static or global variables, and set every value of a new matrix.");
}

// The user did not give these settings, so an error has to name them.
std::string outcome_with(const TestBed& bed, const Problem& problem, const Conditions& step) {
  try {
    return bed.outcome(problem, step);
  } catch (const MethodError& error) {
    throw MethodError(
        fmt::format("With {}: {}\nCope with that, or declare limits that exclude it.", step.change, error.what()));
  }
}

void sweep(const TestBed& bed) {
  std::vector<Conditions> steps = bed.variations();
  steps.push_back(bed.given);
  const Problem problem;
  for (const Conditions& step : steps) {
    const std::string alone = outcome_with(bed, problem, step);
    // The session that it meets has seen the given settings; they in turn meet one that has seen all the others.
    const std::span<const Conditions> before = &step == &steps.back() ? std::span(steps) : std::span(steps).last(1);
    const Problem shared = problem;  // NOLINT(performance-unnecessary-copy-initialization): the method may spoil it
    Session session = bed.method.open(shared.train);
    for (const Conditions& earlier : before) bed.outcome(session, shared, earlier);
    require(alone == bed.outcome(session, shared, step),
            "With {}, the result inside a sweep differs from that alone. Shared work must be keyed by all that it "
            "depends on, must draw no random numbers, and must not be changed by its users.",
            step.change);
  }
}

void input_untouched(const TestBed& bed) {
  const Problem original;
  const Problem problem;
  const std::vector<double> ones(problem.train.y.size(), 1);
  const std::vector<double> weights(ones.size(), 1);
  Session session = bed.method.open(problem.train);
  Remarks unread;
  if (bed.subject.method.kind == Kind::sampler)
    session.resample(bed.given.settings, 1, unread);
  else
    session.fit(bed.given.settings, weights, 1, unread).score(problem.test.x);
  constexpr const char* wrote = "The method wrote to its {}, which other calls read too. Work on a copy.";
  require(problem.train == original.train, wrote, "training rows or labels");
  require(problem.test == original.test, wrote, "rows to score");
  require(weights == ones, wrote, "weights");
}

void batch(const TestBed& bed) {
  const Trained trained(bed, Problem());
  const std::vector<double> together = trained.scores();
  // Matrix libraries round one row and many differently, and kernels are in single precision.
  const double tolerance = 1e-5 * std::max(std::ranges::max(together), -std::ranges::min(together));
  for (std::uint32_t i = 0; i < together.size(); i += 4) {
    const double alone = trained.model.score(trained.problem.test.select({i}).x).front();
    require(std::abs(alone - together[i]) <= tolerance,
            "A row scored {:.6g} alone and {:.6g} in a batch. A score may depend on the model and on its own row only.",
            alone, together[i]);
  }
}

void direction(const TestBed& bed) {
  // Balanced, so that a method which leans to the larger class is not blamed for it.
  const Problem problem({.positives = 60, .negatives = 60, .shift = 3});
  const std::vector<double> scores = Trained(bed, problem).scores();
  const double positive = median_of_class(scores, problem.test.y, 1);
  const double negative = median_of_class(scores, problem.test.y, 0);
  const char* advice = "A score is a margin around 0; from a probability, take the log-odds.";
  if (positive < negative) advice = "Negate the score: a higher one must mean positive.";
  if (positive == negative) advice = "The method has learnt nothing.";
  require(positive > 0 && negative <= 0,
          "On well-separated classes the median score was {:.3g} for positives and {:.3g} for negatives. {}", positive,
          negative, advice);
}

void side(const TestBed& bed) {
  const Problem problem({.shift = 4});
  Remarks unread;
  const core::Samples added = bed.method.open(problem.train).resample(bed.given.settings, 1, unread).added;
  std::size_t astray = 0;
  for (std::size_t i = 0; i < added.y.size(); ++i) astray += (mean(added.x.row(i)) > 0) != (added.y[i] != 0) ? 1 : 0;
  // Some samplers aim at the boundary, so only a clear majority on the far side is a fault.
  require(4 * astray <= 3 * added.y.size(),
          "On well-separated classes {} of {} new rows lie among the other class. The label 1 is the positive one.",
          astray, added.y.size());
}

void far_rows(const TestBed& bed) {
  Problem problem;
  for (double& value : problem.test.x.values) value *= 1e4;
  bed.outcome(problem);
}

// Half of the positives are negatives too, so even a method that fits every row has to let the weights decide.
void weights(const TestBed& bed) {
  if (!bed.takes_weights()) throw Skip("with these settings the method takes no weights");
  Problem problem({.positives = 40, .negatives = 80});
  core::Samples& train = problem.train;
  for (std::size_t i = 0, twin = 0; i < train.y.size(); i += 2) {
    if (train.y[i] == 0) continue;
    while (train.y[twin] != 0) ++twin;
    std::ranges::copy(train.x.row(i), train.x.row(twin++).begin());
  }
  problem.test = train;
  const std::vector<double> plain = Trained(bed, problem).scores();
  const std::vector<double> weighted = Trained(bed, problem, 10).scores();
  require(plain != weighted, "Weight 10 on the positives changed no score. Use the weights, or do not declare them.");
  const auto called = [](const std::vector<double>& all) {
    return std::ranges::count_if(all, [](double s) { return s > 0; });
  };
  require(called(weighted) > called(plain) || mean(weighted) > mean(plain),
          "Weight 10 on the positives lowered the scores. A larger weight must make a row count for more.");
}

void save_load(const TestBed& bed) {
  const auto answers = [&](const Model& model) {
    const std::string scores = core::pack(model.score(Problem().test.x));
    return bed.subject.method.outputs.empty() ? scores : scores + core::pack(model.outputs(Problem().test.x).values);
  };
  std::optional<Trained> trained(std::in_place, bed, Problem());
  const std::string before = answers(trained->model);
  std::string saved = trained->model.save();
  // A model that still points at these rows or bytes must not get away with it.
  std::ranges::fill(trained->problem.train.x.values, 0);
  trained.reset();
  const Model loaded = bed.method.load(saved);
  std::ranges::fill(saved, 0);
  require(answers(loaded) == before,
          "The loaded model answers differently from the saved one. Save every member that scoring reads.");
}

void update(const TestBed& bed) {
  Trained trained(bed, Problem());
  const std::vector<double> before = trained.scores();
  Remarks unread;
  trained.model.update(Problem({.seed = 2}).train, unread);
  require(trained.scores() != before, "A further batch changed no score. Learn from it, or drop update.");
  trained.model.update(Problem({.positives = 0, .negatives = 5, .seed = 3}).train, unread);
  trained.scores();
}

void outputs(const TestBed& bed) {
  const core::Matrix values = Trained(bed, Problem()).model.outputs(Problem().test.x);
  for (std::size_t i = 0; i < values.values.size(); ++i)
    require(std::isfinite(values.values[i]), "The output {} is NaN or infinite. Give a number for every row.",
            bed.subject.method.outputs[i % values.columns]);
}

void constant_features(const TestBed& bed) {
  Problem problem;
  core::Samples& train = problem.train;
  for (std::size_t i = 0; i < train.y.size(); ++i) {
    train.x.row(i)[0] = 0;
    train.x.row(i)[1] = 0.5;
    if (train.y[i] != 0) train.x.row(i)[2] = 1;
  }
  bed.outcome(problem);
}

void duplicates(const TestBed& bed) {
  Problem problem;
  core::Samples& train = problem.train;
  const std::size_t first = std::ranges::find(train.y, 1) - train.y.begin();
  for (std::size_t i = first + 1; i < train.y.size(); ++i)
    if (train.y[i] != 0 || i % 20 == 0) std::ranges::copy(train.x.row(first), train.x.row(i).begin());
  bed.outcome(problem);
}

// The host refuses a malformed result, so to return at all is to pass.
void ordinary(const TestBed& bed) { bed.outcome(Problem()); }
void two_positives(const TestBed& bed) { bed.outcome(Problem({.positives = 2})); }
void wide(const TestBed& bed) { bed.outcome(Problem({.positives = 10, .negatives = 20, .features = 60})); }

}  // namespace

std::vector<Check> checks_for(const Subject& subject) {
  const Description& method = subject.method;
  const bool sampler = method.kind == Kind::sampler;
  const bool classifier = !sampler;
  constexpr bool always = true;
  std::vector<Check> checks{
      {"starts", "loads, and accepts its settings", always, [](const TestBed&) {}},
      {"valid-rows", "returns finite rows of the right shape, of both classes", sampler, ordinary},
      {"finite-scores", "gives each row a finite score", classifier, ordinary},
      {"direction", "puts new rows on the side of their class", sampler, side},
      {"direction", "scores positives above 0 and negatives below", classifier, direction},
      {"same-seed", "gives the same result for the same seed", always, same_seed},
      {"sweep", "gives the same result alone and inside a sweep", always, sweep},
      {"batch", "scores one row as it does in a batch", classifier, batch},
      {"input-untouched", "leaves its input as it was", always, input_untouched},
      {"weights", "honours weights", classifier && method.takes_weights, weights},
      {"save-load", "scores the same after saving and loading", method.saves, save_load},
      {"update", "learns from a further batch, even of one class", method.updates, update},
      {"outputs", "gives finite extra outputs", !method.outputs.empty(), outputs},
      {"far-rows", "scores rows far from the training rows", classifier, far_rows},
      {"constant-features", "copes with features that are constant, in all rows or in one class", always,
       constant_features},
      {"duplicates", "copes with positives that are all equal, and equal to some negatives", always, duplicates},
      {"two-positives", "copes with only two positives", always, two_positives},
      {"more-features-than-rows", "copes with 60 features and 30 rows", always, wide},
      {"columns", "copes with categories, and with being told which columns they are", always, columns},
      {"threads", "gives the same result on any number of threads", method.threads, threads},
      {"chain", "copes with the rows of the samplers before it", !subject.after.empty(), chain},
      {"bags", "copes with bootstraps, and keeps them apart", subject.bagged, bags}};
  std::erase_if(checks, [](const Check& check) { return !check.applies; });
  return checks;
}

}  // namespace skewbench::host::checks
