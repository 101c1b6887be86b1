// Checks that a method copes with the rows that a study can give it. The host refuses a malformed result, so for most
// of them to return at all is to pass.
#include <cmath>

#include "core/random.hpp"
#include "host/checks/test_bed.hpp"

namespace skewbench::host::checks {
namespace {

void far_rows(const TestBed& bed) {
  Problem problem;
  for (double& value : problem.test.x.values) value *= 1e4;
  bed.outcome(problem);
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
  if (bed.subject.method.exports) require_true_parts(model, problem.test.x, scores);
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

void two_positives(const TestBed& bed) { bed.outcome(Problem({.positives = 2})); }
void wide(const TestBed& bed) { bed.outcome(Problem({.positives = 10, .negatives = 20, .features = 60})); }

}  // namespace

std::vector<Check> awkward_row_checks(const Subject& subject) {
  const Description& method = subject.method;
  const bool classifier = method.kind == Kind::classifier;
  constexpr bool always = true;
  return {{"far-rows", "scores rows far from the training rows", classifier, far_rows},
          {"constant-features", "copes with features that are constant, in all rows or in one class", always,
           constant_features},
          {"duplicates", "copes with positives that are all equal, and equal to some negatives", always, duplicates},
          {"two-positives", "copes with only two positives", always, two_positives},
          {"more-features-than-rows", "copes with 60 features and 30 rows", always, wide},
          {"columns", "copes with categories, and with being told which columns they are", always, columns},
          {"raw-columns", "copes with gaps, and with categories as codes", method.raw_columns, raw_columns},
          {"chain", "copes with the rows of the samplers before it", !subject.after.empty(), chain},
          {"bags", "copes with bootstraps, and keeps them apart", subject.bagged, bags}};
}

}  // namespace skewbench::host::checks
