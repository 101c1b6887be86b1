// The beta kernel: a beta prior on a row's chance of being positive, updated with kernel-weighted counts.
// MacKenzie and Trafalis, "Bayesian kernel methods for non-Gaussian distributions", INFORMS 2010 (the talk).
//
//   alpha(x) = alpha_0 + (N-/N) sum over positives of K(x, x_j)
//   beta(x)  = beta_0  + (N+/N) sum over negatives of K(x, x_j)        score(x) = log(alpha / beta)
//
// The `plain` likelihood drops both factors. Online, the talk makes the posterior the next prior, so each batch brings
// factors of its own: that is `per-batch`. By default the factors are those of all the rows seen, so that it does not
// matter how the rows were batched.
//
// Departures. The talk calls a row positive when alpha / (alpha + beta) passes 1/2; the logarithm makes that a signed
// score. Far from the data the sums vanish beside the prior, so we keep their sign apart from their size. A batch of
// one class would add nothing, so even `per-batch` takes its factor from all the rows seen. The credible interval is
// ours. So is `max_rows`: of a larger class a random sample counts, with its factor raised so that the sum keeps its
// expectation.
#include <array>
#include <memory>
#include <utility>

#include <skewbench/toolkit/width.hpp>
#include "evidence.hpp"
#include "quantile.hpp"

namespace skewbench::beta {
namespace {

// relative * exp(-gamma * least), in two parts so that neither underflows.
struct Sum {
  double relative = 0;
  double least = 0;

  double value(double gamma) const { return relative * std::exp(-gamma * least); }
};

// The rows of one class, as runs that share a factor.
struct Side {
  double prior = 1;
  Indices lengths;
  std::vector<double> factors;
  Index left_out = 0;  // rows that were seen, but are not held

  Index rows() const { return std::accumulate(lengths.begin(), lengths.end(), Index{0}); }

  // A batch of `seen` rows, after which `held` rows of this class are held in all.
  void add(Index seen, Index held, double factor) {
    const Index count = held - rows();
    if (count == 0) return;
    left_out += seen - count;
    factor *= static_cast<double>(seen) / static_cast<double>(count);
    if (factors.empty() || factors.back() != factor) {
      lengths.push_back(0);
      factors.push_back(factor);
    }
    lengths.back() += count;
  }

  // Gives all the rows one factor. Only the fit's rows can be a sample, and they are the first run.
  void refactor(double factor) {
    const Index held = rows();
    const Index sampled = left_out > 0 ? lengths.front() : 0;
    const Index unheld = std::exchange(left_out, 0);
    lengths.clear();
    factors.clear();
    add(sampled + unheld, sampled, factor);
    add(held - sampled, held, factor);
  }

  Sum sum(const Distances& distances, double gamma) const {
    Sum total{0, distances.least};
    std::span<const float> rest = distances.all;
    for (std::size_t run = 0; run < lengths.size(); ++run) {
      total.relative += factors[run] * numerics::gaussian_total(rest.first(lengths[run]), gamma, distances.least);
      rest = rest.subspan(lengths[run]);
    }
    return total;
  }

