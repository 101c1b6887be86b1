// A CSV file of published figures: dataset, method, metric, mean, and optionally sd and best_at.
#pragma once

#include <filesystem>
#include <vector>

#include "store/records.hpp"

namespace skewbench::study {

std::vector<store::Published> read_published(const std::filesystem::path& file);

}  // namespace skewbench::study
