#include "analysis/classes.hpp"

namespace skewbench::analysis {

double imbalance(const core::DatasetInfo& set) {
  if (set.class_rows.empty()) return (set.rows - set.positives) / (1.0 * set.positives);
  return std::ranges::max(set.class_rows) / (1.0 * std::ranges::min(set.class_rows));
}

void add_split(std::vector<ClassOutcome>& classes, const core::DatasetInfo& set, const core::Split& split,
               const stats::ConfusionMatrix& matrix) {
  const std::vector<std::size_t> rows = core::class_sizes(split.labels, matrix.classes);
  const std::vector<stats::Confusion> counts = matrix.by_class();
  classes.resize(matrix.classes);
  for (std::size_t k = 0; k < classes.size(); ++k) {
    ClassOutcome& one = classes[k];
    one.counts += counts[k];
    one.rows += rows[k];
    if (counts[k].positives() == 0)
      ++one.untested;
    else if (counts[k].tp == 0)
      ++one.missed;
    if (rows[k] == set.class_rows.at(k)) ++one.untrained;
  }
}

}  // namespace skewbench::analysis
