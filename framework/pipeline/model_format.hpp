// The body of a model file: a tree of named members, and the classifier's states.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "pipeline/model_file.hpp"

namespace skewbench::pipeline {

inline constexpr std::uint32_t model_format = 3;

std::string encode_model(const SavedModel& model);

// None if it has a format or a member that this version does not know. Throws std::out_of_range if the body is
// malformed.
std::optional<SavedModel> decode_model(std::string_view body, std::uint32_t format);

// A body of format 1 or 2, as the members and states that today's format would hold.
nlohmann::json migrate_model(std::string_view body, std::vector<std::string>& states);

}  // namespace skewbench::pipeline
