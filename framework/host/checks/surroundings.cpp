#include "core/random.hpp"
#include "host/checks/list.hpp"

namespace skewbench::host::checks {
namespace {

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

// The later checks run in the same process.
struct OneThreadAfterwards {
  ~OneThreadAfterwards() { allow_threads(1); }
};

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

void endure(const TestBed& bed, const Problem& problem) {
  try {
    bed.outcome(problem);
  } catch (const MethodError& error) {
    const std::size_t positives = core::count_positives(problem.train.y);
    require(false, "Given {} positives and {} negatives: {}", positives, problem.train.y.size() - positives,
            error.what());
  }
}

}  // namespace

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

// Long enough for a method to share its rows out.
void threads(const TestBed& bed) {
  const Problem problem({.positives = 300, .negatives = 1200, .test_rows = 1500});
  const std::string alone = bed.outcome(problem);
  const OneThreadAfterwards restore;
  for (const std::size_t count : {2, 5}) {
    allow_threads(count);
    require(bed.outcome(problem) == alone,
            "{} threads gave another result than one. Cut the work into parts that depend on the rows alone, give each "
            "its own seed, and add the parts up in a fixed order.",
            count);
  }
}

void chain(const TestBed& bed) {
  for (const Shape& shape : {Shape(), Shape{.positives = 2}}) endure(bed, handed_on(bed, Problem(shape)));
}

void bags(const TestBed& bed) {
  const auto bag = [&](const Shape& shape, std::uint64_t seed) {
    return handed_on(bed, bootstrapped(Problem(shape), seed));
  };
  for (std::uint64_t seed = 1; seed <= 3; ++seed)
    for (const Shape& shape : {Shape(), Shape{.positives = 2}}) endure(bed, bag(shape, seed));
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

}  // namespace skewbench::host::checks
