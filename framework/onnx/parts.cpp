#include "onnx/parts.hpp"

namespace skewbench::onnx {
namespace {

Value sum_slopes(Graph& graph, const Value& rows, const core::Matrix& slopes) {
  Doubles by_column;
  for (std::size_t j = 0; j < slopes.columns; ++j)
    for (std::size_t sum = 0; sum < slopes.rows; ++sum) by_column.push_back(slopes.row(sum)[j]);
  return graph.apply("MatMul", {rows, graph.matrix(by_column, slopes.rows)});
}

// -gamma (x - c)^2 is multiplied out, so that matrix products do the work. Measured from the centres' mean, its terms
// do not cancel.
Value sum_gaussians(Graph& graph, const Value& rows, const host::Gaussians& part, std::size_t sums) {
  const std::size_t count = part.centres.rows;
  const std::size_t width = part.centres.columns;
  Doubles mean(width);
  for (std::size_t i = 0; i < count; ++i)
    for (std::size_t j = 0; j < width; ++j) mean[j] += part.centres.row(i)[j] / static_cast<double>(count);

  const std::size_t shapes = part.gammas.rows;
  Doubles of_squares(width * shapes);
  Doubles of_values(width * count);
  Doubles constants(count);
  Doubles weights(count * sums);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < width; ++j) {
      const double centre = part.centres.row(i)[j] - mean[j];
      of_squares[j * shapes + i % shapes] = -part.gamma(i, j);
      of_values[j * count + i] = 2 * part.gamma(i, j) * centre;
      constants[i] -= part.gamma(i, j) * centre * centre;
    }
    weights[i * sums + part.sum] = part.weights[i];
  }
  const Value x = graph.apply("Sub", {rows, graph.row(mean)});
  const Value quadratic = graph.apply("MatMul", {graph.apply("Mul", {x, x}), graph.matrix(of_squares, shapes)});
  const Value linear = graph.apply("MatMul", {x, graph.matrix(of_values, count)});
  const Value exponents = graph.apply("Add", {graph.apply("Add", {linear, quadratic}), graph.row(constants)});
  return graph.apply("MatMul", {graph.apply("Exp", {exponents}), graph.matrix(weights, sums)});
}

Value score_shares(Graph& graph, const Value& sums, const host::Parts& parts) {
  const auto [total, margin] = parts.shares.value();
  const auto with_margin = [&, extra = margin](const Value& x) { return graph.apply("Add", {x, graph.number(extra)}); };
  const Value against = parts.sums() == 1 ? with_margin(graph.apply("Sub", {graph.number(total), sums}))
                                          : graph.number(total + static_cast<double>(parts.sums()) * margin);
  return graph.apply("Log", {graph.apply("Div", {with_margin(sums), against})});
}

}  // namespace

Value score_parts(Graph& graph, const Value& rows, const host::Parts& parts) {
  const Value first = graph.columns(rows, {0});
  const Value zeros = graph.cast(graph.apply("Less", {first, first}), Type::real);  // whatever the row holds
  Value sums = graph.apply("Add", {zeros, graph.row(parts.intercepts)});
  const auto add = [&](const Value& more) { sums = graph.apply("Add", {sums, more}); };
  if (parts.slopes.rows > 0) add(sum_slopes(graph, rows, parts.slopes));
  for (const host::Gaussians& part : parts.gaussians) add(sum_gaussians(graph, rows, part, parts.sums()));
  if (!parts.trees.empty()) add(sum_trees(graph, rows, parts));
  return parts.shares ? score_shares(graph, sums, parts) : sums;
}

}  // namespace skewbench::onnx
