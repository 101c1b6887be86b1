// The offsets start on the line that leads from the classes' own shares to equal ones, which is where the best lie for
// true log-odds. That is one number to learn. Then each class's offset moves alone, if it gains more than chance would.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "stats/thresholds.hpp"

namespace skewbench::stats {
namespace {

class OffsetSearch {
 public:
  OffsetSearch(Metric metric, Scores scores, Labels labels, Weights weights)
      : metric_(metric),
        rows_{.scores = scores, .labels = labels, .weights = weights},
        is_product_(name(metric).starts_with("gmean")),
        one_row_(one_row(weights)),
        sizes_(class_weights(labels, weights, rows_.classes())) {
    adopt(std::vector<double>(sizes_.size()));
  }

  const std::vector<double>& offsets() const { return offsets_; }

  void even_out_the_classes() {
    const double largest = std::ranges::max(sizes_);
    std::vector<double> best = offsets_;
    double best_merit = merit(figures_);
    for (int step = -20; step <= 8; ++step) {
      std::vector<double> tried(sizes_.size());
      for (std::size_t k = 0; k < tried.size(); ++k)
        if (sizes_[k] > 0) tried[k] = std::exp2(step / 4.0) * std::log(largest / sizes_[k]);
      adopt(tried);
      if (merit(figures_) <= best_merit + rounding) continue;
      best = tried;
      best_merit = merit(figures_);
    }
    adopt(best);
  }

  // Raises the offset from far below, so that the class takes the rows from their other classes one by one.
  bool move(std::size_t k) {
    constexpr double fewest_rows = 5;  // fewer say nothing of where the class ends
    if (sizes_[k] < fewest_rows * one_row_) return false;
    const std::vector<Contest> order = contests(k);
    std::vector<ClassFigures> figures = figures_;
    for (const Contest& one : order)
      if (called_[one.row] == k) transfer(figures, one.row, k, one.rival);
    double best = merit(figures_) + least_gain(k);
    std::optional<double> chosen;
    bool gained = false;
    for (std::size_t i = 0; i + 1 < order.size(); ++i) {
      const Contest& next = order[i + 1];
      transfer(figures, order[i].row, order[i].rival, k);
      gained = gained || rows_.labels[order[i].row] == k;
      if (!gained || next.offset == order[i].offset) continue;
      gained = false;
      if (const double reached = merit(figures); reached > best) {
        best = reached;
        chosen = std::midpoint(order[i].offset, next.offset);
      }
    }
    if (!chosen) return false;
    std::vector<double> moved = offsets_;
    moved[k] = *chosen;
    adopt(moved);
    return true;
  }

 private:
  static constexpr double rounding = 1e-12;

  struct Contest {
    double offset;  // above which the class wins the row
    std::uint32_t row;
    std::uint8_t rival;
  };

  std::vector<Contest> contests(std::size_t k) const {
    const std::size_t classes = sizes_.size();
    std::vector<Contest> all;
    for (std::uint32_t row = 0; row < called_.size(); ++row) {
      if (weight_of(rows_.weights, row) <= 0) continue;
      const auto raised = [&](std::size_t one) { return rows_.scores[row * classes + one] + offsets_[one]; };
      std::size_t rival = called_[row];
      for (std::size_t other = 0; called_[row] == k && other < classes; ++other)
        if (other != k && (rival == k || raised(other) > raised(rival))) rival = other;
      all.push_back({raised(rival) - rows_.scores[row * classes + k], row, static_cast<std::uint8_t>(rival)});
    }
    std::ranges::sort(all, {}, &Contest::offset);
    return all;
  }

  void transfer(std::vector<ClassFigures>& figures, std::size_t row, std::size_t from, std::size_t to) const {
    const double weight = weight_of(rows_.weights, row);
    const auto call = [&](std::size_t k, double more) {
      figures[k].counts += rows_.labels[row] == k ? Confusion{more, 0, 0, -more} : Confusion{0, more, -more, 0};
    };
    call(from, -weight);
    call(to, weight);
  }

  // Half of the largest standard error that the class's recall can have, as a part of a mean over the classes.
  double least_gain(std::size_t k) const {
    return 0.25 / std::sqrt(sizes_[k] / one_row_) / static_cast<double>(sizes_.size());
  }

  // For a G-mean it is the logarithm, and each class gets half a row found and half a row missed (Jeffreys' prior).
  // Otherwise one row of a tiny class would be worth any loss among the others.
  double merit(std::span<const ClassFigures> figures) const {
    if (!is_product_) return direction(metric_) * measure(metric_, {.classes = figures});
    double sum = 0;
    for (std::size_t k = 0; k < figures.size(); ++k)
      sum += std::log((figures[k].counts.tp + one_row_ / 2) / (sizes_[k] + one_row_));
    return sum / static_cast<double>(figures.size());
  }

  void adopt(const std::vector<double>& offsets) {
    offsets_ = offsets;
    called_ = predictions(rows_.scores, sizes_.size(), 0, offsets);
    figures_.clear();
    for (const Confusion& counts : confusion_matrix(rows_, called_).by_class()) figures_.push_back({counts});
  }

  Metric metric_;
  ScoredRows rows_;
  bool is_product_;
  double one_row_;
  std::vector<double> sizes_;
  std::vector<double> offsets_;
  core::Labels called_;                // at these offsets
  std::vector<ClassFigures> figures_;  // and their counts
};

}  // namespace

std::vector<double> best_offsets(Metric metric, Scores scores, Labels labels, Weights weights) {
  OffsetSearch search(threshold_metric(metric), scores, labels, weights);
  search.even_out_the_classes();
  constexpr int most_passes = 5;
  bool moved = true;
  for (int pass = 0; moved && pass < most_passes; ++pass) {
    moved = false;
    for (std::size_t k = 0; k < search.offsets().size(); ++k) moved = search.move(k) || moved;
  }
  return search.offsets();
}

}  // namespace skewbench::stats