  void serialize(Archive& archive) {
    archive(prior, lengths, factors);
    if (lengths.size() != factors.size() ||
        std::ranges::any_of(lengths, [](Index n) { return n < 1 || n > INT32_MAX; }))
      throw std::runtime_error("the saved model is damaged");
  }
};

// Over one class, without its row at `place` if it has one there.
Sum sum_without(Index place, const Distances& distances, double factor, double gamma) {
  if (place < 0 || place >= std::ssize(distances.all))
    return {factor * numerics::gaussian_total(distances.all, gamma, distances.least), distances.least};
  const Distances before = distances_of(distances.all.first(place));
  const Distances after = distances_of(distances.all.subspan(place + 1));
  const float least = std::min(before.least, after.least);
  const double total =
      numerics::gaussian_total(before.all, gamma, least) + numerics::gaussian_total(after.all, gamma, least);
  return {factor * total, least};
}

// At most `most` of the rows, in their order.
Indices thinned(Indices rows, Index most, Random& random) {
  if (std::ssize(rows) <= most) return rows;
  Indices chosen = random.choose(most, std::ssize(rows));
  std::ranges::sort(chosen);
  for (Index& place : chosen) place = rows[place];
  return chosen;
}

// The earlier rows and these of the batch, with all positives first.
std::shared_ptr<Evidence> joined(const Matrix& earlier, Index positives, const MatrixView& batch,
                                 const Indices& new_positives, const Indices& new_negatives) {
  const Index negatives = earlier.rows() - positives;
  const Index all_positives = positives + std::ssize(new_positives);
  Matrix rows(all_positives + negatives + std::ssize(new_negatives), batch.cols());
  rows.topRows(positives) = earlier.topRows(positives);
  rows.middleRows(positives, std::ssize(new_positives)) = batch(new_positives, Eigen::indexing::all);
  rows.middleRows(all_positives, negatives) = earlier.bottomRows(negatives);
  rows.bottomRows(std::ssize(new_negatives)) = batch(new_negatives, Eigen::indexing::all);
  return std::make_shared<Evidence>(std::move(rows), all_positives);
}

struct Posterior {
  static constexpr std::array outputs{"alpha", "beta", "mean", "lower", "upper"};

  Side positive;
  Side negative;
  bool weighted = true;
  bool per_batch = false;
  double gamma = 1;
  double level = 0.95;
  std::shared_ptr<Evidence> evidence;

  // Of the positives, and of the negatives.
  std::pair<double, double> factors(Index positives, Index negatives) const {
    const auto all = static_cast<double>(positives + negatives);
    if (!weighted) return {1, 1};
    return {static_cast<double>(negatives) / all, static_cast<double>(positives) / all};
  }

  // Gives the rows of a batch, which `evidence` already holds, their factors.
  void weigh(const DataView& batch) {
    const bool mixed = batch.positive_count() > 0 && batch.negative_count() > 0;
    const bool by_batch = positive.lengths.empty() || (per_batch && mixed);
    const auto [of_positives, of_negatives] =
        by_batch ? factors(batch.positive_count(), batch.negative_count())
                 : factors(evidence->positives() + positive.left_out, evidence->negatives() + negative.left_out);
    positive.add(batch.positive_count(), evidence->positives(), of_positives);
    negative.add(batch.negative_count(), evidence->negatives(), of_negatives);
    if (per_batch) return;
    positive.refactor(of_positives);
    negative.refactor(of_negatives);
  }

  void update(const DataView& batch) {
    if (batch.features() != evidence->rows().cols())
      throw std::invalid_argument("the batch has other features than the model");
    evidence = joined(evidence->rows(), evidence->positives(), batch.x(), batch.positive_rows(), batch.negative_rows());
    weigh(batch);
  }

  double log_odds(const Sum& a, const Sum& b) const {
    const double from_rows = std::log1p(a.value(gamma) / positive.prior) - std::log1p(b.value(gamma) / negative.prior);
    constexpr double smallest = std::numeric_limits<double>::min();
    if (positive.prior != negative.prior) return std::log(positive.prior / negative.prior) + from_rows;
    if (std::abs(from_rows) >= smallest) return from_rows;
    const double lead = std::log(a.relative / b.relative) - gamma * (a.least - b.least);
    return lead > 0 ? smallest : lead < 0 ? -smallest : 0;
  }

  Vector score(const MatrixView& rows) const {
    Vector scores(rows.rows());
    evidence->measure(rows, [&](Index i, const Distances& to_positives, const Distances& to_negatives) {
      scores[i] = log_odds(positive.sum(to_positives, gamma), negative.sum(to_negatives, gamma));
    });
    return scores;
  }

  Vector leave_one_out() const {
    if (per_batch || positive.left_out + negative.left_out > 0)
      throw std::invalid_argument("with max_rows or likelihood=per-batch it cannot leave one row out");
    const Index positives = evidence->positives();
    const Index negatives = evidence->negatives();
    Vector scores(positives + negatives);
    const MatrixView own(evidence->rows().data(), scores.size(), evidence->rows().cols());
    evidence->measure(own, [&](Index i, const Distances& to_positives, const Distances& to_negatives) {
      const bool is_positive = i < positives;
      const auto [a, b] = is_positive ? factors(positives - 1, negatives) : factors(positives, negatives - 1);
      scores[i] = log_odds(sum_without(i, to_positives, a, gamma), sum_without(i - positives, to_negatives, b, gamma));
    });
    return scores;
  }

