// The methods that average deep trees: their names and parameters.
#pragma once

#include <optional>

#include "../ensembles.hpp"
#include "models.hpp"
#include "training.hpp"

namespace skewbench::trees {

// Trees that grow until their leaves are pure, unless told otherwise.
struct Deep {
  std::optional<int> max_depth;
  int min_leaf = 1;

  void declare(Parameters& p) {
    p.add("max_depth", max_depth, "Greatest depth of a tree; without it there is no limit").at_least(1);
    p.add("min_leaf", min_leaf, "Fewest rows in a leaf").at_least(1);
  }

  Shape shape() const {
    return {max_depth ? static_cast<std::size_t>(*max_depth) : SIZE_MAX, static_cast<std::size_t>(min_leaf)};
  }
};

struct ForestParameters {
  int trees = 100;
  Deep deep;
  std::optional<int> features;

  void declare(Parameters& p) {
    p.add("trees", trees, "Number of trees").at_least(1).at_most(1e6);
    deep.declare(p);
    p.add("features", features, "Columns to try at each node; without it, the square root of their number").at_least(1);
  }

  Shape shape(const DataView& train) const {
    Shape result = deep.shape();
    result.features = features.value_or(static_cast<int>(std::sqrt(train.features())));
    return result;
  }
};

struct SingleTree : Deep {
  static constexpr About about{
      .name = "tree",
      .summary = "One decision tree, by the Gini index",
      .citation =
          "Breiman, L., Friedman, J. H., Olshen, R. A. and Stone, C. J. (1984), Classification and Regression Trees",
      .takes_weights = true,
      .log_odds = true,
      .uses_threads = true,
      .multiclass = true};

  Model<true> fit(const DataView& train, Random& random) const {
    Shape in_order = shape();
    in_order.shuffled = false;
    return averaged(train, single_tree(training(train, in_order, random)));
  }
};

struct Forest : ForestParameters {
  static constexpr About about{
      .name = "forest",
      .summary = "A random forest",
      .citation = "Breiman, L. (2001), Random forests, Machine Learning 45(1), 5-32, doi:10.1023/A:1010933404324",
      .takes_weights = true,
      .log_odds = true,
      .uses_threads = true,
      .multiclass = true};

  Model<true> fit(const DataView& train, Random& random) const {
    return averaged(train, forest(training(train, shape(train), random), trees));
  }
};

struct BalancedForest : ForestParameters {
  static constexpr About about{.name = "balanced-forest",
                               .summary = "A random forest whose trees each see equally many rows of every class",
                               .citation =
                                   "Chen, C., Liaw, A. and Breiman, L. (2004), Using random forest to learn imbalanced "
                                   "data, Report 666, UC Berkeley",
                               .takes_weights = true,
                               .log_odds = true,
                               .resamples = true,
                               .uses_threads = true,
                               .multiclass = true};

  Model<true> fit(const DataView& train, Random& random) const {
    return averaged(train, balanced_forest(training(train, shape(train), random), trees));
  }
};

struct SelfPaced {
  static constexpr About about{.name = "self-paced",
                               .summary = "Trees on balanced samples that move from easy negatives to hard ones",
                               .citation =
                                   "Liu, Z., Cao, W., Gao, Z., Bian, J., Chen, H., Chang, Y. and Liu, T.-Y. (2020), "
                                   "Self-paced ensemble for highly imbalanced massive data classification, in ICDE, "
                                   "841-852, doi:10.1109/ICDE48307.2020.00078",
                               .takes_weights = true,
                               .log_odds = true,
                               .resamples = true,
                               .uses_threads = true};

  int members = 50;
  int bins = 5;
  Deep each;

  void declare(Parameters& p) {
    p.add("members", members, "Number of trees").at_least(1).at_most(1e6);
    p.add("bins", bins, "Number of levels of hardness").at_least(1).at_most(1000);
    each.declare(p);
  }

  Model<true> fit(const DataView& train, Random& random) const {
    return averaged(train, self_paced(training(train, each.shape(), random), members, bins));
  }
};

}  // namespace skewbench::trees
