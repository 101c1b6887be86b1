// LOO-AUC + OFS: a radial basis function network whose centres are training rows, chosen one at a time.
// Hong, Chen and Harris, "A kernel-based two-class classifier for imbalanced data sets", IEEE Transactions on Neural
// Networks 18(1), 2007, as the talk of Gao, Hong, Chen and Harris (WCCI 2012) describes it.
//
// Each stage adds the row whose Gaussian gives the highest leave-one-out AUC after weighted least squares,
//
//   AUC = (1 + TP rate - FP rate) / 2        from the signs of the margins of toolkit/forward_selection.hpp,
//
// and growth stops when there is no gain.
//
// Departures. The talk does not give this form of the AUC, and we have not checked it against the paper. Ours too: ties
// go to the larger theta^2 kappa; the least number of nodes; the width and the ridge; and a stratified subset of the
// rows as candidates where the kernel matrix of them all would not fit in `memory`.
#include <algorithm>
#include <numeric>

#include <skewbench/toolkit/expansion.hpp>
#include <skewbench/toolkit/forward_selection.hpp>

namespace skewbench {
namespace {

using toolkit::Candidate;
using toolkit::ForwardSelection;

// All rows, or `count` of them with the classes in proportion.
Indices candidate_rows(const DataView& train, Index count, Random random) {
  Indices rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  if (count == train.rows()) return rows;
  rows.clear();
  const auto draw = [&](const Indices& among, Index wanted) {
    for (const Index i : random.choose(wanted, std::ssize(among))) rows.push_back(among[i]);
  };
  const Index positives = (count * train.positive_count() + train.rows() - 1) / train.rows();
  draw(train.positive_rows(), positives);
  draw(train.negative_rows(), count - positives);
  std::ranges::sort(rows);
  return rows;
}

// The candidates' columns. They are large, so a sweep keeps only the latest, which serves every weight.
class Columns {
 public:
  const Eigen::MatrixXf& of(const numerics::Points& points, const Indices& centres, double gamma) {
    if (centres == centres_ && gamma == gamma_) return values_;
    centres_.clear();
    const std::size_t rows = numerics::whole_blocks(points.size());
    values_.resize(static_cast<Index>(rows), std::ssize(centres));
    values_.bottomRows(static_cast<Index>(rows - points.size())).setZero();
    std::vector<numerics::RowRequest> requests(centres.size());
    for (Index c = 0; c < values_.cols(); ++c)
      requests[c] = {static_cast<std::size_t>(centres[c]), values_.col(c).data()};
    numerics::gaussian_rows(points, requests, points, gamma);
    centres_ = centres;
    gamma_ = gamma;
    return values_;
  }

 private:
  Indices centres_;
  double gamma_ = 0;
  Eigen::MatrixXf values_;
};

// Missing all of either class costs the same, so the loss is 1 - AUC up to a factor.
Vector miss_costs(const DataView& train) {
  const auto positives = static_cast<double>(std::max<Index>(train.positive_count(), 1));
  const auto negatives = static_cast<double>(std::max<Index>(train.negative_count(), 1));
  return Vector::NullaryExpr(train.rows(), [&](Index row) { return train.is_positive(row) ? negatives : positives; });
}

Index best_of(std::span<Candidate> candidates, ForwardSelection& selection) {
  selection.assess(candidates, ForwardSelection::SquaredError::skip);
  const auto order = [](const Candidate& candidate) { return std::pair(candidate.loss, -candidate.gain); };
  return std::ranges::min_element(candidates, {}, order) - candidates.begin();
}

struct LooAucOfs {
  static constexpr About about{
      .name = "loo-auc-ofs",
      .summary = "RBF network on training rows, chosen one at a time for the leave-one-out AUC",
      .citation =
          "Hong, X., Chen, S. and Harris, C. J. (2007). A kernel-based two-class classifier for imbalanced data sets. "
          "IEEE Transactions on Neural Networks 18(1), 28-41.",
      .takes_weights = true,
      .uses_threads = true};

  toolkit::Width width;
  double memory = 512;
  Index min_nodes = 3;
  std::optional<Index> max_nodes;
  double lambda = 1e-4;

  void declare(Parameters& p) {
    width.declare(p);
    p.add("memory", memory, "Megabytes for the candidates' kernel values; past that, a subset of the rows is tried")
        .above(0);
    p.add("min_nodes", min_nodes, "Add this many nodes even with no gain").at_least(1).at_most(1e6);
    p.add("max_nodes", max_nodes, "Stop at this many nodes (no limit if not given)").at_least(1).at_most(1e6);
    p.add("lambda", lambda, "Ridge on the orthogonal weights").at_least(0);
  }

  std::string fingerprint() const { return numerics::simd_fingerprint(); }

  Index candidate_count(const DataView& train) const {
    const double fitting = memory * 1e6 / static_cast<double>(sizeof(float) * numerics::whole_blocks(train.rows()));
    const auto count = static_cast<Index>(std::min(std::max(fitting, 2.0), static_cast<double>(train.rows())));
    if (count < train.rows())
      train.notice("only a stratified subset of the rows are candidate centres; raise `memory` to try more");
    return count;
  }

  toolkit::GaussianExpansion fit(const DataView& train, Random& random) const {
    const double sigma = width.sigma(train);
    const Indices rows = candidate_rows(train, candidate_count(train), random);
    const Eigen::MatrixXf& columns =
        train.shared([] { return Columns(); }).of(toolkit::training_points(train), rows, toolkit::gamma_of(sigma));
    std::vector<Candidate> candidates(rows.size());
    for (Index c = 0; c < columns.cols(); ++c) candidates[c].column = columns.col(c).data();

    ForwardSelection selection(train.y(), train.weights(), miss_costs(train), lambda);
    Indices chosen;
    while (selection.nodes() != max_nodes) {
      const Index best = best_of(candidates, selection);
      const double bar = selection.nodes() < min_nodes ? Candidate::rejected : selection.loss();
      if (candidates[best].loss >= bar) break;
      selection.add(candidates[best]);
      chosen.push_back(rows[best]);
    }
    train.fact("nodes", static_cast<double>(chosen.size()));
    train.fact("loo_auc", 1 - selection.loss_share());
    return {train.x()(chosen, Eigen::indexing::all), selection.output_weights(), sigma};
  }
};

}  // namespace
}  // namespace skewbench

SKEWBENCH_CLASSIFIER(skewbench::LooAucOfs)
