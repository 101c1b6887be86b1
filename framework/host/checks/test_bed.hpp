// What a check is, the small problems that it poses, and how it puts them to a sampler or a classifier.
#pragma once

#include <fmt/core.h>

#include "host/checks/runner.hpp"

namespace skewbench::host::checks {

// Fails the check unless it holds.
template <class... Arguments>
void require(bool holds, fmt::format_string<Arguments...> explanation, Arguments&&... arguments) {
  if (!holds) throw std::runtime_error(fmt::format(explanation, std::forward<Arguments>(arguments)...));
}

// Thrown by a check that turns out not to apply.
struct Skip : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Shape {
  std::size_t positives = 30;
  std::size_t negatives = 90;
  std::size_t features = 4;
  double shift = 1;  // between the classes' means, in each feature
  std::uint64_t seed = 1;
  std::size_t test_rows = 75;
  std::vector<std::size_t> further{};  // the sizes of the classes 2 and 3, if there are such
};

// Classes of unit variance, in random order. A further class is as far from the first two as they are from each other.
struct Problem {
  explicit Problem(const Shape& shape = {});

  core::Samples train;
  core::Samples test;
  std::vector<std::int32_t> categories;  // as columns/1 has them, or empty
};

// What may differ between the calls of a sweep.
struct Conditions {
  Settings settings;
  std::string change = "the given settings";
  std::uint64_t seed = 1;
  double positive_weight = 1;
};

// The subject, loaded and started.
struct TestBed {
  explicit TestBed(const Subject& checked);

  // A bridge declares weights, though the class behind it may take none.
  bool takes_weights() const;

  // The same, but its ordinary problem has four classes. Throws Skip if the method then takes only two.
  TestBed with_more_classes() const;
  Problem problem() const { return Problem(shape); }

  // Each differs from `given` in one parameter, the seed or the weight.
  std::vector<Conditions> variations() const;

  // A sampler's rows or a classifier's test scores, as bytes.
  std::string outcome(Session& session, const Problem& problem, const Conditions& conditions) const;
  std::string outcome(const Problem& problem, const Conditions& conditions) const;
  std::string outcome(const Problem& problem) const { return outcome(problem, given); }

  const Subject& subject;
  Method method;
  Conditions given;
  Shape shape;
};

// A classifier after a fit on its own copy of a problem, which it cannot spoil for the next call.
struct Trained {
  Trained(const TestBed& bed, Problem posed, double positive_weight = 1);

  std::vector<double> scores() const { return score(core::Matrix(problem.test.x)); }
  std::vector<double> score(const core::Matrix& rows) const {
    return model.score(rows, nullptr, problem.train.classes);
  }

  Problem problem;
  Session session;
  Model model;
};

struct Check {
  const char* name;
  const char* claim;
  bool applies;
  void (*run)(const TestBed&);
  bool only_warns = false;
};

// The first three are those without which no other can pass.
std::vector<Check> checks_for(const Subject& subject);

// Its parts, with those that do not apply.
std::vector<Check> sameness_checks(const Description& method);
std::vector<Check> awkward_row_checks(const Subject& subject);
std::vector<Check> class_checks(const Description& method);

// For checks that are made with two classes and with more.
void same_seed(const TestBed& bed);

// For checks of plain rows and of raw ones: what export/1 describes gives these scores.
void require_true_parts(const Model& model, const core::Matrix& rows, const std::vector<double>& scores);

}  // namespace skewbench::host::checks
