// Memory for large tables of numbers.
#pragma once

#include <malloc.h>
#include <sys/mman.h>

#include <cstdint>

namespace skewbench::core {

// A block of so many numbers, 64 MB, matters for a process's peak memory.
inline constexpr std::size_t many_values = std::size_t{1} << 23;

// As reserve(). It asks for huge pages, which the kernel fills several times as fast as small ones.
template <class Vector>
void reserve_pages(Vector& values, std::size_t count) {
  if (count >= many_values) malloc_trim(0);  // what was freed cannot serve so large a block, and would add to the peak
  values.reserve(count);
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const std::size_t bytes = count * sizeof(double);
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(values.data()) % huge_page;
  if (bytes < skipped + huge_page) return;
  char* const first_page = reinterpret_cast<char*>(values.data()) + skipped;
  madvise(first_page, (bytes - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
}

}  // namespace skewbench::core
