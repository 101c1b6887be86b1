// A CSV file of published figures: dataset, method, metric, mean, and optionally sd and best_at.
#pragma once

#include <filesystem>
#include <vector>

#include "core/cell.hpp"
#include "core/outline.hpp"

namespace skewbench::study {

std::vector<core::Published> read_published(const std::filesystem::path& file);

}  // namespace skewbench::study
