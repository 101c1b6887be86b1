// The soft-margin support vector machine (Cortes and Vapnik, Machine Learning 20, 1995) with a Gaussian kernel:
//
//   score(x) = bias + sum_i y_i alpha_i exp(-gamma |x - x_i|^2),   0 <= alpha_i <= C * weight_i.
//
// It solves LIBSVM's problem to LIBSVM's tolerance; solver.hpp says how. More than two classes get a machine each,
// against the rest. The host would do the same, but could not let the machines share their kernel.
#include <cstring>
#include <memory>
#include <optional>

#include <skewbench/toolkit/expansion.hpp>
#include "solver.hpp"

namespace skewbench::svm {
namespace {

// What the fits on one training set have in common.
class Sweep {
 public:
  explicit Sweep(const DataView& train) : points_(toolkit::rows_of(train.x())), solver_(points_) {}

  const numerics::Frame& frame() const { return points_.frame(); }
  Solver& solver() { return solver_; }

  // Tuning scores the same rows with every model, and the models have most of their support vectors in common.
  // Nothing, unless these rows were also the last to be asked about.
  std::optional<Vector> sums_again(const MatrixView& rows, double gamma, std::span<const std::uint32_t> support,
                                   std::span<const double> coefficients) {
    constexpr std::size_t most_bytes = std::size_t{64} << 20;
    const std::size_t bytes = rows.size() * sizeof(double);
    if (bytes == 0 || bytes > most_bytes) return std::nullopt;
    if (rows.size() != scored_.size() || std::memcmp(rows.data(), scored_.data(), bytes) != 0) {
      kernel_.reset();
      scored_ = rows;
      return std::nullopt;
    }
    if (!kernel_) {
      packed_ = numerics::Points(toolkit::rows_of(rows), points_);
      kernel_.emplace(points_, packed_, most_bytes);
    }
    numerics::Doubles sums(packed_.stride());
    kernel_->add(gamma, support, coefficients, sums);
    return VectorView(sums.data(), rows.rows());
  }

 private:
  numerics::Points points_;
  Solver solver_;
  Matrix scored_;
  numerics::Points packed_;
  std::optional<KernelRows> kernel_;
};

// It keeps the training rows' frame, so that it rounds alike with its sweep and without.
struct Machine {
  Matrix vectors;
  std::vector<double> coefficients;
  double gamma = 1;
  double bias = 0;
  numerics::Frame frame;

  std::weak_ptr<Sweep> sweep;
  std::vector<std::uint32_t> support;  // which of the sweep's rows the vectors are

  Vector score(const MatrixView& rows) const {
    if (const std::shared_ptr<Sweep> shared = sweep.lock())
      if (const auto sums = shared->sums_again(rows, gamma, support, coefficients)) return sums->array() + bias;
    const numerics::Points packed(toolkit::rows_of(vectors), std::make_shared<numerics::Frame>(frame));
    return toolkit::gaussian_sums(packed, coefficients, gamma, rows).array() + bias;
  }

  void serialize(Archive& archive) {
    archive(vectors, coefficients, gamma, bias, frame.centre, frame.unit, frame.reach);
  }
};

// One machine for two classes, and otherwise one for each.
struct Model {
  std::vector<Machine> machines;

  Matrix score(const MatrixView& rows) const {
    Matrix scores(rows.rows(), std::ssize(machines));
    for (Index k = 0; k < scores.cols(); ++k) scores.col(k) = machines[k].score(rows);
    return scores;
  }

  void describe(const Parts& parts) const {
    for (Index k = 0; k < std::ssize(machines); ++k) {
      const Machine& one = machines[k];
      parts.gaussians(one.vectors, one.gamma, VectorView(one.coefficients.data(), std::ssize(one.coefficients)),
                      one.bias, k);
    }
  }

  // They follow each other to the end.
  void serialize(Archive& archive) {
    for (Machine& machine : machines) archive(machine);
    while (archive.loading() && (machines.empty() || archive.more())) archive(machines.emplace_back());
  }
};

struct Svm {
  static constexpr About about{.name = "svm",
                               .summary = "Support vector machine with a Gaussian kernel",
                               .citation =
                                   "Cortes, C. and Vapnik, V. (1995), Support-vector networks, Machine Learning 20(3), "
                                   "273-297, doi:10.1007/BF00994018",
                               .takes_weights = true,
                               .uses_threads = true,
                               .multiclass = true};

  toolkit::Width width;
  double cost = 1;

  void declare(Parameters& p) {
    width.declare_with_gamma(p);
    p.add("C", cost, "The cost of a row inside the margin").above(0);
  }

  std::string fingerprint() const { return numerics::simd_fingerprint(); }

  Model fit(const DataView& train, Random& /*random*/) const {
    const std::shared_ptr<Sweep>& sweep = train.shared([&] { return std::make_shared<Sweep>(train); });
    const double gamma = width.gamma(train);
    const Vector costs = cost * train.weights();
    const Index classes = train.classes();
    Model model;
    double support_vectors = 0;
    bool converged = true;
    std::vector<std::uint8_t> is_positive(train.rows());
    for (Index positive = classes == 2 ? 1 : 0; positive < classes; ++positive) {
      for (Index row = 0; row < train.rows(); ++row) is_positive[row] = train.label(row) == positive ? 1 : 0;
      Solution solution = sweep->solver().solve(gamma, is_positive, std::span(costs.data(), costs.size()));
      converged = converged && solution.converged;
      support_vectors += static_cast<double>(solution.support.size());

      Matrix vectors(solution.support.size(), train.features());
      for (Index i = 0; i < vectors.rows(); ++i) vectors.row(i) = train.x().row(solution.support[i]);
      model.machines.push_back({std::move(vectors), std::move(solution.coefficients), gamma, solution.bias,
                                sweep->frame(), sweep, std::move(solution.support)});
    }
    if (!converged) train.notice("stopped at its cap on steps before it converged; a smaller C would help");
    train.fact("support_vectors", support_vectors / static_cast<double>(model.machines.size()));
    return model;
  }
};

}  // namespace
}  // namespace skewbench::svm

SKEWBENCH_CLASSIFIER(skewbench::svm::Svm)
