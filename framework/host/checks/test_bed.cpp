#include "host/checks/test_bed.hpp"

#include <cmath>
#include <numbers>

#include "core/bytes.hpp"
#include "core/random.hpp"
#include "core/text.hpp"

namespace skewbench::host::checks {
namespace {

// In shifts. In any two features that are side by side, the four classes are at the corners of a rhombus.
double class_mean(std::size_t label, std::size_t feature) {
  if (label < 2) return static_cast<double>(label) - 0.5;
  return (label + feature) % 2 == 0 ? 0.87 : -0.87;
}

core::Samples draw(const Shape& shape, core::Random& random) {
  core::Samples samples;
  samples.classes = 2 + shape.further.size();
  samples.y.assign(shape.positives, 1);
  samples.y.insert(samples.y.end(), shape.negatives, 0);
  for (std::size_t i = 0; i < shape.further.size(); ++i) samples.y.insert(samples.y.end(), shape.further[i], 2 + i);
  random.shuffle(samples.y);
  samples.x = core::Matrix(samples.y.size(), shape.features);
  for (std::size_t i = 0; i < samples.x.rows; ++i) {
    for (std::size_t j = 0; j < shape.features; ++j) {
      const double radius = std::sqrt(-2 * std::log(1 - random.uniform()));
      samples.x.row(i)[j] =
          radius * std::cos(2 * std::numbers::pi * random.uniform()) + shape.shift * class_mean(samples.y[i], j);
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

Model fit(Session& session, const core::Labels& labels, const Conditions& conditions) {
  std::vector<double> weights(labels.size());
  for (std::size_t i = 0; i < labels.size(); ++i) weights[i] = labels[i] != 0 ? conditions.positive_weight : 1;
  Remarks unread;
  return session.fit(conditions.settings, weights, conditions.seed, unread);
}

}  // namespace

Problem::Problem(const Shape& shape) {
  core::Random random(shape.seed);
  train = draw(shape, random);
  Shape tested = shape;
  tested.positives = shape.test_rows / 2;
  tested.negatives = shape.test_rows - tested.positives;
  std::ranges::fill(tested.further, tested.positives);
  test = draw(tested, random);
}

TestBed::TestBed(const Subject& checked) : subject(checked), method(checked.method), given{checked.settings} {
  allow_threads(1);  // whatever an earlier check in this process allowed
  method.prepare(given.settings, false);
}

bool TestBed::takes_weights() const {
  try {
    if (subject.method.takes_weights) method.prepare(given.settings, true);
    return subject.method.takes_weights;
  } catch (const MethodError&) {
    return false;
  }
}

TestBed TestBed::with_more_classes() const {
  if (!method.takes_classes(given.settings)) throw Skip("with these settings the method takes two classes at a time");
  TestBed bed = *this;
  bed.shape.further = {50, 15};
  return bed;
}

std::vector<Conditions> TestBed::variations() const {
  const std::vector<Value>& values = given.settings.values;
  std::vector<Conditions> result{{given.settings, "another seed", 2}};
  if (takes_weights()) result.push_back({given.settings, "weight=3", 1, 3});
  for (const Parameter& parameter : subject.method.parameters) {
    const auto present = std::ranges::find(values, parameter.name, &Value::name);
    for (const std::string& text : other_values(parameter, present != values.end() ? &*present : nullptr)) {
      try {
        const Settings settings = with_value(subject.method, given.settings, parameter, text);
        method.prepare(settings, false);
        if (shape.further.empty() || method.takes_classes(settings))
          result.push_back({settings, parameter.name + '=' + text});
      } catch (const std::runtime_error&) {
        continue;  // a value that a study would refuse
      }
    }
  }
  return result;
}

std::string TestBed::outcome(Session& session, const Problem& problem, const Conditions& conditions) const {
  if (subject.method.kind == Kind::classifier)
    return core::pack(fit(session, problem.train.y, conditions).score(problem.test.x, nullptr, problem.train.classes));
  Remarks unread;
  const SamplerOutput sample = session.resample(conditions.settings, conditions.seed, unread);
  return core::pack(sample.kept, sample.added.x.values, sample.added.y);
}

std::string TestBed::outcome(const Problem& problem, const Conditions& conditions) const {
  const Problem copy = problem;  // a faulty method may write to it
  Session session = method.open(copy.train, copy.categories);
  return outcome(session, copy, conditions);
}

Trained::Trained(const TestBed& bed, Problem posed, double positive_weight)
    : problem(std::move(posed)),
      session(bed.method.open(problem.train)),
      model(fit(session, problem.train.y, {.settings = bed.given.settings, .positive_weight = positive_weight})) {}

}  // namespace skewbench::host::checks
