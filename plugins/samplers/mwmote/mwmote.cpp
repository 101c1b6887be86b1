// MWMOTE (Barua, Islam, Yao and Murase 2014).
//
// 1. A positive with no positive among its k1 nearest rows is noise, and seeds nothing. The others are clean.
// 2. The k2 nearest negatives of the clean positives are the border.
// 3. Each negative of the border gives its k3 nearest clean positives the closeness c = min(features / distance, cap),
//    and adds c² / Σ c to the weight of each. The paper's factor CMAX / cap is left out, since it cancels.
// 4. All positives are clustered by average linkage, up to `cp` times the mean distance from a clean positive to the
//    next. A new row lies between a seed, dealt by weight, and any other positive of its cluster.
//
// Steps 3 and 4 cost rows², so a long table's border and clusters come from evenly spaced rows.
#include <optional>

#include <skewbench/toolkit/interpolation.hpp>

#include "linkage.hpp"

namespace sb = skewbench;

namespace {

constexpr sb::Index most_rows = 4000;  // whose distances take 64 MB

sb::Indices thinned(const sb::Indices& rows) {
  sb::Indices some(std::min(most_rows, std::ssize(rows)));
  for (std::size_t i = 0; i < some.size(); ++i) some[i] = rows[i * rows.size() / some.size()];
  return some;
}

sb::Matrix values_of(const sb::DataView& train, const sb::Indices& rows) {
  return train.x()(rows, Eigen::indexing::all);
}

// The rows of the table that are clean positives.
sb::Indices find_clean(const sb::DataView& train, const sb::Vector& negative_shares) {
  const sb::Indices positives = train.positive_rows();
  sb::Indices clean;
  for (sb::Index i = 0; i < negative_shares.size(); ++i)
    if (negative_shares[i] < 1) clean.push_back(positives[i]);
  return clean;
}

sb::Indices find_border(const sb::DataView& train, const sb::Indices& clean, sb::Index k2) {
  const sb::numerics::SearchIndex negatives(sb::toolkit::rows_of(train.x()), train.negative_rows());
  sb::Indices border = negatives.nearest(clean, std::min(k2, train.negative_count()));
  std::ranges::sort(border);
  border.erase(std::unique(border.begin(), border.end()), border.end());
  return border;
}

// One weight a positive.
sb::Vector weigh(const sb::DataView& train, const sb::Indices& clean, const sb::Indices& border, sb::Index k3,
                 double cap) {
  const sb::Matrix rows = values_of(train, clean);
  const auto features = static_cast<double>(train.features());
  sb::Vector weights = sb::Vector::Zero(train.rows());
  std::vector<std::pair<double, sb::Index>> nearby(clean.size());  // a distance, and a row
  const std::span nearest = std::span(nearby).first(std::min(k3, rows.rows()));
  const auto closeness = [&](double distance) { return distance * cap > features ? features / distance : cap; };
  for (const sb::Index negative : thinned(border)) {
    for (sb::Index i = 0; i < rows.rows(); ++i) nearby[i] = {(rows.row(i) - train.x().row(negative)).norm(), clean[i]};
    std::ranges::nth_element(nearby, nearby.begin() + std::ssize(nearest) - 1);
    double total = 0;
    for (const auto& [distance, row] : nearest) total += closeness(distance);
    for (const auto& [distance, row] : nearest) weights[row] += closeness(distance) / total * closeness(distance);
  }
  return weights(train.positive_rows());
}

// For each positive, its cluster's number, which is less than the number of positives.
sb::Indices find_clusters(const sb::DataView& train, const sb::Indices& clean, double cp) {
  const sb::Matrix measured = values_of(train, thinned(clean));
  const sb::toolkit::Neighbours next = sb::toolkit::nearest_others(measured, 1);
  double total = 0;
  for (sb::Index i = 0; i < measured.rows(); ++i) total += (measured.row(i) - measured.row(next(i, 0))).norm();

  const sb::Matrix linked = values_of(train, thinned(train.positive_rows()));
  sb::Indices clusters = sb::mwmote::link_by_average(linked, cp * total / static_cast<double>(measured.rows()));
  if (linked.rows() == train.positive_count()) return clusters;
  sb::Indices joined = sb::numerics::nearest(sb::toolkit::rows_of(train.positives()), sb::toolkit::rows_of(linked), 1);
  for (sb::Index& nearest : joined) nearest = clusters[nearest];
  return joined;
}

}  // namespace

struct Mwmote {
  static constexpr sb::About about{
      .name = "mwmote",
      .summary = "New positives within clusters, seeded by those that are hard to learn",
      .citation =
          "Barua, S., Islam, M. M., Yao, X. and Murase, K. (2014), MWMOTE: majority weighted minority oversampling "
          "technique for imbalanced data set learning, IEEE Trans. Knowledge and Data Engineering 26(2), 405-425, "
          "doi:10.1109/TKDE.2012.232",
      .uses_threads = true};

  sb::Rate rate;
  int k1 = 5;
  int k2 = 3;
  std::optional<int> k3;
  double cap = 5;
  double cp = 3;

  void declare(sb::Parameters& p) {
    p.add("rate", rate, "How many rows to add");
    p.add("k1", k1, "A positive with no positive among this many nearest rows is noise").at_least(1);
    p.add("k2", k2, "Nearest negatives that each positive puts on the border").at_least(1);
    p.add("k3", k3, "Nearest positives that each of those gives weight to; else half of all").at_least(1);
    p.add("cap", cap, "The greatest closeness, the paper's Cf(th)").above(0);
    p.add("cp", cp, "How far clusters merge, in mean distances between neighbouring positives").at_least(0);
  }

  sb::Data resample(const sb::DataView& train, sb::Random& random) const {
    const sb::Index count = rate.rows_to_add(train);
    if (count == 0) return train.unchanged();
    const sb::Matrix positives = train.positives();
    const sb::Indices clean = find_clean(train, sb::toolkit::negative_shares(train, k1));
    if (clean.size() < 2) {
      train.notice("fewer than two positives have a positive nearby, so this is plain SMOTE.");
      return sb::toolkit::smote(train, count, sb::Vector::Ones(positives.rows()), k1, random);
    }
    const sb::Index reached = k3.value_or(positives.rows() / 2);
    const auto find_weights = [&] { return weigh(train, clean, find_border(train, clean, k2), reached, cap); };
    const sb::Vector& weights = train.shared(find_weights, k1, k2, reached, cap);
    const sb::Indices& cluster_of = train.shared([&] { return find_clusters(train, clean, cp); }, k1, cp);

    std::vector<sb::Indices> clusters(positives.rows());
    for (sb::Index i = 0; i < positives.rows(); ++i) clusters[cluster_of[i]].push_back(i);
    const auto has_rows = [](const sb::Indices& cluster) { return !cluster.empty(); };
    train.fact("clusters", static_cast<double>(std::ranges::count_if(clusters, has_rows)));
    const auto partner_of = [&](sb::Index seed) {
      return sb::toolkit::any_other(clusters[cluster_of[seed]], seed, random);
    };
    return train.with_positives(sb::toolkit::interpolate(positives, count, weights, random, partner_of));
  }
};

SKEWBENCH_SAMPLER(Mwmote)
