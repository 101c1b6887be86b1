// The rows that a beta-kernel model has seen, and the distances from new rows to them.
#pragma once

#include <algorithm>
#include <skewbench/numerics/kernels.hpp>
#include <span>

#include <skewbench/toolkit/blocks.hpp>
#include <skewbench/toolkit/points.hpp>

namespace skewbench::beta {

// From one row to the rows of one class, squared.
struct Distances {
  std::span<const float> all;
  float least = 0;
};

inline Distances distances_of(std::span<const float> all) {
  const Eigen::Map<const Eigen::ArrayXf> values(all.data(), std::ssize(all));
  return {all, all.empty() ? std::numeric_limits<float>::max() : values.minCoeff()};
}

class Evidence {
 public:
  // The first `positives` of the rows are the positives.
  Evidence(Matrix rows, Index positives)
      : rows_(std::move(rows)), positives_(positives), points_(toolkit::rows_of(rows_)) {}

  const Matrix& rows() const { return rows_; }
  Index positives() const { return positives_; }
  Index negatives() const { return rows_.rows() - positives_; }

  // The models of a sweep score the same rows, so from the second model on the last distances are kept.
  void count_model() { ++models_; }

  // Calls visit(index, to_positives, to_negatives) for each query, from any thread.
  template <class Visit>
  void measure(const MatrixView& queries, Visit visit) {
    constexpr Index most_kept = Index{1} << 24;
    if (models_ > 1 && queries.rows() > 0 && queries.rows() * rows_.rows() <= most_kept) {
      if (queries.rows() != kept_queries_.rows() || queries != kept_queries_) {
        fill(queries, kept_);
        kept_queries_ = queries;
      }
      return read(kept_, 0, visit);
    }
    constexpr Index at_once = 8;
    toolkit::in_blocks(queries.rows(), 32 * at_once, [&](Index begin, Index count) {
      Block block;
      for (Index first = begin; first < begin + count; first += at_once) {
        fill(toolkit::rows_from(queries, first, std::min(at_once, begin + count - first)), block);
        read(block, first, visit);
      }
    });
  }

 private:
  struct Block {
    numerics::Floats squared;
    std::vector<std::pair<Distances, Distances>> classes;  // of each query
  };

  void fill(const MatrixView& queries, Block& block) const {
    const numerics::Points packed(toolkit::rows_of(queries), points_);
    block.squared.resize(packed.size() * points_.stride());
    numerics::squared_distances(packed, 0, packed.size(), points_, block.squared);
    block.classes.clear();
    for (std::size_t i = 0; i < packed.size(); ++i) {
      const std::span<const float> row(block.squared.data() + i * points_.stride(), rows_.rows());
      block.classes.emplace_back(distances_of(row.first(positives_)), distances_of(row.subspan(positives_)));
    }
  }

  template <class Visit>
  static void read(const Block& block, Index first, Visit& visit) {
    for (const auto& [to_positives, to_negatives] : block.classes) visit(first++, to_positives, to_negatives);
  }

  Matrix rows_;
  Index positives_;
  numerics::Points points_;
  int models_ = 0;
  Matrix kept_queries_;
  Block kept_;
};

}  // namespace skewbench::beta
