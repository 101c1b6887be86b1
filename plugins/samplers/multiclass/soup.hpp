// SOUP (Janicka, Lango and Stefanowski 2019) brings every class to one size, midway between the largest minority class
// and the smallest majority class. Two classes are as similar as min(n_c, n_d) / max(n_c, n_d), and a row is as safe as
// its k nearest rows' classes are similar to its own. First the large classes, largest first, lose their least safe
// rows; then the small ones, smallest first, gain copies of their safest. Each class sees the rows as changed so far.
#pragma once

#include <optional>
#include <skewbench/toolkit/neighbours.hpp>

#include "ranking.hpp"

namespace skewbench::multiclass {

struct Soup {
  static constexpr About about{
      .name = "soup",
      .summary = "Drops unsafe rows of the large classes and copies safe rows of the small ones",
      .citation =
          "Janicka, M., Lango, M. and Stefanowski, J. (2019), Using information on class interrelations to improve "
          "classification of multi-class imbalanced data: a new resampling algorithm, International Journal of Applied "
          "Mathematics and Computer Science 29, doi:10.2478/amcs-2019-0057",
      .uses_threads = true,
      .multiclass = true};

  int k = 7;
  std::optional<int> minorities;
  std::optional<int> majorities;

  void declare(Parameters& p) {
    p.add("k", k, "Nearest rows that decide how safe a row is").at_least(1);
    p.add("minorities", minorities, "How many of the smallest classes are minorities; else those below the median")
        .at_least(1);
    p.add("majorities", majorities, "How many of the largest classes are majorities; else those above the median")
        .at_least(1);
  }

  Index target_size(std::vector<Index> sizes) const {
    std::ranges::sort(sizes);
    const Index classes = std::ssize(sizes);
    const Index twice_median = sizes[(classes - 1) / 2] + sizes[classes / 2];
    const Index below = std::ranges::count_if(sizes, [&](Index size) { return 2 * size < twice_median; });
    const Index above = std::ranges::count_if(sizes, [&](Index size) { return 2 * size > twice_median; });
    const Index small = std::clamp<Index>(minorities.value_or(below), 1, classes);
    const Index large = std::clamp<Index>(majorities.value_or(above), 1, classes);
    return (sizes[small - 1] + sizes[classes - large]) / 2;
  }

  // The places in `kept` of one class's rows, in the order that `before` gives their safety.
  template <class Before>
  Indices by_safety(const DataView& train, const Indices& kept, Index label, Before before) const {
    std::vector<double> sizes(train.classes());
    Indices members;
    for (Index place = 0; place < std::ssize(kept); ++place) {
      ++sizes[train.label(kept[place])];
      if (train.label(kept[place]) == label) members.push_back(place);
    }
    const Index used = std::min<Index>(k, std::ssize(kept) - 1);
    if (used < k) train.notice("there are too few rows for " + std::to_string(k) + " neighbours, so all count.");
    const Matrix rows = train.x()(kept, Eigen::indexing::all);
    const Indices near = numerics::SearchIndex(toolkit::rows_of(rows)).nearest(members, used);

    std::vector<double> safety;
    std::vector<double> similarities(used);
    for (Index i = 0; i < std::ssize(members); ++i) {
      for (Index j = 0; j < used; ++j) {
        const double other = sizes[train.label(kept[near[i * used + j]])];
        similarities[j] = std::min(other, sizes[label]) / std::max(other, sizes[label]);
      }
      std::ranges::sort(similarities);  // so that rows with neighbours of the same classes tie exactly
      safety.push_back(std::accumulate(similarities.begin(), similarities.end(), 0.0));
    }
    Indices places = ranking(safety, before);
    for (Index& place : places) place = members[place];
    return places;
  }

  Data resample(const DataView& train, Random& /*random*/) const {
    const std::vector<Index> sizes = train.class_sizes();
    const Index target = target_size(sizes);
    Indices kept = train.unchanged().kept;
    for (const Index label : ranking(sizes, std::greater())) {
      if (sizes[label] <= target) break;
      constexpr Index dropped = -1;
      const Indices places = by_safety(train, kept, label, std::less());
      for (Index i = 0; i < sizes[label] - target; ++i) kept[places[i]] = dropped;
      std::erase(kept, dropped);
    }
    for (const Index label : ranking(sizes)) {
      if (sizes[label] >= target) break;
      const Indices places = by_safety(train, kept, label, std::greater());
      for (Index i = 0; i < target - sizes[label]; ++i) kept.push_back(kept[places[i % sizes[label]]]);
    }
    return train.only(std::move(kept));
  }
};

}  // namespace skewbench::multiclass
