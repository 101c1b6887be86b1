#include "pipeline/pipeline.hpp"

#include <array>
#include <numeric>

#include "core/random.hpp"

namespace skewbench::pipeline {
namespace {

// Beyond the stages, whose numbers are the other paths below a fit's seed.
constexpr std::uint64_t path_of_bags = 100;

// As many rows of each class as there are, drawn with replacement, in the table's order.
core::Rows bootstrap(const core::Labels& labels, std::uint64_t seed) {
  std::array<core::Rows, 2> classes;
  for (std::uint32_t row = 0; row < labels.size(); ++row) classes[labels[row]].push_back(row);
  core::Random random(seed);
  std::vector<std::uint32_t> times(labels.size());
  for (const core::Rows& members : classes)
    for (std::size_t draw = 0; draw < members.size(); ++draw) ++times[members[random.index(members.size())]];
  core::Rows rows;
  for (std::uint32_t row = 0; row < labels.size(); ++row) rows.insert(rows.end(), times[row], row);
  return rows;
}

Fitted take_through(Sweep& sweep, const Recipe& recipe, const core::Matrix& test, Stage last) {
  Fitted fitted;
  sweep.resample(recipe.samplers);
  if (last >= Stage::fit) sweep.fit(recipe);
  if (last >= Stage::score) static_cast<Scored&>(fitted) = sweep.score(test);
  if (last >= Stage::save) fitted.states.push_back(sweep.save());
  fitted.account = sweep.account();
  return fitted;
}

}  // namespace

void add_bag(Fitted& mean, Fitted bag, std::uint32_t bags) {
  mean.scores.resize(bag.scores.size());
  for (std::size_t row = 0; row < bag.scores.size(); ++row) mean.scores[row] += bag.scores[row] / bags;
  mean.own_threshold += bag.own_threshold / bags;
  std::ranges::move(bag.states, std::back_inserter(mean.states));
  if (mean.bags++ == 0) {
    mean.account = std::move(bag.account);
    return;
  }
  if (core::FitCost& first = mean.account.cost; first.rows_added + first.rows_removed == 0) {
    first.rows_asked = bag.account.cost.rows_asked;
    first.rows_added = bag.account.cost.rows_added;
    first.rows_removed = bag.account.cost.rows_removed;
  }
  mean.account.cost.resample_seconds += bag.account.cost.resample_seconds;
  mean.account.cost.fit_seconds += bag.account.cost.fit_seconds;
  mean.account.cost.score_seconds += bag.account.cost.score_seconds;
  for (const std::string& notice : bag.account.notices)
    if (std::ranges::count(mean.account.notices, notice) == 0) mean.account.notices.push_back(notice);
}

Pipeline::Pipeline(const core::Dataset& dataset, const core::Rows& train, core::Scale scale, const host::Code& code,
                   std::uint64_t seed)
    : preparation_(learn_preparation(dataset, train, scale)),
      train_(preparation_.encode_training(dataset, train)),
      code_(code),
      seed_(seed) {}

Resampled Pipeline::resample(std::span<const SamplerStep> steps, const Watch& watch) const {
  Sweep sweep(train_, preparation_, code_, seed_, watch);
  if (const Resampled* resampled = sweep.resample(steps)) return *resampled;
  Resampled unchanged{train_, core::Rows(train_.y.size()), {}};
  std::iota(unchanged.sources.begin(), unchanged.sources.end(), 0);
  return unchanged;
}

void Pipeline::sweep_bag(std::uint32_t bag, const Watch& watch, const std::function<void(Sweep&)>& use) const {
  const std::uint64_t seed = bag == 0 ? seed_ : core::derive_seed(seed_, {path_of_bags, bag});
  const core::Samples drawn = bag == 0 ? core::Samples() : train_.select(bootstrap(train_.y, seed));
  Sweep sweep(bag == 0 ? train_ : drawn, preparation_, code_, seed, watch);
  use(sweep);
}

// Bag by bag, so that one bootstrap is in memory at a time and all the recipes share its work.
std::vector<Fitted> Pipeline::run(std::span<const Recipe> recipes, const core::Matrix& test, Stage last,
                                  const RecipeWatch& watch) const {
  std::vector<Fitted> results(recipes.size());
  std::size_t index = 0;
  const Watch watch_recipe = [&](std::optional<Stage> stage) { watch(std::min(index, recipes.size() - 1), stage); };
  for (std::uint32_t bag = 0; bag <= std::ranges::max_element(recipes, {}, &Recipe::bags)->bags; ++bag) {
    sweep_bag(bag, watch_recipe, [&](Sweep& sweep) {
      for (index = 0; index < recipes.size(); ++index) {
        const Recipe& recipe = recipes[index];
        if (bag == 0 && recipe.bags == 0) results[index] = take_through(sweep, recipe, test, last);
        if (bag > 0 && bag <= recipe.bags)
          add_bag(results[index], take_through(sweep, recipe, test, last), recipe.bags);
      }
    });
  }
  return results;
}

Fitted Pipeline::run_bag(const Recipe& recipe, std::uint32_t bag, const core::Matrix& test, Stage last,
                         const Watch& watch) const {
  Fitted fitted;
  sweep_bag(bag, watch, [&](Sweep& sweep) { fitted = take_through(sweep, recipe, test, last); });
  return fitted;
}

}  // namespace skewbench::pipeline
