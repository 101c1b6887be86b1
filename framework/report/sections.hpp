// The parts of a report, each in the document model.
#pragma once

#include <string>
#include <vector>

#include "report/comparison.hpp"
#include "report/digest.hpp"
#include "report/document/document.hpp"

namespace skewbench::report {

// One for each of Digest::metrics.
using Comparisons = std::vector<Comparison>;

// A table for each metric, or with a single data set one table of all metrics.
Document result_tables(const Digest& digest, const Comparisons& comparisons);

// The sizes of the data sets, with the facts that samplers report about them.
Document dataset_table(const Digest& digest);

// The facts that classifiers report, and the rows that samplers added and removed.
Document fact_tables(const Digest& digest);

// The failures and then the notices, each once. Beyond `most` of either, a last line counts the rest.
std::vector<std::string> remark_lines(const Digest& digest, std::size_t most);

}  // namespace skewbench::report
