#include "onnx/inputs.hpp"

#include <cmath>

#include "data/apply/spellings.hpp"

namespace skewbench::onnx {
namespace {

// The number features, side by side.
struct Numbers {
  std::vector<std::size_t> features;
  Value values;

  Doubles each(const auto& figure) const {
    Doubles figures(features.size());
    std::ranges::transform(features, figures.begin(), figure);
    return figures;
  }
};

// Such as -999. They are looked for as whole millionths, since the operator has no keys of double precision.
Value find_wild_codes(Graph& graph, const Numbers& numbers, const data::TableSpec& spec) {
  const auto limit = [&](double data::Plausible::*end) {
    return graph.row(numbers.each([&](std::size_t k) { return data::plausible_range(spec.features[k]).*end; }));
  };
  const Value far = graph.apply("Or", {graph.apply("Less", {numbers.values, limit(&data::Plausible::lowest)}),
                                       graph.apply("Greater", {numbers.values, limit(&data::Plausible::highest)})});
  constexpr double million = 1e6;
  constexpr double beyond_codes = 2e12;
  std::set<std::int64_t> keys;
  for (const double code : data::wild_codes()) keys.insert(std::llrint(code * million));
  const Value suspects = graph.apply("Where", {far, numbers.values, graph.number(0)});
  const Value bounded = graph.apply("Clip", {suspects, graph.number(-beyond_codes), graph.number(beyond_codes)});
  const Value millionths = graph.apply("Round", {graph.apply("Mul", {bounded, graph.number(million)})});
  const Value places = graph.find(graph.cast(millionths, Type::integer), Integers(keys.begin(), keys.end()));
  return graph.apply("Less", {places, graph.integers({std::ssize(keys)})});
}

Value find_gaps(Graph& graph, const Numbers& numbers, const data::TableSpec& spec) {
  const Value not_numbers = graph.apply("Not", {graph.apply("Equal", {numbers.values, numbers.values})});
  Value gaps = graph.apply("Or", {not_numbers, find_wild_codes(graph, numbers, spec)});
  // Each round tries the next code of every feature that has one.
  for (std::size_t round = 0;; ++round) {
    const Doubles codes = numbers.each([&](std::size_t k) {
      const Doubles own = data::gap_codes(spec, spec.features[k]);
      return round < own.size() ? own[round] : formats::gap;
    });
    if (std::ranges::none_of(codes, formats::is_number)) return gaps;
    gaps = graph.apply("Or", {gaps, graph.apply("Equal", {numbers.values, graph.row(codes)})});
  }
}

// The filled and scaled values, and then for each a flag that is 1 at a gap.
Value encode_numbers(Graph& graph, const Numbers& numbers, const pipeline::SavedModel& model) {
  const std::vector<pipeline::Feature>& features = model.preparation.features;
  const Doubles fills = numbers.each(
      [&](std::size_t k) { return model.preparation.raw && features[k].shows_gaps ? formats::gap : features[k].fill; });
  const Doubles offsets = numbers.each([&](std::size_t k) { return features[k].offset; });
  const Doubles spreads =
      numbers.each([&](std::size_t k) { return features[k].spread > 0 ? features[k].spread : HUGE_VAL; });

  const Value gaps = find_gaps(graph, numbers, model.spec);
  const Value filled = graph.apply("Where", {gaps, graph.row(fills), numbers.values});
  const Value scaled = graph.apply("Div", {graph.apply("Sub", {filled, graph.row(offsets)}), graph.row(spreads)});
  return graph.side_by_side({scaled, graph.cast(gaps, Type::real)});
}

Value encode_category(Graph& graph, const Value& input, const pipeline::SavedModel& model, std::size_t k,
                      const Texts& levels) {
  // Indicators are made from the level's raw code, since a table of them would grow with the square of the levels.
  const pipeline::Preparation& all = model.preparation;
  pipeline::Preparation alone{.features = {all.features[k]}, .raw = !all.target_encoded(k)};
  if (all.target_encoded(k)) alone.encodings = {all.encodings[k]};
  const std::size_t width = alone.width();

  Texts texts;
  Doubles table;
  const auto add_level = [&](double level) {
    table.resize(table.size() + width);
    alone.encode({&level, 1}, std::span(table).last(width));
  };
  for (const auto& [text, level] : data::spellings(model.spec, model.spec.features[k], levels)) {
    texts.push_back(text);
    add_level(level);
  }
  add_level(data::new_level);
  Value encoded = graph.look_up(graph.find(input, std::move(texts)), table, width);
  if (all.raw || all.target_encoded(k)) return encoded;

  Doubles codes(all.features[k].levels.size());
  std::iota(codes.begin(), codes.end(), 0);
  return graph.cast(graph.apply("Equal", {encoded, graph.row(codes)}), Type::real);
}

// Where each column of an encoded row is, among those of encode_numbers and then of each encode_category.
Integers places_of_columns(const pipeline::SavedModel& model, const std::vector<std::size_t>& numbers) {
  const std::int64_t count = std::ssize(numbers);
  Integers next(model.spec.features.size());
  for (std::int64_t i = 0; i < count; ++i) next[numbers[i]] = i;
  std::int64_t next_of_category = 2 * count;
  Integers places;
  for (const std::size_t k : model.preparation.sources())
    places.push_back(model.spec.features[k].categorical() ? next_of_category++
                                                          : std::exchange(next[k], next[k] + count));
  return places;
}

}  // namespace

std::string input_name(const data::TableSpec& spec, std::size_t feature) {
  std::string name = spec.features[feature].name;
  if (name != "score" && name != "probability" && name != "predicted") return name;
  do name += " (input)";
  while (std::ranges::count(spec.features, name, &data::FeatureSpec::name) > 0);
  return name;
}

Value encode_inputs(Graph& graph, const pipeline::SavedModel& model, const std::vector<Texts>& levels) {
  const std::vector<data::FeatureSpec>& features = model.spec.features;
  Values inputs;
  Values number_inputs;
  Numbers numbers;
  for (std::size_t k = 0; k < features.size(); ++k) {
    inputs.push_back(graph.input(input_name(model.spec, k), features[k].categorical() ? Type::text : Type::real));
    if (features[k].categorical()) continue;
    numbers.features.push_back(k);
    number_inputs.push_back(inputs[k]);
  }

  Values pieces;
  if (!number_inputs.empty()) {
    numbers.values = graph.side_by_side(number_inputs);
    pieces.push_back(encode_numbers(graph, numbers, model));
  }
  for (std::size_t k = 0; k < features.size(); ++k)
    if (features[k].categorical()) pieces.push_back(encode_category(graph, inputs[k], model, k, levels[k]));
  return graph.columns(graph.side_by_side(pieces), places_of_columns(model, numbers.features));
}

}  // namespace skewbench::onnx
