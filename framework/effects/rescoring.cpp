#include "effects/rescoring.hpp"

#include <cmath>
#include <set>

namespace skewbench::effects {

namespace {

// Those of the row on which a cut depends.
std::span<const std::uint32_t> columns_cut(const host::Parts& parts, const sb_node& node) {
  if (host::is_leaf(node)) return {};
  if (node.column < parts.columns) return {&node.column, 1};
  return parts.lookups[node.column - parts.columns].columns;
}

constexpr std::uint32_t no_node = UINT32_MAX;

// For each node, the first on the way to it that cuts a column in focus.
core::Rows first_cuts(const host::Parts& parts, const host::Tree& tree, const std::vector<bool>& in_focus) {
  core::Rows first(tree.nodes.size(), no_node);
  for (std::uint32_t at = 0; at < first.size(); ++at) {
    const sb_node& node = tree.nodes[at];
    for (const std::uint32_t column : columns_cut(parts, node))
      if (in_focus[column]) first[at] = std::min(first[at], at);
    if (!host::is_leaf(node)) first[node.left] = first[node.left + 1] = first[at];
  }
  return first;
}

}  // namespace

PartRescorer::PartRescorer(host::Parts parts, const core::Matrix& rows)
    : parts_(std::move(parts)), rows_(&rows), trees_of_column_(rows.columns), sums_(rows.rows, parts_.sums()) {
  for (std::uint32_t index = 0; index < parts_.trees.size(); ++index)
    for (const sb_node& node : parts_.trees[index].nodes)
      for (const std::uint32_t column : columns_cut(parts_, node)) trees_of_column_[column].push_back(index);
  leaves_.assign(parts_.trees.size(), core::Rows(rows.rows));
  for (std::size_t i = 0; i < rows.rows; ++i) {
    std::ranges::copy(parts_.plain_sums(rows.row(i)), sums_.row(i).begin());
    for (std::size_t index = 0; index < leaves_.size(); ++index) {
      const std::vector<sb_node>& nodes = parts_.trees[index].nodes;
      for (std::uint32_t& at = leaves_[index][i]; !host::is_leaf(nodes[at]);) at = parts_.child(nodes[at], rows.row(i));
    }
  }
  for (const host::Gaussians& part : parts_.gaussians) {
    core::Matrix& exponents = exponents_.emplace_back(rows.rows, part.centres.rows);
    for (std::size_t i = 0; i < rows.rows; ++i)
      for (std::size_t c = 0; c < exponents.columns; ++c) exponents.row(i)[c] = part.exponent(c, rows.row(i));
  }
  other_sums_ = sums_;
}

void PartRescorer::focus(std::span<const std::size_t> columns) {
  columns_.assign(columns.begin(), columns.end());
  first_values_ = core::Matrix(rows_->rows, columns.size());
  for (std::size_t i = 0; i < rows_->rows; ++i)
    for (std::size_t j = 0; j < columns.size(); ++j) first_values_.row(i)[j] = rows_->row(i)[columns[j]];
  find_arrivals();
  other_sums_ = sums_;
  add_focused(other_sums_, -1);
}

void PartRescorer::find_arrivals() {
  std::vector<bool> in_focus(rows_->columns);
  for (const std::size_t column : columns_) in_focus[column] = true;
  std::set<std::uint32_t> trees;
  for (const std::size_t column : columns_)
    trees.insert(trees_of_column_[column].begin(), trees_of_column_[column].end());
  arrivals_.clear();
  for (const std::uint32_t index : trees) {
    const core::Rows first = first_cuts(parts_, parts_.trees[index], in_focus);
    for (std::uint32_t i = 0; i < rows_->rows; ++i)
      if (const std::uint32_t node = first[leaves_[index][i]]; node != no_node) arrivals_.push_back({i, index, node});
  }
}

void PartRescorer::add_focused(core::Matrix& sums, double sign) const {
  for (std::size_t sum = 0; sum < parts_.slopes.rows; ++sum)
    for (std::size_t i = 0; i < sums.rows; ++i)
      for (const std::size_t j : columns_) sums.row(i)[sum] += sign * parts_.slopes.row(sum)[j] * rows_->row(i)[j];
  for (const auto& [i, index, node] : arrivals_) {
    const host::Tree& tree = parts_.trees[index];
    std::size_t sum = tree.sum;
    for (const double answer : parts_.answers(tree, rows_->row(i), node)) sums.row(i)[sum++] += sign * answer;
  }
}

void PartRescorer::add_gaussians(std::size_t index, core::Matrix& sums) const {
  const host::Gaussians& part = parts_.gaussians[index];
  core::Matrix gammas(columns_.size(), part.centres.rows);
  core::Matrix centres = gammas;
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    for (std::size_t c = 0; c < centres.columns; ++c) {
      gammas.row(j)[c] = part.gamma(c, columns_[j]);
      centres.row(j)[c] = part.centres.row(c)[columns_[j]];
    }
  }
  std::vector<double> exponents;
  for (std::size_t i = 0; i < sums.rows; ++i) {
    exponents.assign(exponents_[index].row(i).begin(), exponents_[index].row(i).end());
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      const double was = first_values_.row(i)[j];
      const double now = rows_->row(i)[columns_[j]];
      for (std::size_t c = 0; c < exponents.size(); ++c)
        exponents[c] += gammas.row(j)[c] * (was - now) * (was + now - 2 * centres.row(j)[c]);
    }
    const auto term = [](double weight, double exponent) { return weight * std::exp(static_cast<float>(exponent)); };
    sums.row(i)[part.sum] +=
        std::inner_product(part.weights.begin(), part.weights.end(), exponents.begin(), 0.0, std::plus(), term);
  }
}

