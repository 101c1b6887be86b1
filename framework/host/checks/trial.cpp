#include "host/checks/trial.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/bytes.hpp"
#include "core/random.hpp"
#include "core/text.hpp"

namespace skewbench::host::checks {
namespace {

core::Samples draw(const Shape& shape, core::Random& random) {
  core::Samples samples{core::Matrix(shape.positives + shape.negatives, shape.features),
                        core::Labels(shape.positives, 1)};
  samples.y.resize(samples.x.rows, 0);
  random.shuffle(samples.y);
  for (std::size_t i = 0; i < samples.x.rows; ++i) {
    for (double& value : samples.x.row(i)) {
      const double radius = std::sqrt(-2 * std::log(1 - random.uniform()));
      value = radius * std::cos(2 * std::numbers::pi * random.uniform()) + shape.shift * (samples.y[i] - 0.5);
    }
  }
  return samples;
}

// Values near the present one. Some may be out of the parameter's range.
std::vector<std::string> other_values(const Parameter& parameter, const Value* present) {
  if (parameter.type == Type::flag) return {"true", "false"};
  if (parameter.type == Type::rate) return {"50%", "300%"};
  if (parameter.type == Type::text) return parameter.choices;
  const double number = present != nullptr ? present->number : 0;
  if (number == 0) return {"1", "0.1"};
  return {core::format_number(2 * number),
          core::format_number(parameter.type == Type::integer ? std::floor(number / 2) : number / 2)};
}

Settings with_value(const Description& method, Settings settings, const Parameter& parameter, std::string_view text) {
  std::erase_if(settings.values, [&](const Value& value) {
    const Parameter* other = method.parameter(value.name);
    return other != nullptr && (other == &parameter || other->replaces == parameter.name);
  });
  settings.values.push_back(parse_value(parameter, text));
  return settings;
}

}  // namespace

Problem::Problem(const Shape& shape) {
  core::Random random(shape.seed);
  train = draw(shape, random);
  test = draw({shape.test_rows / 2, (shape.test_rows + 1) / 2, shape.features, shape.shift}, random);
}

std::vector<double> weights_of(const core::Labels& labels, double positive_weight) {
  std::vector<double> weights(labels.size());
  for (std::size_t i = 0; i < labels.size(); ++i) weights[i] = labels[i] != 0 ? positive_weight : 1;
  return weights;
}

TestBed::TestBed(const Description& description, const Settings& settings, Position position)
    : description_(description), method_(description), given_{settings}, position_(std::move(position)) {
  method_.prepare(settings, false);
}

bool TestBed::takes_weights() const {
  try {
    if (description_.takes_weights) method_.prepare(given_.settings, true);
    return description_.takes_weights;
  } catch (const MethodError&) {
    return false;
  }
}

std::vector<Conditions> TestBed::variations() const {
  const std::vector<Value>& values = given_.settings.values;
  std::vector<Conditions> result{{given_.settings, 2, 1, "another seed"}};
  if (takes_weights()) result.push_back({given_.settings, 1, 3, "weight=3"});
  for (const Parameter& parameter : description_.parameters) {
    const auto present = std::ranges::find(values, parameter.name, &Value::name);
    for (const std::string& text : other_values(parameter, present != values.end() ? &*present : nullptr)) {
      try {
        const Settings settings = with_value(description_, given_.settings, parameter, text);
        method_.prepare(settings, false);
        result.push_back({settings, 1, 1, parameter.name + '=' + text});
      } catch (const std::runtime_error&) {
        continue;  // a value that a study would refuse
      }
    }
  }
  return result;
}

Model TestBed::fit(Session& session, const Problem& problem, const Conditions& conditions) const {
  Remarks unread;
  return session.fit(conditions.settings, weights_of(problem.train.y, conditions.positive_weight), conditions.seed,
                     unread);
}

std::string TestBed::outcome(Session& session, const Problem& problem, const Conditions& conditions) const {
  if (description_.kind == Kind::classifier) return core::pack(fit(session, problem, conditions).score(problem.test.x));
  Remarks unread;
  const SamplerOutput sample = session.resample(conditions.settings, conditions.seed, unread);
  return core::pack(sample.kept, sample.added.x.values, sample.added.y);
}

// NOLINTBEGIN(performance-unnecessary-value-param): a faulty method may write to the rows that it is given
std::string TestBed::outcome(Problem problem, const Conditions& conditions) const {
  Session session = method_.open(problem.train, problem.categories);
  return outcome(session, problem, conditions);
}

std::vector<double> TestBed::scores(Problem problem, double positive_weight) const {
  Session session = method_.open(problem.train, problem.categories);
  return fit(session, problem, {given_.settings, given_.seed, positive_weight}).score(problem.test.x);
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace skewbench::host::checks
