// What stands in for a column that is not known. It comes from the model's summaries, which hold no training row.
#pragma once

#include "pipeline/model_file.hpp"

namespace skewbench::effects {

// Of the encoded training rows. A model without it gives a row of its columns' means and commonest levels.
std::vector<double> mean_row(const pipeline::SavedModel& model);

// Encoded rows in which each column follows its training bins as closely as so few can, apart from the other columns.
// A model without bins gives copies of its mean row.
core::Matrix background(const pipeline::SavedModel& model, std::size_t rows);

std::string_view name_of_background(const pipeline::SavedModel& model);

}  // namespace skewbench::effects