std::vector<double> PartRescorer::scores() const {
  core::Matrix sums = other_sums_;
  add_focused(sums, 1);
  // Rounding away what taking out and adding has left lets equal scores tie again.
  constexpr double unit = 0x1p-32;
  for (double& sum : sums.values) sum = std::nearbyint(sum / unit) * unit;
  for (std::size_t index = 0; index < exponents_.size(); ++index) add_gaussians(index, sums);
  std::vector<double> all(sums.values.size());
  std::ranges::transform(sums.values, all.begin(), [&](double sum) { return parts_.score_of(sum); });
  return all;
}

std::optional<Rescorer> Rescorer::of(const pipeline::LiveModel& live, const core::Matrix& rows) {
  constexpr std::size_t narrow = 200;                       // up to here the classifier's own vector loops win
  constexpr std::size_t most_cells = std::size_t{1} << 26;  // at most half a gigabyte
  if (!live.method.exports || rows.columns <= narrow) return std::nullopt;
  Rescorer rescorer(live, rows.rows);
  std::size_t cells = 0;
  for (const pipeline::Bag& bag : live.bags) {
    for (host::Parts& parts : bag.describe(rows.columns)) {
      cells += rows.rows * parts.trees.size();
      for (const host::Gaussians& part : parts.gaussians) cells += rows.rows * part.centres.rows;
      if (cells > most_cells) return std::nullopt;
      rescorer.members_.emplace_back(std::move(parts), rows);
    }
  }
  return rescorer;
}

void Rescorer::focus(std::span<const std::size_t> columns) {
  for (PartRescorer& member : members_) member.focus(columns);
}

std::vector<double> Rescorer::scores() const {
  std::vector<double> mean(rows_ * core::score_width(live_->saved.class_count()));
  auto member = members_.begin();
  for (const pipeline::Bag& bag : live_->bags) {
    pipeline::Tally tally(bag.decomposition, rows_);
    for (const pipeline::Part& part : bag.decomposition.parts) tally.add(part, (member++)->scores());
    const std::vector<double> own = tally.finish();
    for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += own[i] / static_cast<double>(live_->bags.size());
  }
  return mean;
}

}  // namespace skewbench::effects
