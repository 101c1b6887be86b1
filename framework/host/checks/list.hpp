// The checks themselves. Each throws to fail.
#pragma once

#include "host/checks/test_bed.hpp"

namespace skewbench::host::checks {

struct Check {
  const char* name;
  const char* claim;
  bool applies;
  void (*run)(const TestBed&);
};

// Thrown by a check that turns out not to apply.
struct Skip : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The first two are those without which no other can pass.
std::vector<Check> checks_for(const Subject& subject);

// surroundings.cpp: what the host does around a method.
void columns(const TestBed& bed);
void threads(const TestBed& bed);
void chain(const TestBed& bed);
void bags(const TestBed& bed);

}  // namespace skewbench::host::checks
