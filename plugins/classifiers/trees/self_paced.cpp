// The self-paced ensemble (Liu et al. 2020). Each member learns from the smaller class and as many rows of the larger.
// A row's hardness is the error of the mean probability of the members so far. The range of hardness is cut into equal
// bins, and member i of n draws from a bin of mean hardness h in proportion to
//
//   1 / (h + α),   α = tan(π/2 · i / (n − 1)).
//
// So early members draw mostly easy rows, and late ones as many from each bin. As in the authors' code, member 0, whose
// rows are drawn at random, is one of the n. The paper does not say what a bin gives that has too few rows: here the
// other bins make up for it, so every sample is balanced.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <skewbench/sdk/threads.hpp>
#include <utility>

#include "ensembles.hpp"

namespace skewbench::trees {
namespace {

// Fills `drawn` with different places in `errors`, each of which is the sum of `members` errors.
void draw_by_hardness(std::span<const double> errors, std::size_t members, double alpha, std::vector<Chosen>& bins,
                      std::span<std::int32_t> drawn, Draws& draws) {
  double least = errors[0];
  double most = errors[0];
  for (const double error : errors) {
    least = std::min(least, error);
    most = std::max(most, error);
  }
  const double scale = static_cast<double>(bins.size()) / std::max(most - least, 1e-100);
  std::vector<double> appeal(bins.size());
  for (Chosen& bin : bins) bin.clear();
  for (std::size_t row = 0; row < errors.size(); ++row) {
    const std::size_t bin = std::min<std::size_t>(static_cast<int>((errors[row] - least) * scale), bins.size() - 1);
    bins[bin].push_back(static_cast<std::int32_t>(row));
  }
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    const double sum = std::transform_reduce(bins[bin].begin(), bins[bin].end(), 0.0, std::plus(),
                                             [&](std::size_t row) { return errors[row]; });
    if (!bins[bin].empty()) appeal[bin] = 1 / (sum / static_cast<double>(bins[bin].size() * members) + alpha);
  }

  std::vector<double> ends(bins.size());
  std::partial_sum(appeal.begin(), appeal.end(), ends.begin());
  for (std::int32_t& row : drawn) {
    const std::size_t which = std::ranges::upper_bound(ends, draws.uniform() * ends.back()) - ends.begin();
    Chosen& bin = bins[which];
    row = std::exchange(bin[draws.below(bin.size())], bin.back());
    bin.pop_back();
    if (!bin.empty()) continue;
    appeal[which] = 0;
    std::partial_sum(appeal.begin(), appeal.end(), ends.begin());
  }
}

}  // namespace

std::vector<Tree> self_paced(const Training& training, std::size_t members, std::size_t bins) {
  Learner learner(training, training.table_for_balanced(members));
  Draws draws(training.seed);
  Chosen chosen = UnderSampler(training).draw(draws);
  std::vector<Tree> trees{learner.grow_on(chosen, draws)};
  trees.reserve(members);

  const Rows& rows = training.rows;
  const std::size_t each = training.minority();
  const bool more_positives = rows.size_of(1) > rows.size_of(0);
  const std::size_t first = rows.edges[more_positives];
  const RowList larger = rows.of_class(rows.values, more_positives);
  const std::span drawn = std::span(chosen).subspan(more_positives ? each : 0, each);
  std::vector<double> probabilities(larger.size());
  std::vector<double> errors(larger.size());
  std::vector<Chosen> binned(bins);
  for (std::size_t member = 1; member < members; ++member) {
    sum_leaves({&trees.back(), 1}, larger, probabilities, threads());
    for (std::size_t i = 0; i < errors.size(); ++i)
      errors[i] += more_positives ? 1 - probabilities[i] : probabilities[i];
    const double alpha = std::abs(std::tan(std::numbers::pi / 2 * member / (members - 1.0)));
    draw_by_hardness(errors, member, alpha, binned, drawn, draws);
    for (std::int32_t& row : drawn) row += static_cast<std::int32_t>(first);
    trees.push_back(learner.grow_on(chosen, draws));
  }
  return trees;
}

}  // namespace skewbench::trees
