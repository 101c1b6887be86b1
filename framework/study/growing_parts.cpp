#include "study/growing_parts.hpp"

#include <algorithm>

#include "core/random.hpp"

namespace skewbench::study {
namespace {

constexpr int most_halvings = 4;
constexpr std::size_t fewest_rare_rows = 4;

}  // namespace

std::vector<Partition> growing_parts(const core::Dataset& dataset, const Partition& whole, std::uint64_t seed,
                                     std::vector<std::size_t> sizes) {
  std::vector<core::Rows> classes(dataset.class_count());
  for (const std::uint32_t row : whole.train) classes[dataset.labels[row]].push_back(row);
  std::ranges::reverse(classes);
  std::ranges::stable_sort(classes, {}, &core::Rows::size);
  core::Random random(Seeds{seed}.inner_split());
  for (core::Rows& members : classes) random.shuffle(members);
  const std::size_t rare = whole.train.size() - classes.back().size();

  const std::size_t all = whole.train.size();
  if (sizes.empty()) {
    sizes.push_back(all);
    for (int i = 1; i <= most_halvings && (rare >> i) >= fewest_rare_rows; ++i) sizes.push_back(all >> i);
  }
  for (std::size_t& size : sizes) size = std::clamp<std::size_t>(size, 2, all);
  std::ranges::sort(sizes);
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());

  std::vector<Partition> parts;
  std::vector<std::uint8_t> taken(dataset.rows());  // each part holds the one before
  for (const std::size_t size : sizes) {
    // Rounded up, so that no class is left out. The largest has the rest.
    std::size_t chosen = 0;
    for (const core::Rows& members : classes) {
      const std::size_t count =
          &members != &classes.back() ? (size * members.size() + all - 1) / all : std::max(size, chosen + 1) - chosen;
      for (const std::uint32_t row : std::span(members).first(count)) taken[row] = 1;
      chosen += count;
    }
    core::Rows train;
    for (const std::uint32_t row : whole.train)
      if (taken[row] != 0) train.push_back(row);
    parts.push_back({std::move(train), {}, whole.test});
  }
  return parts;
}

}  // namespace skewbench::study
