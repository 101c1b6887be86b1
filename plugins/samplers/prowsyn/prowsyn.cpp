// ProWSyn (Barua, Islam and Murase 2013). The positives are peeled into levels: level 1 holds each negative's k nearest
// positives, level 2 the same among those that are left, and so on; the last level takes the rest. A positive at level
// l seeds rows in proportion to exp(−θ·(l − 1)), each towards a random positive of its own level.
// Here the total is exact, and a positive is its own partner only when it is alone in its level.
#include <cmath>

#include <skewbench/toolkit/interpolation.hpp>

namespace sb = skewbench;

namespace {

// Each level's members, as indices among the positives.
std::vector<sb::Indices> peel(const sb::DataView& train, std::size_t most, sb::Index k) {
  const sb::Indices positives = train.positive_rows();
  const sb::Indices negatives = train.negative_rows();
  std::vector<sb::Indices> levels;
  sb::Indices left(positives.size());
  std::iota(left.begin(), left.end(), 0);
  while (levels.size() + 1 < most && std::ssize(left) > k) {
    sb::Indices rows(left.size());
    std::ranges::transform(left, rows.begin(), [&](sb::Index positive) { return positives[positive]; });
    std::vector<bool> reached(train.rows());
    for (const sb::Index row : sb::numerics::SearchIndex(sb::toolkit::rows_of(train.x()), rows).nearest(negatives, k))
      reached[row] = true;
    sb::Indices& level = levels.emplace_back();
    sb::Indices further;
    for (std::size_t place = 0; place < left.size(); ++place)
      (reached[rows[place]] ? level : further).push_back(left[place]);
    left = std::move(further);
  }
  if (!left.empty()) levels.push_back(std::move(left));
  return levels;
}

}  // namespace

struct Prowsyn {
  static constexpr sb::About about{
      .name = "prowsyn",
      .summary = "New positives, mostly among those that lie nearest to the negatives",
      .citation =
          "Barua, S., Islam, M. M. and Murase, K. (2013), ProWSyn: proximity weighted synthetic oversampling technique "
          "for imbalanced data set learning, in PAKDD, 317-328, doi:10.1007/978-3-642-37456-2_27",
      .uses_threads = true};

  sb::Rate rate;
  int k = 5;
  int most_levels = 5;
  double theta = 1;

  void declare(sb::Parameters& p) {
    p.add("rate", rate, "How many rows to add");
    p.add("k", k, "Nearest positives that each negative puts in a level").at_least(1);
    p.add("levels", most_levels, "Greatest number of levels").at_least(1);
    p.add("theta", theta, "How fast the weight falls from level to level").at_least(0);
  }

  sb::Data resample(const sb::DataView& train, sb::Random& random) const {
    const sb::Index count = rate.rows_to_add(train);
    if (count == 0) return train.unchanged();
    const sb::Matrix positives = train.positives();
    const auto& levels = train.shared([&] { return peel(train, most_levels, k); }, most_levels, k);
    train.fact("levels", static_cast<double>(levels.size()));

    sb::Vector weights(positives.rows());
    std::vector<const sb::Indices*> level_of(positives.rows());
    for (std::size_t depth = 0; depth < levels.size(); ++depth) {
      if (levels[depth].size() == 1)
        train.notice("a positive is alone in its level, so its new rows are copies of it.");
      for (const sb::Index member : levels[depth]) {
        weights[member] = std::exp(-theta * static_cast<double>(depth));
        level_of[member] = &levels[depth];
      }
    }
    const auto partner_of = [&](sb::Index seed) { return sb::toolkit::any_other(*level_of[seed], seed, random); };
    return train.with_positives(sb::toolkit::interpolate(positives, count, weights, random, partner_of));
  }
};

SKEWBENCH_SAMPLER(Prowsyn)
