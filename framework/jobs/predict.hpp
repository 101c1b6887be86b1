// Scoring new rows with a saved model.
#pragma once

#include "jobs/effect_columns.hpp"
#include "jobs/intake.hpp"

namespace skewbench::jobs {

// Writes CSV, a block of rows at a time: the columns in `keep`, score, predicted, the classifier's own outputs, and
// effects. With `raw`, no cell gets the apostrophe that keeps a spreadsheet from running it.
Applied predict(const pipeline::LiveModel& live, data::SpecReader& reader, std::span<const std::string> keep,
                const std::function<void(std::string_view)>& write, bool raw = false, EffectsWanted wanted = {});

}  // namespace skewbench::jobs
