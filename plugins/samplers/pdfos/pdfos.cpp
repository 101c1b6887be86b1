// PDFOS: draws new positives from a Gaussian kernel density estimate of the positives.
// Gao, Hong, Chen and Harris, "Probability density function estimation based over-sampling for imbalanced two-class
// problems", WCCI 2012 (the talk).
//
// A new row is x + sigma L z, with x a random positive, z standard normal, and L L' = S, the positives' covariance.
// With q_ij = (x_i - x_j)' S^-1 (x_i - x_j) over the n positives in m dimensions, sigma minimises
//
//   M(sigma) = sigma^-m (n^-2 sum_ij [2^(-m/2) exp(-q_ij / 4 sigma^2) - 2 exp(-q_ij / 2 sigma^2)] + 2/n)
//
// Departures. The talk multiplies z by the upper Cholesky factor, which would not give the covariance sigma^2 S that it
// asks for. It does not give the grid of sigma. It assumes that S has an inverse, but the positives often span fewer
// dimensions than there are features: we whiten and add noise within their span, and take m as its rank.
#include <algorithm>
#include <numeric>

#include <skewbench/toolkit/points.hpp>
#include "bandwidth.hpp"
#include "shared/spread.hpp"

namespace skewbench::pdfos {
namespace {

// One of each set of equal rows.
Indices distinct(const Matrix& x) {
  Indices rows(x.rows());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::stable_sort(rows, [&](Index a, Index b) {
    return std::lexicographical_compare(x.row(a).begin(), x.row(a).end(), x.row(b).begin(), x.row(b).end());
  });
  rows.erase(std::unique(rows.begin(), rows.end(), [&](Index a, Index b) { return x.row(a) == x.row(b); }), rows.end());
  return rows;
}

struct Pdfos {
  static constexpr About about{.name = "pdfos",
                               .summary = "New positives drawn from a kernel density estimate of the positives",
                               .citation =
                                   "Gao, M., Hong, X., Chen, S. and Harris, C. J. (2012). Probability density function "
                                   "estimation based over-sampling for imbalanced two-class problems. In IEEE WCCI.",
                               .uses_threads = true};

  Rate rate;
  std::optional<double> sigma;
  double ridge = 0;
  bool unique = false;
  double min_sigma = 0.1;
  double max_sigma = 2;
  double sigma_step = 0.05;
  double tolerance = 1e-10;

  void declare(Parameters& p) {
    p.add("rate", rate, "How many rows to add");
    p.add("sigma", sigma, "The noise has sigma^2 times the positives' covariance (searched for if not given)").above(0);
    p.add("ridge", ridge, "Added to the diagonal of that covariance").at_least(0);
    p.add("unique", unique, "Leave duplicate positives out of the search for sigma");
    p.add("min_sigma", min_sigma, "The lowest sigma searched").at_least(1e-6);
    p.add("max_sigma", max_sigma, "The highest sigma searched").at_least(1e-6).at_most(100);
    p.add("sigma_step", sigma_step, "The step from one sigma searched to the next").at_least(1e-3);
    p.add("tolerance", tolerance, "Eigenvalues of the covariance below this share of the largest count as 0")
        .at_least(1e-14)
        .at_most(0.5);
  }

  std::string fingerprint() const { return numerics::simd_fingerprint(); }

  std::vector<double> grid() const {
    if (min_sigma > max_sigma)
      throw std::invalid_argument("min_sigma is above max_sigma; lower the one or raise the other");
    std::vector<double> values(static_cast<std::size_t>((max_sigma - min_sigma) / sigma_step + 1e-9) + 1);
    for (std::size_t i = 0; i < values.size(); ++i)  // rounded, so that 0.9 is reported as 0.9
      values[i] = std::round((min_sigma + static_cast<double>(i) * sigma_step) * 1e12) / 1e12;
    return values;
  }

  // The positives differ along the axes alone, so a ridge changes their distances only there; but it gives S full rank.
  double search(const Matrix& positives, const shared::Spread& spread, const std::vector<double>& sigmas) const {
    Matrix whitened = spread.coordinates;
    for (Index j = 0; j < spread.rank(); ++j) whitened.col(j) /= std::hypot(spread.deviations[j], std::sqrt(ridge));
    if (spread.rank() == 0) whitened.setZero(positives.rows(), 1);
    if (unique) whitened = whitened(distinct(positives), Eigen::indexing::all).eval();
    return best_sigma(toolkit::rows_of(whitened), ridge > 0 ? positives.cols() : spread.rank(), sigmas);
  }

  double choose_sigma(const DataView& train, const Matrix& positives, const shared::Spread& spread) const {
    if (sigma) return *sigma;
    const std::vector<double> sigmas = grid();
    const double best = train.shared([&] { return search(positives, spread, sigmas); }, ridge, unique, min_sigma,
                                     max_sigma, sigma_step, tolerance);
    if (sigmas.size() > 1 && best == sigmas.front())
      train.notice(!unique && std::ssize(distinct(positives)) < positives.rows()
                       ? "the search chose its lowest sigma, which duplicate positives can cause. Try unique=true."
                       : "the search chose its lowest sigma, which tight clusters can cause. Lower min_sigma to search "
                         "further.");
    else if (sigmas.size() > 1 && best == sigmas.back())
      train.notice(
          "the search chose its highest sigma, which few positives in many features can cause. Raise max_sigma to "
          "search further.");
    return best;
  }

  Data resample(const DataView& train, Random& random) const {
    if (train.positive_count() == 0) throw std::invalid_argument("there are no positives to draw from");
    const Matrix positives = train.positives();
    const shared::Spread& spread = train.shared([&] { return shared::spread_of(positives, tolerance); }, tolerance);
    train.fact("rank", static_cast<double>(spread.rank()));
    double scale = 0;
    if (spread.rank() == 0 && ridge == 0) {
      train.notice("the positives are all the same, so the new rows are plain copies");
    } else {
      scale = choose_sigma(train, positives, spread);
      train.fact("sigma", scale);
    }

    Matrix added(rate.rows_to_add(train), train.features());
    const Row deviations = scale * spread.deviations;
    for (auto row : added.rowwise()) {
      row.setZero();
      for (Index axis = 0; axis < spread.rank(); ++axis)
        row += deviations[axis] * random.normal() * spread.axes.row(axis);
      if (ridge > 0) row += scale * std::sqrt(ridge) * random.normals(row.size());
      row += positives.row(random.index(positives.rows()));
    }
    return train.with_positives(std::move(added));
  }
};

}  // namespace
}  // namespace skewbench::pdfos

SKEWBENCH_SAMPLER(skewbench::pdfos::Pdfos)
