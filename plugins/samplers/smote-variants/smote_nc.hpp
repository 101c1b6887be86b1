// SMOTE-NC (Chawla, Bowyer, Hall and Kegelmeyer 2002, section 6.1), for tables with categories. Each category in which
// two positives differ adds Med² to their squared distance, where Med is the median over the numeric columns of the
// positives' standard deviation. A new row's numbers are interpolated as in SMOTE, and each category takes the level
// that is most common among the seed's k neighbours.
//
// Departures. A tied vote is drawn at random. Where Med is 0, or no column is numeric, the categories would not count
// or the method is undefined, so Med is 1. With no categories this is `smote`.
#pragma once

#include <map>
#include <skewbench/toolkit/interpolation.hpp>

namespace skewbench::variants {

// A category's indicators.
struct Category {
  Indices columns;

  // A lone indicator stands for two levels.
  Index level(const Matrix& rows, Index row) const {
    if (columns.size() == 1) return rows(row, columns[0]) > 0.5 ? 1 : 0;
    return std::ranges::max_element(columns, {}, [&](Index column) { return rows(row, column); }) - columns.begin();
  }

  void write(Index level, double value, Matrix& rows, Index row) const {
    for (const Index column : columns) rows(row, column) = 0;
    if (columns.size() > 1 || level == 1) rows(row, columns[columns.size() > 1 ? level : 0]) = value;
  }
};

inline std::vector<Category> categories_of(const DataView& train) {
  std::map<int, std::size_t> places;
  std::vector<Category> categories;
  for (Index column = 0; column < train.features(); ++column) {
    if (train.category(column) < 0) continue;
    const auto [entry, is_new] = places.try_emplace(train.category(column), categories.size());
    if (is_new) categories.emplace_back();
    categories[entry->second].columns.push_back(column);
  }
  return categories;
}

inline double median_deviation(const DataView& train, const Matrix& positives) {
  std::vector<double> deviations;
  for (Index column = 0; column < train.features(); ++column) {
    if (train.category(column) >= 0) continue;
    // Taking a value off first makes a constant column exactly 0.
    const Eigen::ArrayXd values = positives.col(column).array() - positives(0, column);
    deviations.push_back(std::sqrt((values - values.mean()).square().mean()));
  }
  if (deviations.empty()) return 1;
  std::ranges::sort(deviations);
  const double median = (deviations[(deviations.size() - 1) / 2] + deviations[deviations.size() / 2]) / 2;
  return median > 0 ? median : 1;
}

// One of the most common levels among the voters. Tied levels have equally many, so each is as likely.
inline Index vote(std::span<const Index> voters, const Indices& levels, Random& random) {
  Index winner = 0;
  Index most = 0;
  Index tied = 0;
  for (const Index voter : voters) {
    const Index votes = std::ranges::count(voters, levels[voter], [&](Index other) { return levels[other]; });
    if (votes > most) tied = 0;
    most = std::max(most, votes);
    if (votes == most && random.index(++tied) == 0) winner = levels[voter];
  }
  return winner;
}

struct SmoteNc {
  static constexpr About about{.name = "smote-nc",
                               .summary = "SMOTE for tables with categories, whose values the neighbours vote on",
                               .citation =
                                   "Chawla, N. V., Bowyer, K. W., Hall, L. O. and Kegelmeyer, W. P. (2002), SMOTE: "
                                   "synthetic minority over-sampling technique, JAIR 16, 321-357, doi:10.1613/jair.953",
                               .uses_columns = true,
                               .uses_threads = true};

  Rate rate;
  int k = 5;

  void declare(Parameters& p) {
    p.add("rate", rate, "How many rows to add");
    p.add("k", k, "Nearest positives, which give the partner and vote on each category").at_least(1);
  }

  // The positives, with indicators of such a height that a difference in one category is Med long.
  static Matrix weighed(const DataView& train, const Matrix& positives, const std::vector<Category>& categories) {
    const double median = median_deviation(train, positives);
    Matrix rows = positives;
    for (const Category& category : categories) {
      const double height = category.columns.size() > 1 ? median * std::sqrt(0.5) : median;
      for (Index row = 0; row < rows.rows(); ++row) category.write(category.level(positives, row), height, rows, row);
    }
    return rows;
  }

  Data resample(const DataView& train, Random& random) const {
    const Index count = rate.rows_to_add(train);
    if (count == 0) return train.unchanged();
    const std::vector<Category> categories = categories_of(train);
    const Vector equal = Vector::Ones(train.positive_count());
    if (categories.empty() || equal.size() == 1) return toolkit::smote(train, count, equal, k, random);

    const Matrix positives = train.positives();
    const Index used = toolkit::usable_neighbours(train, k);
    const toolkit::Neighbours& near =
        train.shared([&] { return toolkit::nearest_others(weighed(train, positives, categories), used); }, used);
    Indices seeds;
    Matrix added = toolkit::interpolate(positives, count, equal, random, [&](Index seed) {
      seeds.push_back(seed);
      return near(seed, random.index(used));
    });
    Indices levels(positives.rows());
    for (const Category& category : categories) {
      for (Index row = 0; row < positives.rows(); ++row) levels[row] = category.level(positives, row);
      for (Index row = 0; row < count; ++row)
        category.write(vote(std::span(near.row(seeds[row]).data(), used), levels, random), 1, added, row);
    }
    return train.with_positives(std::move(added));
  }
};

}  // namespace skewbench::variants
