// The tree methods: their parameters and their model, which they share, and so one library.
#include <cmath>
#include <optional>
#include <skewbench/sdk.hpp>

#include "ensembles.hpp"
#include "gradient/booster.hpp"
#include "gradient/monotone.hpp"
#include "gradient/origins.hpp"

namespace skewbench::trees {
namespace {

// The logit of a mean probability, moved a millionth towards 1/2 so that it is finite and keeps its order.
double log_odds(double sum, double count) {
  const double margin = 1e-6 * count;
  return std::log((sum + margin) / (count - sum + margin));
}

std::vector<const double*> rows_of(const MatrixView& x, std::uint64_t columns) {
  if (static_cast<std::uint64_t>(x.cols()) != columns)
    throw std::runtime_error("the rows do not have the model's features");
  std::vector<const double*> rows(x.rows());
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = x.data() + i * columns;
  return rows;
}

// Leaves hold probabilities, or else votes.
template <bool Probabilities>
struct Model {
  std::uint64_t columns = 0;
  std::vector<Tree> trees;

  Vector score(const MatrixView& x) const {
    const std::vector<const double*> rows = rows_of(x, columns);
    Vector scores(x.rows());
    sum_leaves(trees, rows, {scores.data(), rows.size()}, threads());
    if constexpr (Probabilities)
      for (double& score : scores) score = log_odds(score, static_cast<double>(trees.size()));
    return scores;
  }

  void serialize(Archive& archive) {
    archive(columns, trees);
    const auto sound = [&](const Tree& tree) { return is_sound(tree, columns, Probabilities ? 0 : -1, 1); };
    if (!std::ranges::all_of(trees, sound) || (Probabilities && trees.empty()))
      throw std::runtime_error("the saved model is damaged");
  }
};

Model<true> averaged(const DataView& train, std::vector<Tree> trees) {
  return {static_cast<std::uint64_t>(train.features()), std::move(trees)};
}

Model<false> voting(const DataView& train, std::vector<Tree> trees) {
  if (trees.empty()) train.notice("no tree did better than chance, so every score is 0. Try a greater max_depth.");
  train.fact("trees", static_cast<double>(trees.size()));
  return {static_cast<std::uint64_t>(train.features()), std::move(trees)};
}

// A row without weight is left out. The table then holds other rows than in the session's other fits, and is not
// shared.
Training training(const DataView& train, const Shape& shape, Random& random) {
  Training result{{{}, 0, static_cast<std::size_t>(train.features())}, {}, shape, random.bits(), {}};
  Rows& rows = result.rows;
  const Vector weights = train.weights();
  // A power of two keeps their ratios exact, and every sum in range.
  result.weight_scale = std::ldexp(1, -std::ilogb(std::max(weights.maxCoeff(), 1e-300)));
  rows.values.reserve(train.rows());
  result.weights.reserve(train.rows());
  for (const bool positive : {false, true}) {
    rows.negatives = rows.size();
    for (Index row = 0; row < train.rows(); ++row) {
      if (train.is_positive(row) != positive || weights[row] <= 0) continue;
      rows.values.push_back(train.x().data() + row * train.features());
      result.weights.push_back(std::max(weights[row] * result.weight_scale, 1e-100));
    }
  }
  if (result.minority() == 0 || rows.columns == 0)
    throw std::runtime_error("trees need a column, and rows of both classes with weights above 0");

  const bool complete = std::ssize(rows.values) == train.rows();
  result.find_table = [&train, complete, own = std::shared_ptr<Table>()](const Training& self) mutable -> const Table& {
    const auto make = [&] { return Table(self.rows, self.shape.joins_runs(), threads()); };
    return complete ? train.shared(make, self.shape.joins_runs()) : *(own = std::make_shared<Table>(make()));
  };
  return result;
}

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

  Shape shape() const { return Deep{max_depth, min_leaf}.shape(); }
  Boosting boosting() const { return {static_cast<std::size_t>(rounds), eta}; }
};

struct SingleTree : Deep {
  static constexpr About about{
      .name = "tree",
      .summary = "One decision tree, by the Gini index",
      .citation =
          "Breiman, L., Friedman, J. H., Olshen, R. A. and Stone, C. J. (1984), Classification and Regression Trees",
      .takes_weights = true,
      .log_odds = true,
      .uses_threads = true};

  Model<true> fit(const DataView& train, Random& random) const {
    Shape in_order = shape();
    in_order.shuffled = false;
    return averaged(train, single_tree(training(train, in_order, random)));
  }
};

struct Forest : ForestParameters {
  static constexpr About about{.name = "forest",
                               .summary = "A random forest",
                               .citation = "Breiman, L. (2001), Random forests, Machine Learning 45(1)",
                               .takes_weights = true,
                               .log_odds = true,
                               .uses_threads = true};

  Model<true> fit(const DataView& train, Random& random) const {
    return averaged(train, forest(training(train, shape(train), random), trees));
  }
};

struct BalancedForest : ForestParameters {
  static constexpr About about{.name = "balanced-forest",
                               .summary = "A random forest whose trees each see as many negatives as positives",
                               .citation =
                                   "Chen, C., Liaw, A. and Breiman, L. (2004), Using random forest to learn imbalanced "
                                   "data, Report 666, UC Berkeley",
                               .takes_weights = true,
                               .log_odds = true,
                               .resamples = true,
                               .uses_threads = true};

