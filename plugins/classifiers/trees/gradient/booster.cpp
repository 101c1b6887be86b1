#include "booster.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <skewbench/sdk/threads.hpp>

#include "member.hpp"

namespace skewbench::trees::gradient {
namespace {

constexpr std::size_t rounds_between_checks = 10;
constexpr std::size_t most_rounds = 2000;
constexpr std::size_t rounds_without_judges = 100;
constexpr double least_progress = 1e-4;              // as a share of the loss
constexpr double grain_of_a_row = 0x1p-13;           // which moves a leaf's step by a standard deviation of under 0.006
constexpr std::size_t fewest_rounded_rows = 16'384;  // a smaller table is quick anyway

struct Recipe {
  Growth growth;
  Sampling sampling;
  std::optional<double> fixed_eta;

  // The step starts small and grows, so that a weak signal gets fine steps and a strong one needs few trees.
  double eta(std::size_t round) const {
    return fixed_eta.value_or(std::min(0.05 * (1 + static_cast<double>(round) / 200), 0.3));
  }
};

double mean_weight_of(const Examples& examples) {
  return std::accumulate(examples.weights.begin(), examples.weights.end(), 0.0) / static_cast<double>(examples.size());
}

// Rounding to a grain adds a variance of at most grain * H to a leaf's G, and so grain / (4 lambda) to its step.
double grain_for(const Examples& examples, double lambda) {
  if (examples.size() < fewest_rounded_rows) return 0;
  return std::min({lambda, examples.weight_scale, mean_weight_of(examples)}) * grain_of_a_row;
}

Recipe plain_recipe(const Examples& examples, const Settings& settings) {
  const double lambda = settings.lambda.value_or(1) * examples.weight_scale;
  return {.growth = {.max_depth = static_cast<std::size_t>(settings.max_depth.value_or(6)),
                     .symmetric = false,
                     .lambda = lambda,
                     .least_second = settings.min_child_weight.value_or(1) * examples.weight_scale},
          .sampling = {.grain = grain_for(examples, lambda)},
          .fixed_eta = settings.eta.value_or(0.3)};
}

// A small table needs more chance in its trees, and a long or wide one can do with a smaller share of itself.
Sampling sampling_for(const Examples& examples, const Basis& basis) {
  const auto rows = static_cast<double>(examples.size());
  const auto features = static_cast<double>(basis.features_of_a_tree());
  const bool small = rows < 2000;
  // More classes have more borders to place, and get all the cuts that a tree may have sooner.
  const double fewest_cuts = small || examples.rows.classes() == 2 ? 8 : 64;
  return {.rows = std::min(0.5, 100 / std::sqrt(rows)),
          .columns = std::min(small ? 0.5 : 0.8, 8 / std::sqrt(features + 1)),
          .cuts = static_cast<std::size_t>(std::clamp(std::sqrt(rows) / 4, fewest_cuts, 64.0))};
}

Recipe default_recipe(const Examples& examples, const Basis& basis, const Settings& settings) {
  const double mean_weight = mean_weight_of(examples);
  return {.growth = {.max_depth = static_cast<std::size_t>(settings.max_depth.value_or(6)),
                     .symmetric = true,
                     .lambda = settings.lambda.value_or(1) * mean_weight,
                     .least_second = settings.min_child_weight.value_or(0.1) * mean_weight},
          .sampling = sampling_for(examples, basis),
          .fixed_eta = settings.eta};
}

std::vector<float> directions_of(const std::vector<Feature>& features, const std::vector<int>& of_column) {
  if (of_column.empty()) return {};
  std::vector<float> directions(features.size());
  std::ranges::transform(features, directions.begin(),
                         [&](const Feature& feature) { return of_column[feature.source.columns[0]]; });
  return directions;
}

// The members grow side by side, and stop together.
class Team {
 public:
  Team(const Examples& examples, const Basis& basis, const Recipe& recipe, std::span<const Part> parts, Draws& draws)
      : basis_(basis),
        width_(examples.rows.width()),
        weights_(examples),
        recipe_(recipe),
        parts_(parts),
        members_(parts.size()) {
    std::vector<std::uint64_t> seeds(parts.size());
    std::ranges::generate(seeds, [&] { return draws.bits(); });
    parallel_for(parts.size(), [&](std::size_t i) {
      Draws own(seeds[i]);
      std::vector<Binned> binned = basis.binned_for(examples, parts[i], own);
      members_[i] =
          std::make_unique<Member>(examples, weights_, parts[i], std::move(binned), recipe.sampling, own.bits());
    });
  }

