// The method boosted-trees: its parameters, and what it needs to know of the rows.
#pragma once

#include <optional>

#include "../gradient/booster.hpp"
#include "../gradient/monotone.hpp"
#include "../gradient/origins.hpp"
#include "models.hpp"
#include "training.hpp"

namespace skewbench::trees {

inline gradient::Examples examples_of(const DataView& train, Training weighed) {
  gradient::Examples examples{
      std::move(weighed.rows), {}, weighed.weight_scale, std::move(weighed.weights), {}, {}, {}};
  for (Index column = 0; column < train.features(); ++column) examples.levels.push_back(train.levels(column));
  examples.groups.reserve(examples.size());
  examples.added.reserve(examples.size());
  for (const double* values : examples.rows.values) {
    const Index row = (values - train.x().data()) / train.features();
    examples.groups.push_back(train.group(row));
    examples.added.push_back(train.is_added(row));
    if (!train.times().empty()) examples.times.push_back(train.times()[row]);
  }
  // Where a sampler has replaced a whole class, its rows are all that there is to judge by.
  for (std::size_t label = 0; label < examples.rows.classes(); ++label)
    if (const std::span added = examples.rows.of_class(examples.added, label); std::ranges::count(added, 0) == 0)
      std::ranges::fill(added, 0);
  return examples;
}

struct BoostedTrees {
  static constexpr About about{
      .name = "boosted-trees",
      .summary = "Gradient-boosted trees with early stopping, which handle missing values and categories",
      .citation =
          "Friedman, J. H. (2001), Greedy function approximation: a gradient boosting "
          "machine, Annals of Statistics 29(5), 1189-1232, doi:10.1214/aos/1013203451",
      .takes_weights = true,
      .log_odds = true,
      .uses_threads = true,
      .multiclass = true};

  gradient::Settings given;
  std::optional<std::string> monotone;

  void declare(Parameters& p) {
    p.add("rounds", given.rounds, "Grow exactly this many trees, as XGBoost does; without it, stop early")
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

  // The host would take an error in fit() for one of a small class, and try each class against the rest.
  bool takes_classes() const {
    if (monotone) throw std::runtime_error("monotone needs two classes. Leave it out, or give --positive.");
    return true;
  }

  BoostedModel fit(const DataView& train, Random& random) const {
    gradient::Examples examples = examples_of(train, training(train, {}, random));
    if (!train.knows_origins() && !given.rounds) gradient::guess_origins(examples);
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
    examples.rows.values = std::vector<const double*>();  // to save memory: from here on, the bins stand for them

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

}  // namespace skewbench::trees
