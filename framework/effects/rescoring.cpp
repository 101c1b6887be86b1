#include "effects/rescoring.hpp"

#include <cmath>
#include <set>

namespace skewbench::effects {

Rescorer::Member::Member(host::Parts described, std::size_t rows)
    : parts(std::move(described)), trees_of_column(parts.columns), sums(rows, parts.sums()) {
  std::vector<double> constants = parts.intercepts;
  for (std::size_t index = 0; index < parts.trees.size(); ++index) {
    const host::Tree& tree = parts.trees[index];
    std::set<std::size_t> columns;
    for (const sb_node& node : tree.nodes) {
      if (host::is_leaf(node)) continue;
      if (node.column < parts.columns) {
        columns.insert(node.column);
      } else {
        const core::Rows& crossed = parts.lookups[node.column - parts.columns].columns;
        columns.insert(crossed.begin(), crossed.end());
      }
    }
    for (const std::size_t column : columns) trees_of_column[column].push_back(index);
    for (std::size_t k = 0; columns.empty() && k < tree.answers.columns; ++k)
      constants[tree.sum + k] += tree.answers.values[k];
  }
  for (std::size_t i = 0; i < rows; ++i) std::ranges::copy(constants, sums.row(i).begin());
  for (const host::Gaussians& part : parts.gaussians) exponents.emplace_back(rows, part.centres.rows);
}

void Rescorer::Member::add(const core::Matrix& rows, std::span<const std::size_t> columns, double sign) {
  std::set<std::size_t> trees;
  for (const std::size_t j : columns) trees.insert(trees_of_column[j].begin(), trees_of_column[j].end());
  for (std::size_t i = 0; i < rows.rows; ++i) {
    const std::span<const double> row = rows.row(i);
    for (std::size_t sum = 0; sum < parts.slopes.rows; ++sum)
      for (const std::size_t j : columns) sums.row(i)[sum] += sign * parts.slopes.row(sum)[j] * row[j];
    for (const std::size_t index : trees) {
      std::size_t sum = parts.trees[index].sum;
      for (const double answer : parts.answers(parts.trees[index], row)) sums.row(i)[sum++] += sign * answer;
    }
  }

  for (std::size_t index = 0; index < exponents.size(); ++index) {
    const host::Gaussians& part = parts.gaussians[index];
    std::vector<double> centres(part.centres.rows);
    std::vector<double> gammas(centres.size());
    for (const std::size_t j : columns) {
      for (std::size_t c = 0; c < centres.size(); ++c) {
        centres[c] = part.centres.row(c)[j];
        gammas[c] = sign * part.gamma(c, j);
      }
      for (std::size_t i = 0; i < rows.rows; ++i) {
        const double x = rows.row(i)[j];
        const std::span<double> own = exponents[index].row(i);
        for (std::size_t c = 0; c < centres.size(); ++c) own[c] -= gammas[c] * (x - centres[c]) * (x - centres[c]);
      }
    }
  }
}

std::vector<double> Rescorer::Member::scores() const {
  std::vector<double> all(sums.values.begin(), sums.values.end());
  for (std::size_t index = 0; index < exponents.size(); ++index) {
    const host::Gaussians& part = parts.gaussians[index];
    for (std::size_t i = 0; i < sums.rows; ++i) {
      const std::span<const double> own = exponents[index].row(i);
      const auto term = [](double weight, double exponent) { return weight * std::exp(static_cast<float>(exponent)); };
      all[i * sums.columns + part.sum] +=
          std::inner_product(part.weights.begin(), part.weights.end(), own.begin(), 0.0, std::plus(), term);
    }
  }
  // Rounding away what adding and taking out has left lets equal scores tie again.
  constexpr double unit = 0x1p-32;
  for (double& sum : all) sum = parts.score_of(std::nearbyint(sum / unit) * unit);
  return all;
}

std::optional<Rescorer> Rescorer::of(const pipeline::LiveModel& live, const core::Matrix& rows) {
  constexpr std::size_t narrow = 200;                       // up to here the classifier's own vector loops win
  constexpr std::size_t most_cells = std::size_t{1} << 26;  // half a gigabyte
  if (!live.method.exports || rows.columns <= narrow) return std::nullopt;
  Rescorer rescorer(live, rows);
  std::size_t cells = 0;
  for (const pipeline::Bag& bag : live.bags) {
    for (host::Parts& parts : bag.describe(rows.columns)) {
      for (const host::Gaussians& part : parts.gaussians) cells += rows.rows * part.centres.rows;
      if (cells > most_cells) return std::nullopt;
      rescorer.members_.emplace_back(std::move(parts), rows.rows);
    }
  }
  std::vector<std::size_t> all(rows.columns);
  std::iota(all.begin(), all.end(), 0);
  rescorer.put_in(all);
  return rescorer;
}

void Rescorer::add(std::span<const std::size_t> columns, double sign) {
  for (Member& member : members_) member.add(*rows_, columns, sign);
}

std::vector<double> Rescorer::scores() const {
  std::vector<double> mean(rows_->rows * core::score_width(live_->saved.class_count()));
  auto member = members_.begin();
  for (const pipeline::Bag& bag : live_->bags) {
    pipeline::Tally tally(bag.decomposition, rows_->rows);
    for (const pipeline::Part& part : bag.decomposition.parts) tally.add(part, (member++)->scores());
    const std::vector<double> own = tally.finish();
    for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += own[i] / static_cast<double>(live_->bags.size());
  }
  return mean;
}

}  // namespace skewbench::effects
