// The methods that boost by reweighting the rows: their names and parameters.
#pragma once

#include <bit>
#include <optional>

#include "../ensembles.hpp"
#include "models.hpp"
#include "training.hpp"

namespace skewbench::trees {

struct Boosted {
  int rounds = 50;
  std::optional<int> max_depth;
  int min_leaf = 1;
  double eta = 1;

  void declare(Parameters& p) {
    p.add("rounds", rounds, "Most trees to boost").at_least(1).at_most(1e6);
    p.add("max_depth", max_depth, "Greatest depth of a tree; without it, the least that gives each class a leaf")
        .at_least(1);
    p.add("min_leaf", min_leaf, "Fewest rows in a leaf").at_least(1);
    p.add("eta", eta, "Learning rate").at_least(1e-9).at_most(100);
  }

  // A tree with fewer leaves than classes would part the same groups of classes in every round.
  Shape shape(const DataView& train) const {
    const int depth = max_depth.value_or(std::bit_width(static_cast<std::size_t>(train.classes() - 1)));
    return {static_cast<std::size_t>(depth), static_cast<std::size_t>(min_leaf)};
  }

  Boosting boosting() const { return {static_cast<std::size_t>(rounds), eta}; }
};

struct AdaBoost : Boosted {
  static constexpr About about{
      .name = "adaboost",
      .summary = "Discrete AdaBoost on small trees",
      .citation =
          "Freund, Y. and Schapire, R. E. (1997), A decision-theoretic generalization of "
          "on-line learning and an application to boosting, JCSS 55(1), 119-139, doi:10.1006/jcss.1997.1504",
      .takes_weights = true,
      .uses_threads = true};

  Model<false> fit(const DataView& train, Random& random) const {
    return voting(train, adaboost(training(train, shape(train), random), boosting()));
  }
};

struct RusBoost : Boosted {
  static constexpr About about{
      .name = "rusboost",
      .summary = "AdaBoost.M2 that under-samples afresh in each round",
      .citation =
          "Seiffert, C., Khoshgoftaar, T. M., Van Hulse, J. and Napolitano, A. (2010), RUSBoost: a hybrid approach to "
          "alleviating class imbalance, IEEE Trans. SMC A 40(1), 185-197, doi:10.1109/TSMCA.2009.2029559",
      .takes_weights = true,
      .resamples = true,
      .uses_threads = true,
      .multiclass = true};

  Model<false> fit(const DataView& train, Random& random) const {
    return voting(train, rusboost(training(train, shape(train), random), boosting()));
  }
};

struct SmoteBoost {
  static constexpr About about{
      .name = "smoteboost",
      .summary = "AdaBoost.M2 with fresh SMOTE rows in each round",
      .citation =
          "Chawla, N. V., Lazarevic, A., Hall, L. O. and Bowyer, K. W. (2003), SMOTEBoost: improving prediction of "
          "the minority class in boosting, in PKDD, 107-119, doi:10.1007/978-3-540-39804-2_12",
      .takes_weights = true,
      .resamples = true,
      .uses_threads = true,
      .multiclass = true};

  Boosted each;
  Rate rate;
  int k = 5;

  void declare(Parameters& p) {
    each.declare(p);
    p.add("rate", rate, "How many rows to add in each round, to every class but the largest");
    p.add("k", k, "Nearest rows of its class to choose a row's partner from").at_least(1);
  }

  Synthesis synthesis(const Rows& rows) const {
    std::vector<double> sizes(rows.classes());
    for (std::size_t label = 0; label < sizes.size(); ++label) sizes[label] = static_cast<double>(rows.size_of(label));
    const double largest = std::ranges::max(sizes);
    Synthesis result{{}, static_cast<std::size_t>(k)};
    for (const double size : sizes) {
      const double wanted = rate.is_ratio ? rate.value * largest - size : rate.value * size;
      result.counts.push_back(size < largest && wanted > 0 ? std::llround(wanted) : 0);
    }
    return result;
  }

  Model<false> fit(const DataView& train, Random& random) const {
    const Training rows = training(train, each.shape(train), random);
    std::vector<Table> unshared;
    std::vector<Table>& kept = std::ssize(rows.weights) < train.rows()
                                   ? unshared
                                   : train.shared([] { return std::vector<Table>(); }, rows.seed, rate.value,
                                                  rate.is_ratio, k, rows.shape.joins_runs());
    return voting(train, smoteboost(rows, each.boosting(), synthesis(rows.rows), kept));
  }
};

struct EasyEnsemble {
  static constexpr About about{
      .name = "easy-ensemble",
      .summary = "The mean of several AdaBoosts, each on its own balanced sample",
      .citation =
          "Liu, X.-Y., Wu, J. and Zhou, Z.-H. (2009), Exploratory undersampling for "
          "class-imbalance learning, IEEE Trans. SMC B 39(2), 539-550, doi:10.1109/TSMCB.2008.2007853",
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
    return voting(train, easy_ensemble(training(train, each.shape(train), random), members, each.boosting()));
  }
};

}  // namespace skewbench::trees
