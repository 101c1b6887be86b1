// A study in the words that its store keeps for the report.
#pragma once

#include "study/study.hpp"

namespace skewbench::study {

// The files behind the study and its methods that do not come with Skewbench.
std::vector<OwnFile> own_sources(const Study& study, const host::Code& code);

// All but the data sets.
core::Outline outline_study(const Study& study, const host::Code& code);

core::DatasetInfo outline_dataset(const DataEntry& entry, const std::variant<data::Loaded, data::Absent>& found);

// The counts, the positive class and the notices, for standard error.
std::string introduce(const core::DatasetInfo& dataset);

}  // namespace skewbench::study
