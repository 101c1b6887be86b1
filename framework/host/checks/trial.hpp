// The small problems that the checks pose, and one way to put them to a sampler or a classifier.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <vector>

#include "host/checks/runner.hpp"
#include "host/method.hpp"

namespace skewbench::host::checks {

// Fails the check unless it holds.
template <class... Arguments>
void require(bool holds, fmt::format_string<Arguments...> explanation, Arguments&&... arguments) {
  if (!holds) throw std::runtime_error(fmt::format(explanation, std::forward<Arguments>(arguments)...));
}

struct Shape {
  std::size_t positives = 30;
  std::size_t negatives = 90;
  std::size_t features = 4;
  double shift = 1;  // between the classes' means, in each feature
  std::uint64_t seed = 1;
  std::size_t test_rows = 75;
};

// Two classes of unit variance, in random order.
struct Problem {
  explicit Problem(const Shape& shape = {});

  core::Samples train;
  core::Samples test;
  std::vector<std::int32_t> categories;  // as columns/1 has them, or empty
};

// What may differ between the calls of a sweep.
struct Conditions {
  Settings settings;
  std::uint64_t seed = 1;
  double positive_weight = 1;
  std::string change = "the given settings";
};

class TestBed {
 public:
  TestBed(const Description& description, const Settings& settings, Position position = {});

  const Description& description() const { return description_; }
  const Method& method() const { return method_; }
  const Conditions& given() const { return given_; }
  const Position& position() const { return position_; }

  // A bridge declares weights, though the class behind it may take none.
  bool takes_weights() const;

  // Each differs from given() in one parameter, the seed or the weight.
  std::vector<Conditions> variations() const;

  Model fit(Session& session, const Problem& problem, const Conditions& conditions) const;

  // A sampler's rows or a classifier's test scores, as bytes.
  std::string outcome(Session& session, const Problem& problem, const Conditions& conditions) const;

  // These use a fresh session, on a copy that the method cannot spoil for the next call.
  std::string outcome(Problem problem, const Conditions& conditions) const;
  std::vector<double> scores(Problem problem, double positive_weight = 1) const;

 private:
  Description description_;
  Method method_;
  Conditions given_;
  Position position_;
};

std::vector<double> weights_of(const core::Labels& labels, double positive_weight);

}  // namespace skewbench::host::checks
