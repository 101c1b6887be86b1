// Each step here mirrors one of the host's: pipeline::Tally, LiveModel::predict and core::Calibrator.
#include "onnx/model.hpp"

#include "core/text.hpp"
#include "onnx/inputs.hpp"
#include "onnx/parts.hpp"

namespace skewbench::onnx {
namespace {

Value reduce_rows(Graph& graph, const std::string& operation, const Value& value) {
  if (operation == "ReduceSum") return graph.apply(operation, {value, graph.integers({1})});
  return graph.apply(operation, {value}, {{"axes", Integers{1}}});
}

// What the parts say of one class.
struct Margins {
  Values values;
  Values wins;  // only where pairs vote
};

Value tally_class(Graph& graph, const Margins& margins, bool log_odds) {
  const Value all = graph.side_by_side(margins.values);
  if (log_odds) {
    const Value zero = graph.apply("Sub", {margins.values[0], margins.values[0]});
    const Value terms = graph.side_by_side({zero, graph.apply("Neg", {all})});
    return graph.apply("Neg", {reduce_rows(graph, "ReduceLogSumExp", terms)});
  }
  Value sum = reduce_rows(graph, "ReduceSum", all);
  if (margins.wins.empty()) return sum;
  const Value wins = reduce_rows(graph, "ReduceSum", graph.cast(graph.side_by_side(margins.wins), Type::real));
  const Value size = graph.apply("Add", {graph.apply("Abs", {sum}), graph.number(1)});
  return graph.apply("Add", {wins, graph.apply("Div", {sum, graph.apply("Mul", {graph.number(3), size})})});
}

// A column for each of `present`, which it fills with the classes that the parts score.
Value tally_parts(Graph& graph, const Values& scores, const pipeline::Decomposition& decomposition,
                  core::Labels& present) {
  if (decomposition.scheme == pipeline::Scheme::whole) {
    present = decomposition.parts.front();
    return scores.front();
  }
  std::map<std::uint8_t, Margins> by_class;
  for (std::size_t index = 0; index < scores.size(); ++index) {
    const pipeline::Part& part = decomposition.parts[index];
    by_class[part.back()].values.push_back(scores[index]);
    if (part.size() == 1) continue;
    by_class[part.front()].values.push_back(graph.apply("Neg", {scores[index]}));
    if (decomposition.log_odds) continue;
    const Value wins = graph.apply("Greater", {scores[index], graph.number(0)});
    by_class[part.back()].wins.push_back(wins);
    by_class[part.front()].wins.push_back(graph.apply("Not", {wins}));
  }
  for (const std::uint8_t label : decomposition.absent) by_class.erase(label);
  Values columns;
  for (const auto& [label, margins] : by_class) {
    present.push_back(label);
    columns.push_back(tally_class(graph, margins, decomposition.log_odds));
  }
  return graph.side_by_side(columns);
}

Value score_bag(Graph& graph, const Value& rows, std::size_t width, const pipeline::Bag& bag) {
  Values scores;
  for (const host::Parts& parts : bag.describe(width)) scores.push_back(score_parts(graph, rows, parts));
  if (bag.decomposition.classes == 2) return scores.front();

  core::Labels present;
  const Value learnt = tally_parts(graph, scores, bag.decomposition, present);
  const Value lowest = reduce_rows(graph, "ReduceMin", learnt);
  const Value absent = graph.apply("Sub", {lowest, graph.number(pipeline::below_the_lowest)});
  Integers places(bag.decomposition.classes, std::ssize(present));
  for (std::int64_t place = 0; place < std::ssize(present); ++place) places[present[place]] = place;
  return graph.columns(graph.side_by_side({learnt, absent}), places);
}

Value score_bags(Graph& graph, const Value& rows, const pipeline::LiveModel& live) {
  Value mean;
  for (const pipeline::Bag& bag : live.bags) {
    const Value scores = score_bag(graph, rows, live.saved.preparation.width(), bag);
    const Value share = graph.apply("Div", {scores, graph.number(static_cast<double>(live.bags.size()))});
    mean = mean.empty() ? share : graph.apply("Add", {mean, share});
  }
  return mean;
}

Value clip(Graph& graph, const Value& value, double lowest, double highest) {
  return graph.apply("Clip", {value, graph.number(lowest), graph.number(highest)});
}

Value calibrate(Graph& graph, const Value& score, const core::Calibrator& calibrator) {
  const Doubles& knots = calibrator.knot_scores;
  if (knots.empty()) {
    const Value scaled = graph.apply("Mul", {score, graph.number(calibrator.slope)});
    return graph.apply("Sigmoid", {graph.apply("Add", {scaled, graph.number(calibrator.intercept)})});
  }
  // The line through the knots is a sum of ramps, one from each knot to the next.
  const Doubles& heights = calibrator.knot_probabilities;
  Doubles runs(knots.size(), 1);
  Doubles rises(knots.size());
  for (std::size_t i = 0; i + 1 < knots.size(); ++i) {
    runs[i] = std::max(knots[i + 1] - knots[i], 1e-300);
    rises[i] = heights[i + 1] - heights[i];
  }
  const Value along = graph.apply("Div", {graph.apply("Sub", {score, graph.row(knots)}), graph.row(runs)});
  const Value risen = graph.apply("MatMul", {clip(graph, along, 0, 1), graph.matrix(rises, 1)});
  return clip(graph, graph.apply("Add", {risen, graph.number(heights.front())}), 0, 1);
}

Value calibrate_classes(Graph& graph, const Value& scores, const core::Calibrator& calibrator) {
  Value shares = graph.apply("Softmax", {scores});
  if (calibrator.by_class.empty()) return shares;
  const Value inside = clip(graph, shares, 1e-12, 1 - 1e-12);
  const Value odds = graph.apply("Div", {inside, graph.apply("Sub", {graph.number(1), inside})});
  const Value log_odds = graph.apply("Log", {odds});
  Values each;
  for (const core::Calibrator& own : calibrator.by_class)
    each.push_back(calibrate(graph, graph.columns(log_odds, {std::ssize(each)}), own));
  // Where all are 0, the classes are equally likely.
  const Value all = graph.apply("Add", {graph.side_by_side(each), graph.number(1e-300)});
  return graph.apply("Div", {all, reduce_rows(graph, "ReduceSum", all)});
}

Value predict_labels(Graph& graph, const Value& scores, const pipeline::SavedModel& model) {
  if (model.class_count() == 2)
    return graph.cast(graph.apply("Greater", {scores, graph.number(model.threshold)}), Type::integer);
  const Value moved = model.offsets.empty() ? scores : graph.apply("Add", {scores, graph.row(model.offsets)});
  return graph.apply("ArgMax", {moved}, {{"axis", 1}});
}

}  // namespace

std::string write_model(const pipeline::LiveModel& live, const std::vector<Texts>& levels) {
  const pipeline::SavedModel& model = live.saved;
  const Texts classes = model.spec.label.names();
  const std::size_t width = core::score_width(classes.size());

  Graph graph;
  const Value scores = score_bags(graph, encode_inputs(graph, model, levels), live);
  graph.output("score", scores, Type::real, width);
  if (const auto& calibrator = model.calibrator) {
    const Value chances = (width == 1 ? calibrate : calibrate_classes)(graph, scores, *calibrator);
    graph.output("probability", chances, Type::real, width);
  }
  const Value labels = predict_labels(graph, scores, model);
  graph.output("predicted", graph.apply("Gather", {graph.texts(classes), labels}), Type::text, 1);

  std::map<std::string, std::string> metadata{{"classifier", model.classifier}, {"target", model.spec.label.name}};
  for (std::size_t label = 0; label < classes.size(); ++label)
    metadata["class_" + std::to_string(label)] = classes[label];
  if (width == 1) metadata["threshold"] = core::format_number(model.threshold);
  return graph.finish(metadata);
}

}  // namespace skewbench::onnx
