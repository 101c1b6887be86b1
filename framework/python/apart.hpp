// A plugin cannot be stopped in the middle of a call. So a call that may be long runs in a forked copy of this process,
// which Ctrl-C kills.
#pragma once

#include <functional>
#include <string>

#include "host/method.hpp"

namespace skewbench::python {

// `work` returns its result as bytes. Its errors are thrown here, and so is that of a Python signal handler.
std::string run_apart(const std::string& method, std::size_t threads, host::Remarks& remarks,
                      const std::function<std::string()>& work);

}  // namespace skewbench::python
