// The exception barrier: no exception may cross the C boundary.
#pragma once

#include <skewbench/abi.h>

#include <exception>
#include <new>

namespace skewbench::detail {

template <class Work>
int guarded(const sb_host* host, Work work) noexcept {
  try {
    work();
    return 0;
  } catch (const std::bad_alloc&) {
    host->error(host->context, SB_OUT_OF_MEMORY);
  } catch (const std::exception& error) {
    host->error(host->context, error.what());
  } catch (...) {
    host->error(host->context, "threw something that is not a std::exception");
  }
  return 1;
}

}  // namespace skewbench::detail
