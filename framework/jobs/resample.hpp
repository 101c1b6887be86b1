// Resampling the training rows of one data set, for use elsewhere.
#pragma once

#include "pipeline/pipeline.hpp"
#include "study/plan.hpp"

namespace skewbench::jobs {

using Write = std::function<void(std::string_view)>;

struct Resampled {
  core::Rows kept;              // of the data set; a row may come several times
  core::Samples added;          // in the file's units, with gaps
  std::vector<double> weights;  // of the added rows, where the data set has weights
  pipeline::Account account;

  void fields(auto& visit) { visit(kept, added, weights, account); }
};

// Reads the data. Refuses a list in the sampler's spec.
study::Plan plan_resample(study::Study study, const study::Tell& tell);

// The rows that `fit` trains a method on with the same seed. Throws std::runtime_error if a sampler fails.
Resampled sample_rows(const study::Plan& plan, std::uint32_t series);

// Those of the first method, except that a column of whole numbers stays whole and within its range.
Resampled resample(const study::Plan& plan);

// As CSV with the file's own columns: the kept rows in the file's order, then repeats of them, then the new rows.
// Gives notices. With `raw`, no cell gets the apostrophe that keeps a spreadsheet from running it.
std::vector<std::string> write_rows(const study::Plan& plan, const Resampled& resampled, const Write& write,
                                    bool raw = false);

}  // namespace skewbench::jobs