  Model<true> fit(const DataView& train, Random& random) const {
    return averaged(train, balanced_forest(training(train, shape(train), random), trees));
  }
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

struct SelfPaced {
  static constexpr About about{.name = "self-paced",
                               .summary = "Trees on balanced samples that move from easy negatives to hard ones",
                               .citation =
                                   "Liu, Z., Cao, W., Gao, Z., Bian, J., Chen, H., Chang, Y. and Liu, T.-Y. (2020), "
                                   "Self-paced ensemble for highly imbalanced massive data classification, in ICDE",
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

struct BoostedModel {
  std::uint64_t columns = 0;
  gradient::Ensemble ensemble;

  Vector score(const MatrixView& x) const {
    const std::vector<const double*> rows = rows_of(x, columns);
    Vector scores(x.rows());
    ensemble.score(rows, {scores.data(), rows.size()});
    return scores;
  }

  // The first format ends with trees on the rows' own values. This one has none of those, and goes on.
  void serialize(Archive& archive) {
    std::vector<Tree> first_format;
    archive(columns, first_format);
    const auto sound = [&](const Tree& tree) {
      return is_sound(tree, columns, -gradient::largest_step, gradient::largest_step);
    };
    if (first_format.empty())
      archive(ensemble.features, ensemble.trees);
    else if (std::ranges::all_of(first_format, sound))
      ensemble = gradient::from_thresholds(first_format);
    if (!ensemble.is_sound(columns)) throw std::runtime_error("the saved model is damaged");
  }
};

gradient::Examples examples_of(const DataView& train, Training weighed) {
  gradient::Examples examples{
      std::move(weighed.rows), {}, weighed.weight_scale, std::move(weighed.weights), {}, {}, {}};
  for (Index column = 0; column < train.features(); ++column) examples.levels.push_back(train.levels(column));
  for (const double* values : examples.rows.values) {
    const Index row = (values - train.x().data()) / train.features();
    examples.groups.push_back(train.group(row));
    examples.added.push_back(train.is_added(row));
    if (!train.times().empty()) examples.times.push_back(train.times()[row]);
  }
  // Where a sampler has replaced a whole class, its rows are all that there is to judge by.
  const std::span added(examples.added);
  for (const std::span of_class : {added.first(examples.rows.negatives), added.subspan(examples.rows.negatives)})
    if (std::ranges::count(of_class, 0) == 0) std::ranges::fill(of_class, 0);
  return examples;
}

struct BoostedTrees {
  static constexpr About about{
      .name = "boosted-trees",
      .summary = "Gradient-boosted trees that stop by themselves, and take gaps and categories",
      .citation =
          "Friedman, J. H. (2001), Greedy function approximation: a gradient boosting "
          "machine, Annals of Statistics 29(5)",
      .takes_weights = true,
      .log_odds = true,
      .uses_threads = true};

  gradient::Settings given;
  std::optional<std::string> monotone;

  void declare(Parameters& p) {
    p.add("rounds", given.rounds, "Boost plainly, as XGBoost does, for this many trees; without it, stop early")
        .at_least(1)
        .at_most(1e6);
    p.add("max_depth", given.max_depth, "Greatest depth of a tree; without it, 6").at_least(1).at_most(30);
    p.add("eta", given.eta, "Learning rate; without it, one that grows from 0.05, or 0.3 with rounds")
        .above(0)
        .at_most(1);
    p.add("min_child_weight", given.min_child_weight,
          "Least sum of second derivatives in a leaf; without it, 0.1, or 1 with rounds")
        .at_least(0);
    p.add("lambda", given.lambda, "Ridge penalty on the leaves; without it, 1").at_least(0);
    p.add("monotone", monotone, "Columns with which the score may only rise or only fall, as in '+debt -income'");
  }

  // Only raw columns have names.
  bool takes_raw_columns() const { return !given.rounds || monotone; }

  BoostedModel fit(const DataView& train, Random& random) const {
    gradient::Examples examples = examples_of(train, training(train, {}, random));
    if (!train.is_raw() && !given.rounds) gradient::guess_origins(examples);
    gradient::Settings settings = given;
    if (monotone) {
      std::vector<std::string> names(train.features());
      for (Index column = 0; column < train.features(); ++column) names[column] = train.name(column);
      settings.directions = gradient::read_directions(*monotone, names, examples.levels);
    }
    const auto make = [&] { return gradient::Basis(examples); };
    std::optional<gradient::Basis> own;
    const gradient::Basis& basis =
        std::ssize(examples.rows.values) == train.rows() ? train.shared(make) : own.emplace(make());

    gradient::Boosted boosted = gradient::boost(examples, basis, settings, random.bits());
    if (!given.rounds) {
      train.fact("rounds", static_cast<double>(boosted.rounds));
      train.fact("trees", static_cast<double>(boosted.model.trees.size()));
    }
    if (boosted.guessed_rounds)
      train.notice("a class has too few rows or groups to hold any out, so boosting ran for " +
                   std::to_string(boosted.rounds) + " rounds.");
    return {static_cast<std::uint64_t>(train.features()), std::move(boosted.model)};
  }
};

}  // namespace
}  // namespace skewbench::trees

namespace sb = skewbench;

SKEWBENCH_METHODS(sb::AsClassifier<sb::trees::SingleTree>, sb::AsClassifier<sb::trees::Forest>,
                  sb::AsClassifier<sb::trees::BalancedForest>, sb::AsClassifier<sb::trees::AdaBoost>,
                  sb::AsClassifier<sb::trees::RusBoost>, sb::AsClassifier<sb::trees::EasyEnsemble>,
                  sb::AsClassifier<sb::trees::SelfPaced>, sb::AsClassifier<sb::trees::BoostedTrees>)
