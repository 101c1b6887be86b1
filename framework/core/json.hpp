// Structs as JSON objects, for the formats that must stay readable. Slow to compile, so include it in few files.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "core/calibrator.hpp"

// The members' names are part of the format. One that an older file lacks keeps its default.
#define SKEWBENCH_RECORD NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& node, const std::optional<T>& value) { node = value ? json(*value) : json(); }
  static void from_json(const json& node, std::optional<T>& value) {
    value = node.is_null() ? std::nullopt : std::optional(node.get<T>());
  }
};

namespace skewbench::core {

SKEWBENCH_RECORD(Calibrator, intercept, slope, knot_scores, knot_probabilities, by_class)

}  // namespace skewbench::core
