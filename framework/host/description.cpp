#include "host/description.hpp"

#include <algorithm>

namespace skewbench::host {

std::string_view name(Kind kind) { return kind == Kind::sampler ? "sampler" : "classifier"; }

const Parameter* Description::parameter(std::string_view wanted) const {
  const auto found = std::ranges::find(parameters, wanted, &Parameter::name);
  return found == parameters.end() ? nullptr : &*found;
}

}  // namespace skewbench::host