  // Returns the loss of all the rows that are held out.
  double add_rounds(std::size_t count) {
    std::vector<double> losses(members_.size());
    workspaces_.resize(std::min<std::size_t>(threads(), members_.size()));
    parallel_for(workspaces_.size(), [&](std::size_t thread) {
      for (std::size_t i = thread; i < members_.size(); i += workspaces_.size()) {
        for (std::size_t round = rounds_; round < rounds_ + count; ++round)
          members_[i]->add_round(recipe_.growth, recipe_.eta(round), workspaces_[thread]);
        losses[i] = members_[i]->loss();
      }
    });
    rounds_ += count;
    return std::accumulate(losses.begin(), losses.end(), 0.0);
  }

  // Returns how many rounds to keep: a tenth more than the best, since a mean of members overfits later than one does.
  std::size_t add_rounds_while_they_help() {
    double best_loss = add_rounds(rounds_between_checks);
    std::size_t best = rounds_;
    while (rounds_ < std::min(best + best / 8 + 3 * rounds_between_checks, most_rounds)) {
      const double loss = add_rounds(rounds_between_checks);
      if (loss >= best_loss * (1 - least_progress)) continue;
      best_loss = loss;
      best = rounds_;
    }
    return std::min(best + best / 10, rounds_);
  }

  // Their sum is the mean of the members that vote.
  std::vector<BinTree> take_trees(std::size_t rounds) {
    const auto voters = static_cast<double>(std::ranges::count(parts_, true, &Part::votes));
    std::vector<BinTree> trees;
    for (std::size_t i = 0; i < members_.size(); ++i) {
      if (!parts_[i].votes) continue;
      for (BinTree& tree : std::span(members_[i]->trees).first((1 + rounds) * width_)) {
        basis_.renumber(tree, trees.size() % width_);
        for (Fork& fork : tree) fork.answer /= voters;
        trees.push_back(std::move(tree));
      }
    }
    return trees;
  }

 private:
  const Basis& basis_;
  std::size_t width_;
  Weights weights_;
  const Recipe& recipe_;
  std::span<const Part> parts_;
  std::vector<std::unique_ptr<Member>> members_;
  std::vector<Workspace> workspaces_;
  std::size_t rounds_ = 0;
};

}  // namespace

Boosted boost(const Examples& examples, const Basis& basis, const Settings& settings, std::uint64_t seed) {
  Recipe recipe = settings.rounds ? plain_recipe(examples, settings) : default_recipe(examples, basis, settings);
  recipe.growth.directions = directions_of(basis.features, settings.directions);

  Draws draws(seed);
  std::vector<Part> parts = settings.rounds ? std::vector<Part>() : hold_out(examples, draws);
  const bool judged = !parts.empty();
  if (!judged) parts.push_back(all_rows_learn(examples));

  Team team(examples, basis, recipe, parts, draws);
  std::size_t rounds = settings.rounds.value_or(rounds_without_judges);
  if (judged)
    rounds = team.add_rounds_while_they_help();
  else
    team.add_rounds(rounds);
  return {ensemble_of(team.take_trees(rounds), basis.features, examples.rows.width()), rounds,
          !judged && !settings.rounds};
}

}  // namespace skewbench::trees::gradient
