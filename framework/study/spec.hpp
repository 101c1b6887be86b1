// An entry on the command line: "smote", "svm:C=1/10/100,gamma=2" or "weighted:use=svm,weight=balanced".
#pragma once

#include <string>
#include <string_view>

#include "study/entry.hpp"

namespace skewbench::study {

// Commas and slashes inside brackets, braces or double quotes belong to the value, which is then JSON.
// `place` starts any refusal.
WrittenEntry parse_spec(host::Kind kind, std::string_view spec, const std::string& place,
                        const host::Registry& registry);

// A spec that gives the same settings again.
std::string format_spec(const Entry& entry);

// Python tells 1.0 from 1, and so does this.
std::string json_real(double number);
std::string json_string(std::string_view text);

}  // namespace skewbench::study
