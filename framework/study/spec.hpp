// An entry on the command line: "smote", "svm:C=1/10/100,gamma=2" or "weighted:use=svm,weight=balanced".
#pragma once

#include "study/methods/entry.hpp"

namespace skewbench::study {

// The table that a study file would have for it. Commas and slashes inside brackets, braces or double quotes belong to
// the value, which is then JSON. `place` starts any refusal.
Node parse_spec(host::Kind kind, std::string_view spec, const std::string& place, const host::Registry& registry);

}  // namespace skewbench::study
