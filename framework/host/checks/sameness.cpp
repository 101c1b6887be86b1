// Checks that a result does not depend on the way in which it is asked for. Each throws to fail.
#include <cmath>

#include "core/bytes.hpp"
#include "host/checks/test_bed.hpp"

namespace skewbench::host::checks {
namespace {

void sweep(const TestBed& bed) {
  std::vector<Conditions> steps = bed.variations();
  steps.push_back(bed.given);
  for (const Conditions& step : steps) try {
      // The session that it meets has seen the given settings; they in turn meet one that has seen all the others.
      const std::span<const Conditions> before = &step == &steps.back() ? std::span(steps) : std::span(steps).last(1);
      const std::string alone = bed.outcome(bed.problem(), step);
      const Problem shared = bed.problem();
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

void batch(const TestBed& bed) {
  const Trained trained(bed, bed.problem());
  const std::vector<double> together = trained.scores();
  // Matrix libraries round one row and many differently, and kernels are in single precision.
  const double tolerance = 1e-5 * std::max(std::ranges::max(together), -std::ranges::min(together));
  for (std::uint32_t i = 0; i < trained.problem.test.y.size(); i += 4) {
    const std::vector<double> alone = trained.score(trained.problem.test.select({i}).x);
    for (std::size_t j = 0; j < alone.size(); ++j)
      require(
          std::abs(alone[j] - together[i * alone.size() + j]) <= tolerance,
          "A row scored {:.6g} alone and {:.6g} in a batch. A score may depend on the model and on its own row only.",
          alone[j], together[i * alone.size() + j]);
  }
}

void save_load(const TestBed& bed) {
  const auto answers = [&](const Model& model) {
    const core::Samples test = bed.problem().test;
    const std::string scores = core::pack(model.score(test.x, nullptr, test.classes));
    return bed.subject.method.outputs.empty() ? scores : scores + core::pack(model.outputs(test.x).values);
  };
  std::optional<Trained> trained(std::in_place, bed, bed.problem());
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

// Long enough for a method to share its rows out.
void threads(const TestBed& bed) {
  const Problem problem({.positives = 300, .negatives = 1200, .test_rows = 1500, .further = bed.shape.further});
  const std::string alone = bed.outcome(problem);
  for (const std::size_t count : {2, 5}) {
    allow_threads(count);
    require(bed.outcome(problem) == alone,
            "{} threads gave another result than one. Cut the work into parts that depend on the rows alone, give each "
            "its own seed, and add the parts up in a fixed order.",
            count);
  }
}

void described_parts(const TestBed& bed) {
  const Trained trained(bed, bed.problem());
  require_true_parts(trained.model, trained.problem.test.x, trained.scores());
}

void same_with_classes(const TestBed& two) {
  const TestBed bed = two.with_more_classes();
  same_seed(bed);
  for (const Check& check : sameness_checks(bed.subject.method))
    if (check.applies && check.run != same_with_classes) check.run(bed);
}

}  // namespace

void same_seed(const TestBed& bed) {
  const std::string first = bed.outcome(bed.problem());
  require(first == bed.outcome(bed.problem()),
          "Two calls with one seed gave different results. Draw only from the given seed (in Python, from "
          "random_state), keep nothing in static or global variables, and set every value of a new matrix.");
}

void require_true_parts(const Model& model, const core::Matrix& rows, const std::vector<double>& scores) {
  const Parts parts = model.describe(rows.columns, scores.size() / rows.rows);
  const auto [least, greatest] = std::ranges::minmax(scores);
  const double tolerance = (parts.gaussians.empty() ? 1e-5 : 1e-3) * std::max({1.0, -least, greatest});
  auto own = scores.begin();
  for (std::size_t i = 0; i < rows.rows; ++i) {
    for (const double described : parts.score(rows.row(i))) {
      require(
          std::abs(described - *own) <= tolerance,
          "A row scores {:.6g}, but its parts give {:.6g}. Describe all that the score adds up, in the units of the "
          "rows; with two classes, describe the one margin.",
          *own, described);
      ++own;
    }
  }
}

std::vector<Check> sameness_checks(const Description& method) {
  const bool classifier = method.kind == Kind::classifier;
  constexpr bool always = true;
  return {{"sweep", "gives the same result alone and inside a sweep", always, sweep},
          {"batch", "scores one row as it does in a batch", classifier, batch},
          {"save-load", "scores the same after saving and loading", method.saves, save_load},
          {"export", "scores as the parts that it describes do", method.exports, described_parts},
          {"threads", "gives the same result on any number of threads", method.threads, threads},
          {"classes-repeat", "repeats its results in all those ways with four classes too", method.classes,
           same_with_classes}};
}

}  // namespace skewbench::host::checks
