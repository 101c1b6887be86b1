// Scoring the same rows again and again with a few columns changed, at a cost that does not grow with the others.
#pragma once

#include "pipeline/model_file.hpp"

namespace skewbench::effects {

class Rescorer {
 public:
  // None where scoring afresh is as quick, or where the classifier does not describe itself. The model and the rows
  // must outlive it.
  static std::optional<Rescorer> of(const pipeline::LiveModel& live, const core::Matrix& rows);

  // Call the first before these columns of the rows change, and the second after.
  void take_out(std::span<const std::size_t> columns) { add(columns, -1); }
  void put_in(std::span<const std::size_t> columns) { add(columns, 1); }

  // As LiveModel::score, but for rounding.
  std::vector<double> scores() const;

 private:
  // One fitted classifier of one bag.
  struct Member {
    host::Parts parts;
    std::vector<std::vector<std::size_t>> trees_of_column;
    core::Matrix sums;                    // of all but the Gaussians
    std::vector<core::Matrix> exponents;  // for each part of Gaussians: rows by centres

    Member(host::Parts described, std::size_t rows);
    void add(const core::Matrix& rows, std::span<const std::size_t> columns, double sign);
    std::vector<double> scores() const;
  };

  Rescorer(const pipeline::LiveModel& live, const core::Matrix& rows) : live_(&live), rows_(&rows) {}
  void add(std::span<const std::size_t> columns, double sign);

  const pipeline::LiveModel* live_;
  const core::Matrix* rows_;
  std::vector<Member> members_;
};

}  // namespace skewbench::effects
