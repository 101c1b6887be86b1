// The checks of what the host does around a method. Each is a Check::run.
#pragma once

#include <string>

#include "host/checks/trial.hpp"

namespace skewbench::host::checks {

std::string columns(const TestBed& trial);
std::string threads(const TestBed& trial);
std::string chain(const TestBed& trial);
std::string bags(const TestBed& trial);

}  // namespace skewbench::host::checks
