#include "data/audit/audit.hpp"

#include <cmath>
#include <unordered_set>

#include "core/text.hpp"
#include "data/audit/checks.hpp"

namespace skewbench::data::audit {
namespace {

void warn_of_overlap(core::Dataset& dataset) {
  double first = HUGE_VAL;
  for (std::size_t row = 0; row < dataset.times.size(); ++row)
    if (dataset.held_out[row] != 0) first = std::min(first, dataset.times[row]);
  std::size_t later = 0;
  for (std::size_t row = 0; row < dataset.times.size(); ++row)
    later += dataset.held_out[row] == 0 && dataset.times[row] > first ? 1 : 0;
  if (later > 0)
    warn(dataset, "dependent", {},
         fmt::format("The holdout starts before {}, so it is not a test on later data. Hold out the last rows, or give "
                     "--time alone.",
                     core::counted(later, "training row")));
}

// Training rows that recur in the holdout far more often than among themselves.
void warn_of_held_out_copies(core::Dataset& dataset) {
  std::unordered_set<std::uint64_t> trained;
  std::size_t training = 0;
  std::size_t copies = 0;
  for (const int held : {0, 1}) {
    for (std::size_t row = 0; row < dataset.held_out.size(); ++row) {
      if (dataset.held_out[row] != held) continue;
      const std::uint64_t hash = core::hash_cells(dataset.row(row));
      if (held == 0) trained.insert(hash);
      (held == 0 ? training : copies) += held == 0 || trained.contains(hash) ? 1 : 0;
    }
  }
  if (copies < 5) return;
  const double usual = 1 - static_cast<double>(trained.size()) / static_cast<double>(training);
  if (static_cast<double>(copies) > (0.05 + 3 * usual) * static_cast<double>(dataset.rows() - training))
    warn(dataset, "dependent", {},
         fmt::format("{} of the holdout's {} rows are copies of training rows, which flatters a method that remembers "
                     "them. Remove them from one of the two.",
                     copies, dataset.rows() - training));
}

}  // namespace

void examine(core::Dataset& dataset) {
  if (!dataset.held_out.empty()) {
    warn_of_overlap(dataset);
    warn_of_held_out_copies(dataset);
  }
  const std::vector<bool> told = warn_of_telling_columns(dataset);
  warn_of_flags(dataset, told);
  const bool has_copies = warn_of_oversampling(dataset);
  warn_of_ids(dataset, told, has_copies);
}

}  // namespace skewbench::data::audit
