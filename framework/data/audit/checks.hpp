// The audit's checks, by file.
#pragma once

#include <fmt/core.h>

#include "core/dataset.hpp"
#include "core/hash.hpp"

namespace skewbench::data::audit {

inline void warn(core::Dataset& dataset, std::string code, std::vector<std::string> columns, std::string text) {
  dataset.findings.push_back({std::move(code), std::move(text), std::move(columns), core::Level::warning});
}

// leaks.cpp. `told` marks the features that have a warning already.
std::vector<bool> warn_of_telling_columns(core::Dataset& dataset);
void warn_of_flags(core::Dataset& dataset, const std::vector<bool>& told);
void warn_of_ids(core::Dataset& dataset, const std::vector<bool>& told, bool has_copies);

// oversampled.cpp: true if many positives are copies, or were made from others.
bool warn_of_oversampling(core::Dataset& dataset);

}  // namespace skewbench::data::audit