  Matrix explain(const MatrixView& rows) const {
    Matrix values(rows.rows(), std::ssize(outputs));
    evidence->measure(rows, [&](Index i, const Distances& to_positives, const Distances& to_negatives) {
      const double a = positive.prior + positive.sum(to_positives, gamma).value(gamma);
      const double b = negative.prior + negative.sum(to_negatives, gamma).value(gamma);
      values.row(i) << a, b, a / (a + b), quantile(a, b, (1 - level) / 2), quantile(a, b, (1 + level) / 2);
    });
    return values;
  }

  void serialize(Archive& archive) {
    Matrix rows = archive.loading() ? Matrix() : evidence->rows();
    archive(positive, negative, weighted, gamma, level, rows);
    if (archive.more()) archive(positive.left_out, negative.left_out);
    if (archive.more()) archive(per_batch);
    if (!archive.loading()) return;
    if (positive.rows() + negative.rows() != rows.rows()) throw std::runtime_error("the saved model is damaged");
    evidence = std::make_shared<Evidence>(std::move(rows), positive.rows());
  }
};

struct BetaKernel {
  static constexpr About about{
      .name = "beta-kernel",
      .summary = "A beta prior updated with kernel-weighted counts; learns online and gives credible intervals",
      .citation =
          "MacKenzie, C. and Trafalis, T. (2010). Bayesian kernel methods for non-Gaussian distributions. In INFORMS "
          "Annual Meeting.\n"
          "MacKenzie, C. A., Trafalis, T. B. and Barker, K. (2014). A Bayesian beta kernel model for binary "
          "classification "
          "and online learning problems. Statistical Analysis and Data Mining 7(6), 434-449, doi:10.1002/sam.11241",
      .log_odds = true,
      .uses_threads = true};

  toolkit::Width width;
  double alpha = 1;
  double beta = 1;
  std::string likelihood = "weighted";
  double level = 0.95;
  std::optional<Index> max_rows;

  void declare(Parameters& p) {
    width.declare(p);
    p.add("alpha", alpha, "The prior's count of positives").at_least(1e-6).at_most(1e9);
    p.add("beta", beta, "The prior's count of negatives").at_least(1e-6).at_most(1e9);
    p.add("likelihood", likelihood, "Whether each class counts by the other's share of all rows, or of each batch")
        .one_of("weighted plain per-batch");
    p.add("level", level, "The posterior probability between the outputs `lower` and `upper`").above(0).at_most(1);
    p.add("max_rows", max_rows,
          "Of a class with more rows, this many are drawn to stand for all (if not given: all count)")
        .at_least(1)
        .at_most(1e9);
  }

  std::string fingerprint() const { return numerics::simd_fingerprint(); }

  Posterior fit(const DataView& train, Random& random) const {
    const Index largest = std::max(train.positive_count(), train.negative_count());
    const Index most = std::min(largest, max_rows.value_or(largest));
    if (!max_rows && largest > 100'000)
      train.notice("each score sums over every training row, which is slow on this many. max_rows=20000 bounds that.");
    const std::uint64_t seed = most < largest ? random.bits() : 0;
    const auto gather = [&] {
      Random draw(seed);
      const Indices positives = thinned(train.positive_rows(), most, draw);
      return joined(Matrix(0, train.features()), 0, train.x(), positives, thinned(train.negative_rows(), most, draw));
    };
    const std::shared_ptr<Evidence>& evidence = train.shared(gather, most, seed);
    Posterior model{
        {alpha, {}, {}}, {beta, {}, {}}, likelihood != "plain", likelihood == "per-batch", width.gamma(train),
        level,           evidence};
    model.evidence->count_model();
    model.weigh(train);
    return model;
  }
};

}  // namespace
}  // namespace skewbench::beta

SKEWBENCH_CLASSIFIER(skewbench::beta::BetaKernel)
