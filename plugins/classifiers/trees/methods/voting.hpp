// The methods that boost by reweighting the rows: their names and parameters.
#pragma once

#include "../ensembles.hpp"
#include "models.hpp"
#include "training.hpp"

namespace skewbench::trees {

struct Boosted {
  int rounds = 50;
  int max_depth = 1;
  int min_leaf = 1;
  double eta = 1;

  void declare(Parameters& p) {
    p.add("rounds", rounds, "Most trees to boost").at_least(1).at_most(1e6);
    p.add("max_depth", max_depth, "Greatest depth of a tree").at_least(1);
    p.add("min_leaf", min_leaf, "Fewest rows in a leaf").at_least(1);
    p.add("eta", eta, "Learning rate").at_least(1e-9).at_most(100);
  }

  Shape shape() const { return {static_cast<std::size_t>(max_depth), static_cast<std::size_t>(min_leaf)}; }
  Boosting boosting() const { return {static_cast<std::size_t>(rounds), eta}; }
};

struct AdaBoost : Boosted {
  static constexpr About about{.name = "adaboost",
                               .summary = "Discrete AdaBoost on small trees",
                               .citation =
                                   "Freund, Y. and Schapire, R. E. (1997), A decision-theoretic generalization of "
                                   "on-line learning and an application to boosting, JCSS 55(1)",
                               .takes_weights = true,
                               .uses_threads = true};

  Model<false> fit(const DataView& train, Random& random) const {
    return voting(train, adaboost(training(train, shape(), random), boosting()));
  }
};

struct RusBoost : Boosted {
  static constexpr About about{
      .name = "rusboost",
      .summary = "AdaBoost that under-samples the negatives afresh in each round",
      .citation =
          "Seiffert, C., Khoshgoftaar, T. M., Van Hulse, J. and Napolitano, A. (2010), RUSBoost: a hybrid approach to "
          "alleviating class imbalance, IEEE Trans. SMC A 40(1)",
      .takes_weights = true,
      .resamples = true,
      .uses_threads = true};

  Model<false> fit(const DataView& train, Random& random) const {
    return voting(train, rusboost(training(train, shape(), random), boosting()));
  }
};

struct EasyEnsemble {
  static constexpr About about{.name = "easy-ensemble",
                               .summary = "The mean of several AdaBoosts, each on its own balanced sample",
                               .citation =
                                   "Liu, X.-Y., Wu, J. and Zhou, Z.-H. (2009), Exploratory undersampling for "
                                   "class-imbalance learning, IEEE Trans. SMC B 39(2)",
                               .takes_weights = true,
                               .resamples = true,
                               .uses_threads = true};

  int members = 10;
  Boosted each;

  void declare(Parameters& p) {
    p.add("members", members, "Number of balanced samples").at_least(1).at_most(1e6);
    each.declare(p);
  }

  Model<false> fit(const DataView& train, Random& random) const {
    return voting(train, easy_ensemble(training(train, each.shape(), random), members, each.boosting()));
  }
};

}  // namespace skewbench::trees
