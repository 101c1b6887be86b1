#include "host/parts.hpp"

#include <cmath>
#include <exception>
#include <stdexcept>

namespace skewbench::host {
namespace {

void require_sound(bool holds, const char* fault) {
  if (!holds) throw std::invalid_argument(fault);
}

std::vector<double> finite_copy(const double* values, std::size_t count) {
  std::vector<double> copy(values, values + count);
  require_sound(std::ranges::all_of(copy, [](double value) { return std::isfinite(value); }),
                "a number that is NaN or infinite");
  return copy;
}

core::Matrix finite_copy(const sb_matrix& matrix) {
  core::Matrix copy(matrix.rows, matrix.columns);
  std::ranges::copy(finite_copy(matrix.values, copy.values.size()), copy.values.begin());
  return copy;
}

void add_intercept(Parts& parts, std::size_t sum, double intercept) {
  require_sound(sum < parts.sums(), "a part for a score that the model lacks");
  require_sound(std::isfinite(intercept), "an intercept that is NaN or infinite");
  parts.intercepts[sum] += intercept;
}

void add_linear(Parts& parts, std::size_t sum, const double* slopes, double intercept) {
  add_intercept(parts, sum, intercept);
  if (parts.slopes.rows == 0) parts.slopes = core::Matrix(parts.sums(), parts.columns);
  const std::span<double> row = parts.slopes.row(sum);
  std::ranges::transform(row, finite_copy(slopes, parts.columns), row.begin(), std::plus());
}

void add_gaussians(Parts& parts, std::size_t sum, const sb_matrix* centres, const sb_matrix* gammas,
                   const double* weights, double bias) {
  add_intercept(parts, sum, bias);
  if (centres->rows == 0) return;
  const bool one_each = gammas->rows == centres->rows && gammas->columns == centres->columns;
  require_sound(centres->columns == parts.columns && (one_each || gammas->rows * gammas->columns == 1),
                "Gaussians of the wrong shape");
  parts.gaussians.push_back({sum, finite_copy(*centres), finite_copy(*gammas), finite_copy(weights, centres->rows)});
}

void add_tree(Parts& parts, std::size_t sum, const sb_node* nodes, const sb_matrix* answers) {
  Tree tree{sum, {nodes, nodes + answers->rows}, finite_copy(*answers)};
  require_sound(!tree.answers.values.empty() && sum < parts.sums() && answers->columns <= parts.sums() - sum,
                "a tree with answers of the wrong shape");
  std::vector<std::size_t> parents(tree.nodes.size());
  for (std::size_t i = 0; i < tree.nodes.size(); ++i) {
    const sb_node& node = tree.nodes[i];
    require_sound(parents[i] == (i > 0 ? 1 : 0), "a node that has no parent, or several");
    require_sound(std::isfinite(node.weight) && node.weight >= 0, "a node whose weight is negative or not finite");
    if (is_leaf(node)) continue;
    require_sound(node.left > i && node.left < tree.nodes.size() - 1, "a node whose children do not come after it");
    require_sound(node.column < parts.columns + parts.lookups.size() && !std::isnan(node.threshold),
                  "a cut at NaN, or in a column that is not there");
    ++parents[node.left];
    ++parents[node.left + 1];
  }
  parts.trees.push_back(std::move(tree));
}

void add_lookup(Parts& parts, const sb_lookup* given) {
  const Lookup& lookup = parts.lookups.emplace_back(Lookup{{given->columns, given->columns + given->column_count},
                                                           {given->strides, given->strides + given->column_count},
                                                           {given->keys, given->keys + given->key_count},
                                                           finite_copy(given->values, given->key_count),
                                                           finite_copy(&given->otherwise, 1)[0]});
  require_sound(!lookup.columns.empty() && std::ranges::max(lookup.columns) < parts.columns,
                "a lookup in a column that is not there");
  require_sound(std::ranges::adjacent_find(lookup.keys, std::greater_equal()) == lookup.keys.end(),
                "a lookup whose keys do not ascend");
}

void set_shares(Parts& parts, double total, double margin) {
  require_sound(std::isfinite(total + margin) && total > 0 && margin > 0, "shares without a total and a margin");
  parts.shares = {total, margin};
}

// No exception may unwind through the method's frames, so the first one waits here.
struct Collector {
  Parts parts;
  std::exception_ptr failure;

  template <auto add, class... Arguments>
  static void take(void* context, Arguments... arguments) noexcept {
    Collector& collector = *static_cast<Collector*>(context);
    try {
      if (!collector.failure) add(collector.parts, arguments...);
    } catch (const std::exception&) {
      collector.failure = std::current_exception();
    }
  }

  static std::uint32_t take_lookup(void* context, const sb_lookup* lookup) noexcept {
    const Parts& so_far = static_cast<Collector*>(context)->parts;
    const std::size_t column = so_far.columns + so_far.lookups.size();
    take<add_lookup>(context, lookup);
    return static_cast<std::uint32_t>(column);
  }
};

}  // namespace

double Gaussians::exponent(std::size_t centre, std::span<const double> row) const {
  double total = 0;
  for (std::size_t j = 0; j < row.size(); ++j) total -= gamma(centre, j) * std::pow(row[j] - centres.row(centre)[j], 2);
  return total;
}

double Lookup::value(std::span<const double> row) const {
  double key = 0;
  for (std::size_t i = 0; i < columns.size(); ++i) key += row[columns[i]] * static_cast<double>(strides[i]);
  const auto as_double = [](std::int64_t whole) { return static_cast<double>(whole); };
  const auto found = std::ranges::lower_bound(keys, key, {}, as_double);
  return found != keys.end() && as_double(*found) == key ? values[found - keys.begin()] : otherwise;
}

std::span<const double> Parts::answers(const Tree& tree, std::span<const double> row, std::uint32_t from) const {
  while (!is_leaf(tree.nodes[from])) from = child(tree.nodes[from], row);
  return tree.answers.row(from);
}

std::vector<double> Parts::plain_sums(std::span<const double> row) const {
  std::vector<double> all = intercepts;
  for (std::size_t sum = 0; sum < slopes.rows; ++sum)
    all[sum] += std::inner_product(row.begin(), row.end(), slopes.row(sum).begin(), 0.0);
  for (const Tree& tree : trees) {
    std::size_t sum = tree.sum;
    for (const double answer : answers(tree, row)) all[sum++] += answer;
  }
  return all;
}

double Parts::score_of(double sum) const {
  if (!shares) return sum;
  const auto [total, margin] = *shares;
  return std::log((sum + margin) / (sums() == 1 ? total - sum + margin : total + static_cast<double>(sums()) * margin));
}

std::vector<double> Parts::score(std::span<const double> row) const {
  std::vector<double> scores = plain_sums(row);
  for (const Gaussians& part : gaussians)
    for (std::size_t i = 0; i < part.weights.size(); ++i)
      scores[part.sum] += part.weights[i] * std::exp(part.exponent(i, row));
  for (double& sum : scores) sum = score_of(sum);
  return scores;
}

Parts collect_parts(std::size_t columns, std::size_t sums, const std::function<void(const sb_parts&)>& describe) {
  Collector collector{{columns, std::vector<double>(sums)}, nullptr};
  describe({&collector, columns, Collector::take<add_linear>, Collector::take<add_gaussians>, Collector::take<add_tree>,
            Collector::take_lookup, Collector::take<set_shares>});
  if (collector.failure) std::rethrow_exception(collector.failure);
  return std::move(collector.parts);
}

}  // namespace skewbench::host
