// LIBSVM's C-SVC with the Gaussian kernel, under the parameters of `svm`. LIBSVM both fits and scores.
#include <svm.h>

#include <array>
#include <memory>
#include <stdexcept>

#include <skewbench/toolkit/width.hpp>

namespace skewbench {
namespace {

// Rows as LIBSVM takes them: each a list of its features other than 0, closed by the index -1.
struct SparseRows {
  std::vector<svm_node> nodes;
  std::vector<svm_node*> rows;

  template <class Dense>
  explicit SparseRows(const Dense& x) {
    nodes.reserve((x.array() != 0).count() + x.rows());  // so that the pointers stay good
    for (Index i = 0; i < x.rows(); ++i) {
      rows.push_back(nodes.data() + nodes.size());
      for (int j = 0; j < x.cols(); ++j)
        if (x(i, j) != 0) nodes.push_back({j + 1, x(i, j)});
      nodes.push_back({-1, 0});
    }
  }
};

svm_parameter gaussian_svc(double gamma) {
  svm_parameter parameter{};
  parameter.svm_type = C_SVC;
  parameter.kernel_type = RBF;
  parameter.gamma = gamma;
  parameter.cache_size = 200;
  parameter.eps = 1e-3;
  parameter.shrinking = 1;
  return parameter;
}

// The weights of the positives and of the negatives.
std::array<double, 2> class_weights(const DataView& train) {
  const Vector weights = train.weights();
  std::array<double, 2> result{};
  for (Index i = 0; i < train.rows(); ++i) result[train.is_positive(i) ? 0 : 1] = weights[i];
  for (Index i = 0; i < train.rows(); ++i)
    if (result[train.is_positive(i) ? 0 : 1] != weights[i])
      throw std::runtime_error("LIBSVM takes one weight a class. For a weight a row, use svm");
  return result;
}

// LIBSVM's own model points into the training rows, and saves only to a file and with fewer digits.
struct Model {
  Matrix vectors;  // the positives first
  std::vector<double> coefficients;
  int positives = 0;
  double gamma = 1;
  double rho = 0;

  Vector score(const MatrixView& rows) const {
    if (vectors.rows() == 0) return Vector::Constant(rows.rows(), -rho);
    SparseRows support(vectors);
    std::vector<double> weights = coefficients;
    double* weight_rows = weights.data();
    double offset = rho;
    std::array labels{1, -1};
    std::array counts{positives, static_cast<int>(vectors.rows()) - positives};
    svm_model model{};
    model.param = gaussian_svc(gamma);
    model.nr_class = 2;
    model.l = static_cast<int>(vectors.rows());
    model.SV = support.rows.data();
    model.sv_coef = &weight_rows;
    model.rho = &offset;
    model.label = labels.data();
    model.nSV = counts.data();

    const SparseRows queries(rows);
    Vector scores(rows.rows());
    for (Index i = 0; i < rows.rows(); ++i) svm_predict_values(&model, queries.rows[i], &scores[i]);
    return scores;
  }

  void serialize(Archive& archive) {
    archive(vectors, coefficients, positives, gamma, rho);
    if (std::ssize(coefficients) != vectors.rows() || positives < 0 || positives > vectors.rows())
      throw std::runtime_error("the saved model is damaged");
  }
};

struct Libsvm {
  static constexpr About about{.name = "libsvm",
                               .summary = "LIBSVM's support vector machine, the reference for svm",
                               .citation =
                                   "Chang, C.-C. and Lin, C.-J. (2011), LIBSVM: a library for support vector machines, "
                                   "ACM TIST 2(3), doi:10.1145/1961189.1961199",
                               .takes_weights = true};

  toolkit::Width width;
  double cost = 1;

  void declare(Parameters& p) {
    width.declare_with_gamma(p);
    p.add("C", cost, "The cost of a row inside the margin").above(0);
  }

  // The second line lets a study refuse row weights before any work.
  std::string fingerprint() const { return "LIBSVM " + std::to_string(libsvm_version) + "\n#+class-weights-only"; }

  Model fit(const DataView& train, Random& /*random*/) const {
    Model model{Matrix(0, train.features()), {}, 0, width.gamma(train), train.positive_count() > 0 ? -1.0 : 1.0};
    if (train.positive_count() > 0 && train.negative_count() > 0) solve(train, model);
    train.fact("support_vectors", static_cast<double>(model.vectors.rows()));
    return model;
  }

  void solve(const DataView& train, Model& model) const {
    SparseRows x(train.x());
    Vector y = train.y();
    std::array labels{1, -1};
    std::array<double, 2> weights = class_weights(train);
    svm_parameter parameter = gaussian_svc(model.gamma);
    parameter.C = cost;
    parameter.nr_weight = 2;
    parameter.weight_label = labels.data();
    parameter.weight = weights.data();
    const svm_problem problem{static_cast<int>(train.rows()), y.data(), x.rows.data()};
    if (const char* fault = svm_check_parameter(&problem, &parameter)) throw std::runtime_error(fault);

    svm_set_print_string_function([](const char*) {});
    const auto destroy = [](svm_model* trained) { svm_free_and_destroy_model(&trained); };
    const std::unique_ptr<svm_model, decltype(destroy)> fitted(svm_train(&problem, &parameter), destroy);

    // With the labels 1 and -1, LIBSVM puts 1 first whatever the order of the rows.
    model.vectors.resize(fitted->l, train.features());
    for (int i = 0; i < fitted->l; ++i) model.vectors.row(i) = train.x().row(fitted->sv_indices[i] - 1);
    model.coefficients.assign(fitted->sv_coef[0], fitted->sv_coef[0] + fitted->l);
    model.positives = fitted->nSV[0];
    model.rho = fitted->rho[0];
  }
};

}  // namespace
}  // namespace skewbench

SKEWBENCH_CLASSIFIER(skewbench::Libsvm)
