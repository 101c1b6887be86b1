#include <sys/mman.h>

#include <algorithm>
#include <new>
#include <skewbench/numerics/buffer.hpp>

namespace skewbench::numerics {

// It aligns by hand. What aligned_alloc() once gave is too small for it to give again, so the heap would keep growing.
std::span<float> Buffer::reserve(std::size_t count) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const std::size_t wanted = std::max(count, capacity_) * sizeof(float);
  const std::size_t alignment = wanted >= huge_page / 2 ? huge_page : 64;
  const std::size_t bytes = (wanted + alignment - 1) / alignment * alignment;
  std::size_t space = bytes + alignment;
  const bool grows = count > capacity_;
  if (grows) {
    capacity_ = 0;
    memory_.reset();
    memory_.reset(static_cast<float*>(std::malloc(space)));
    if (!memory_) throw std::bad_alloc();
    capacity_ = alignment == huge_page ? bytes / sizeof(float) : count;
  }
  void* start = memory_.get();
  std::align(alignment, bytes, start, space);
  if (grows && alignment == huge_page) madvise(start, bytes, MADV_HUGEPAGE);  // only advice, so it may fail
  return {static_cast<float*>(start), count};
}

}  // namespace skewbench::numerics
