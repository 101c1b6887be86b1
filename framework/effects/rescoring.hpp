// Scoring the same rows again and again with a few columns changed, at a cost that does not grow with the others.
#pragma once

#include "pipeline/model_file.hpp"

namespace skewbench::effects {

// Of one fitted classifier. The rows must outlive it.
class PartRescorer {
 public:
  PartRescorer(host::Parts parts, const core::Matrix& rows);

  void focus(std::span<const std::size_t> columns);
  std::vector<double> scores() const;

 private:
  // A row comes to this node, which is the first on its way to cut a column in focus.
  struct Arrival {
    std::uint32_t row = 0;
    std::uint32_t tree = 0;
    std::uint32_t node = 0;
  };

  void find_arrivals();
  void add_focused(core::Matrix& sums, double sign) const;
  void add_gaussians(std::size_t index, core::Matrix& sums) const;

  host::Parts parts_;
  const core::Matrix* rows_;
  std::vector<std::vector<std::uint32_t>> trees_of_column_;

  // Of the rows as they were at first.
  core::Matrix sums_;                    // of all but the Gaussians
  std::vector<core::Rows> leaves_;       // for each tree and row
  std::vector<core::Matrix> exponents_;  // for each part of Gaussians: rows by centres

  // Of the columns in focus.
  std::vector<std::size_t> columns_;
  core::Matrix first_values_;
  std::vector<Arrival> arrivals_;
  core::Matrix other_sums_;
};

class Rescorer {
 public:
  // None where scoring afresh is as quick, or where the classifier does not describe itself. The model and the rows
  // must outlive it.
  static std::optional<Rescorer> of(const pipeline::LiveModel& live, const core::Matrix& rows);

  // From now on these columns of the rows may change. All must be as they were at first.
  void focus(std::span<const std::size_t> columns);

  // As LiveModel::score, but for rounding.
  std::vector<double> scores() const;

 private:
  Rescorer(const pipeline::LiveModel& live, std::size_t rows) : live_(&live), rows_(rows) {}

  const pipeline::LiveModel* live_;
  std::size_t rows_;
  std::vector<PartRescorer> members_;  // each bag's in turn
};

}  // namespace skewbench::effects
