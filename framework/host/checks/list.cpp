// The checks themselves. Each throws to fail.
#include <cmath>

#include "core/bytes.hpp"
#include "core/random.hpp"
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

void same_seed(const TestBed& bed) {
  const std::string first = bed.outcome(Problem());
  require(first == bed.outcome(Problem()),
          "Two calls with one seed gave different results. Draw only from the given seed (in Python, from "
          "random_state), keep nothing in static or global variables, and set every value of a new matrix.");
}

void sweep(const TestBed& bed) {
  std::vector<Conditions> steps = bed.variations();
  steps.push_back(bed.given);
  for (const Conditions& step : steps) try {
      // The session that it meets has seen the given settings; they in turn meet one that has seen all the others.
      const std::span<const Conditions> before = &step == &steps.back() ? std::span(steps) : std::span(steps).last(1);
      const std::string alone = bed.outcome(Problem(), step);
      const Problem shared;
      Session session = bed.method.open(shared.train);
      for (const Conditions& earlier : before) bed.outcome(session, shared, earlier);
      require(alone == bed.outcome(session, shared, step),
              "With {}, the result inside a sweep differs from that alone. Shared work must be keyed by all that it "
              "depends on, must draw no random numbers, and must not be changed by its users.",
              step.change);
    } catch (const MethodError& error) {
      require(false, "With {}: {}\nCope with that, or declare limits that exclude it.", step.change, error.what());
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
  const auto above_zero = [](double score) { return score > 0; };
  require(mean(weighted) > mean(plain) ||
              std::ranges::count_if(weighted, above_zero) > std::ranges::count_if(plain, above_zero),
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

// After four numbers come a category of four levels, of which no row has the last, and a lone indicator.
void write_categories(core::Matrix& x) {
  for (std::size_t i = 0; i < x.rows; ++i) {
    const std::span<double> row = x.row(i).subspan(4);
    const auto level = std::ranges::max_element(row.first(3)) - row.begin();
    row[4] = row[4] > 0 ? 1 : 0;
    std::ranges::fill(row.first(4), 0);
    row[level] = 1;
  }
}

// Each row gives way to a random one of its class.
Problem bootstrapped(Problem problem, std::uint64_t seed) {
  const core::Labels& labels = problem.train.y;
  core::Random random(seed);
  core::Rows rows;
  while (rows.size() < labels.size())
    if (const auto row = random.index(labels.size()); labels[row] == labels[rows.size()]) rows.push_back(row);
  problem.train = problem.train.select(rows);
  return problem;
}

Problem handed_on(const TestBed& bed, Problem problem) {
  for (const Use& use : bed.subject.after) {
    SamplerOutput sample;
    try {
      const Method method(*use.method);
      method.prepare(use.settings, false);
      Remarks unread;
      sample = method.open(problem.train).resample(use.settings, 1, unread);
    } catch (const MethodError&) {
      continue;  // its own checks tell of that
    }
    core::Samples& rows = problem.train = problem.train.select(sample.kept);
    rows.x.rows += sample.added.x.rows;
    rows.x.values.insert(rows.x.values.end(), sample.added.x.values.begin(), sample.added.x.values.end());
    rows.y.insert(rows.y.end(), sample.added.y.begin(), sample.added.y.end());
  }
  return problem;
}

void columns(const TestBed& bed) {
  Problem numbers;
  const std::string untold = bed.outcome(numbers);
  numbers.categories.assign(numbers.train.x.columns, -1);
  require(bed.outcome(numbers) == untold,
          "Being told that every column is a number changed the result. A category of -1 means a number.");

  Problem mixed({.features = 9});
  write_categories(mixed.train.x);
  write_categories(mixed.test.x);
  mixed.categories = {-1, -1, -1, -1, 40, 40, 40, 40, 0};
  bed.outcome(mixed);
}

// A number with gaps, a category of five levels of which no row has the last, and a column that is all gaps.
void write_raw_values(core::Matrix& x) {
  for (std::size_t i = 0; i < x.rows; ++i) {
    const std::span<double> row = x.row(i);
    if (i % 4 == 0) row[1] = NAN;
    row[2] = std::clamp(std::floor(row[2] + 2), 0.0, 3.0);
    row[3] = NAN;
  }
}

void raw_columns(const TestBed& bed) {
  if (!bed.method.takes_raw_rows(bed.given.settings)) throw Skip("with these settings the method takes plain rows");
  Problem problem;
  write_raw_values(problem.train.x);
  write_raw_values(problem.test.x);
  problem.test.x.row(0)[2] = SB_UNSEEN_LEVEL;
  RawTable table{{{"x1", 0}, {"x2", 0}, {"x3", 5}, {"x4", 0}}, {}, {}, {}};
  for (std::uint32_t row = 0; row < problem.train.y.size(); ++row) {
    table.groups.push_back(row / 2);
    table.added.push_back(row % 8 == 1 ? 1 : 0);
  }
  Session session = bed.method.open_raw(problem.train, table);
  Remarks unread;
  const Model model = session.fit(bed.given.settings, {}, 1, unread);
  const std::vector<double> scores = model.score(problem.test.x);
  Session other = bed.method.open_raw(problem.train, table);
  require(other.fit(bed.given.settings, {}, 1, unread).score(problem.test.x) == scores,
          "Two fits on the same raw rows gave different scores. Draw only from the given seed.");
  require(!bed.subject.method.saves || bed.method.load(model.save()).score(problem.test.x) == scores,
          "A model of raw rows answers differently once it is loaded. Save which of its columns are categories.");
}

// Long enough for a method to share its rows out.
void threads(const TestBed& bed) {
  const Problem problem({.positives = 300, .negatives = 1200, .test_rows = 1500});
  const std::string alone = bed.outcome(problem);
  for (const std::size_t count : {2, 5}) {
    allow_threads(count);
    require(bed.outcome(problem) == alone,
            "{} threads gave another result than one. Cut the work into parts that depend on the rows alone, give each "
            "its own seed, and add the parts up in a fixed order.",
            count);
  }
}

void chain(const TestBed& bed) {
  for (const Shape& shape : {Shape(), Shape{.positives = 2}}) bed.outcome(handed_on(bed, Problem(shape)));
}

void bags(const TestBed& bed) {
  const auto bag = [&](const Shape& shape, std::uint64_t seed) {
    return handed_on(bed, bootstrapped(Problem(shape), seed));
  };
  for (std::uint64_t seed = 1; seed <= 3; ++seed)
    for (const Shape& shape : {Shape(), Shape{.positives = 2}}) bed.outcome(bag(shape, seed));
  if (!bed.subject.method.saves) return;

  // A model file's bags are all loaded before any of them scores.
  const core::Matrix rows = Problem().test.x;
  const std::string first_saved = Trained(bed, bag({}, 0)).model.save();
  const std::string second_saved = Trained(bed, bag({}, 1)).model.save();
  const Model first = bed.method.load(first_saved);
  const std::vector<double> before = first.score(rows);
  const Model second = bed.method.load(second_saved);
  require(first.score(rows) == before,
          "Loading a second model changed the scores of the first. Keep nothing in static or global variables.");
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
      {"same-seed", "gives the same result for the same seed", always, same_seed},
      {"direction", "puts new rows on the side of their class", sampler, side},
      {"direction", "scores positives above 0 and negatives below", classifier, direction},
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
      {"raw-columns", "copes with gaps, and with categories as codes", method.raw_columns, raw_columns},
      {"threads", "gives the same result on any number of threads", method.threads, threads},
      {"chain", "copes with the rows of the samplers before it", !subject.after.empty(), chain},
      {"bags", "copes with bootstraps, and keeps them apart", subject.bagged, bags}};
  std::erase_if(checks, [](const Check& check) { return !check.applies; });
  return checks;
}

}  // namespace skewbench::host::checks
