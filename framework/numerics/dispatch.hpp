// How this folder's files call the active SIMD level's copy of a function that they have given to HWY_EXPORT.
// Highway's own choice is one for the whole process and ignores SKEWBENCH_SIMD.
#pragma once

#include <hwy/targets.h>

#include <cstddef>

namespace skewbench::numerics {
std::size_t dispatch_index();
}

#if (HWY_TARGETS & (HWY_TARGETS - 1)) == 0
#define SKEWBENCH_DISPATCH(function) HWY_STATIC_DISPATCH(function)
#else
#define SKEWBENCH_DISPATCH(function) (*HWY_DISPATCH_TABLE(function)[::skewbench::numerics::dispatch_index()])
#endif
