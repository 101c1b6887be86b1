// Scores later rows block by block, and keeps what an evaluation needs of them.
#pragma once

#include "analysis/evaluation.hpp"
#include "pipeline/model_file.hpp"

namespace skewbench::jobs {

class Observer {
 public:
  struct Row {
    std::optional<std::uint8_t> label;
    double weight = 1;
    std::optional<std::uint32_t> group{};
    std::optional<std::uint32_t> segment{};
  };

  static constexpr std::size_t block_values = 1 << 19;  // about how many numbers a block should hold

  explicit Observer(const pipeline::LiveModel& live);

  // A row's source values. The next block to be scored must hold the rows that were added, in order.
  void add(std::span<const double> values, const Row& row);
  void score(const core::Matrix& block);

  // `new_classes` name the labels beyond the model's.
  analysis::Observations finish(std::span<const std::string> new_classes);

 private:
  const pipeline::LiveModel& live_;
  analysis::Observations seen_;
  std::vector<Row> waiting_;
  std::vector<stats::BinCounts> columns_;
  std::vector<stats::BinCounts> own_scores_;
  std::vector<stats::BinCounts> inner_scores_;
};

}  // namespace skewbench::jobs
