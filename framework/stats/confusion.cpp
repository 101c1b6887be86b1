#include "stats/confusion.hpp"

namespace skewbench::stats {

Confusion& Confusion::operator+=(const Confusion& more) {
  return *this = {tp + more.tp, fp + more.fp, tn + more.tn, fn + more.fn};
}

Confusion confusion(Scores scores, Labels labels, double threshold, Weights weights) {
  if (!weights.empty())
    return confusion_matrix({.scores = scores, .labels = labels, .threshold = threshold, .weights = weights})
        .by_class()[1];
  std::size_t positives = 0;
  std::size_t called = 0;
  std::size_t tp = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const std::size_t above = scores[i] > threshold ? 1 : 0;
    positives += labels[i];
    called += above;
    tp += above & labels[i];
  }
  const std::size_t fp = called - tp;
  return {1.0 * tp, 1.0 * fp, 1.0 * (scores.size() - positives - fp), 1.0 * (positives - tp)};
}

Confusion confusion(std::span<const Cut> cuts, std::size_t called) {
  if (cuts.empty()) return {};
  const Cut above = called > 0 ? cuts[called - 1] : Cut();
  return {above.tp, above.fp, cuts.back().fp - above.fp, cuts.back().tp - above.tp};
}

core::Labels predictions(Scores scores, std::size_t classes, double threshold, std::span<const double> offsets) {
  core::Labels called(scores.size() / core::score_width(classes));
  for (std::size_t row = 0; row < called.size(); ++row) {
    if (classes <= 2) {
      called[row] = scores[row] > threshold ? 1 : 0;
      continue;
    }
    const auto merit = [&](std::size_t k) { return scores[row * classes + k] + (offsets.empty() ? 0 : offsets[k]); };
    std::size_t best = 0;
    for (std::size_t k = 1; k < classes; ++k)
      if (merit(k) > merit(best)) best = k;
    called[row] = static_cast<std::uint8_t>(best);
  }
  return called;
}

std::vector<Confusion> ConfusionMatrix::by_class() const {
  std::vector<Confusion> all(classes);
  for (std::size_t label = 0; label < classes; ++label) {
    all[label].tp = at(label, label);
    for (std::size_t called = 0; called < classes; ++called) {
      if (called == label) continue;
      all[label].fn += at(label, called);
      all[called].fp += at(label, called);
    }
  }
  // Each term is one class's rows less some of them, so rounding cannot leave a trace where there are none.
  for (std::size_t k = 0; k < classes; ++k)
    for (std::size_t other = 0; other < classes; ++other)
      if (other != k) all[k].tn += all[other].tp + (all[other].fn - at(other, k));
  return all;
}

ConfusionMatrix& ConfusionMatrix::operator+=(const ConfusionMatrix& more) {
  if (cells.empty()) return *this = more;
  for (std::size_t i = 0; i < more.cells.size(); ++i) cells[i] += more.cells[i];
  return *this;
}

ConfusionMatrix confusion_matrix(const ScoredRows& rows) {
  return confusion_matrix(rows, predictions(rows.scores, rows.classes(), rows.threshold, rows.offsets));
}

ConfusionMatrix confusion_matrix(const ScoredRows& rows, Labels called) {
  ConfusionMatrix matrix(rows.classes());
  for (std::size_t row = 0; row < called.size(); ++row)
    matrix.at(rows.labels[row], called[row]) += weight_of(rows.weights, row);
  return matrix;
}

std::vector<double> even_weights(const ScoredRows& rows, std::span<const Confusion> classes) {
  std::vector<double> even(rows.labels.size());
  for (std::size_t row = 0; row < even.size(); ++row)
    if (const double all = classes[rows.labels[row]].positives(); all > 0)
      even[row] = weight_of(rows.weights, row) / all;
  return even;
}

}  // namespace skewbench::stats
