// The list of all checks, and those of what a result means. Each throws to fail.
#include <cmath>

#include "host/checks/test_bed.hpp"
#include "stats/averages.hpp"

namespace skewbench::host::checks {
namespace {

using stats::mean;

double median_of_class(const std::vector<double>& scores, const core::Labels& labels, std::uint8_t label) {
  std::vector<double> own;
  for (std::size_t i = 0; i < scores.size(); ++i)
    if (labels[i] == label) own.push_back(scores[i]);
  return stats::median(own);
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
  const auto above_zero = [](double score) { return score > 0; };
  require(mean(weighted) > mean(plain) ||
              std::ranges::count_if(weighted, above_zero) > std::ranges::count_if(plain, above_zero),
          "Weight 10 on the positives lowered the scores. A larger weight must make a row count for more.");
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

// The host refuses a malformed result, so to return at all is to pass.
void ordinary(const TestBed& bed) { bed.outcome(Problem()); }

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
      {"same-seed", "gives the same result for the same seed", always, same_seed},
      {"direction", "puts new rows on the side of their class", sampler, side},
      {"direction", "scores positives above 0 and negatives below", classifier, direction},
      {"input-untouched", "leaves its input as it was", always, input_untouched},
      {"weights", "honours weights", classifier && method.takes_weights, weights},
      {"update", "learns from a further batch, even of one class", method.updates, update},
      {"outputs", "gives finite extra outputs", !method.outputs.empty(), outputs}};
  for (const std::vector<Check>& part : {sameness_checks(method), awkward_row_checks(subject), class_checks(method)})
    checks.insert(checks.end(), part.begin(), part.end());
  std::erase_if(checks, [](const Check& check) { return !check.applies; });
  return checks;
}

}  // namespace skewbench::host::checks
