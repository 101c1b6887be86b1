// The checks themselves.
#pragma once

#include <span>
#include <string>

#include "host/checks/trial.hpp"

namespace skewbench::host::checks {

struct Check {
  const char* name;
  const char* claim;
  bool (*applies)(const Description&);

  // Throws to fail. Returns why it was skipped, or nothing for a pass.
  std::string (*run)(const TestBed&);
};

// The first two that apply to a method are those without which no other can pass.
std::span<const Check> all();

// The result on one problem, after a call on another if `used`.
std::string probe(const TestBed& trial, bool used);

}  // namespace skewbench::host::checks
