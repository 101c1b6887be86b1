#include "data/audit/contrast.hpp"

#include "formats/field.hpp"

namespace skewbench::data::audit {
namespace {

// Up to so many contrasts of a kind get whole excerpts, and more share that effort.
constexpr double most_whole_excerpts = 6;

// One contrast for each class from the `first`. `side_of` takes the ranks by size of that class and of any other.
Contrasts for_each_class(const core::Dataset& dataset, std::size_t first, const auto& side_of) {
  const std::size_t count = dataset.class_count();
  if (count == 2) return {{{&dataset.labels}, &dataset}};
  const std::vector<std::size_t> sizes = core::class_sizes(dataset.labels, count);
  const core::Labels by_size = core::largest_first(sizes);
  Contrasts contrasts;
  for (std::size_t own = first; own < count && (contrasts.empty() || sizes[by_size[own]] > 1); ++own) {
    Contrast contrast{{&dataset.labels, core::Labels(count)},
                      &dataset,
                      std::min(1.0, most_whole_excerpts / static_cast<double>(count))};
    for (std::size_t other = 0; other < count; ++other) contrast.of_class[by_size[other]] = side_of(own, other);
    contrasts.push_back(std::move(contrast));
  }
  return contrasts;
}

}  // namespace

core::Rows Contrast::among(core::Rows rows) const {
  std::erase_if(rows, [&](std::uint32_t row) { return (*this)[row] == neither; });
  return rows;
}

std::string Contrast::name(int side) const {
  const auto class_on = [&](int one) { return dataset->classes[std::ranges::find(of_class, one) - of_class.begin()]; };
  return formats::shown(std::ranges::count(of_class, side) == 1 ? class_on(side) : "not " + class_on(1 - side));
}

Contrasts each_against_rest(const core::Dataset& dataset) {
  return for_each_class(dataset, 0, [](std::size_t own, std::size_t other) { return own == other ? 1 : 0; });
}

Contrasts each_against_largest(const core::Dataset& dataset) {
  return for_each_class(dataset, 1, [](std::size_t own, std::size_t other) -> int {
    if (other == 0) return 0;
    return own == other ? 1 : Contrast::neither;
  });
}

Contrasts halvings(const core::Dataset& dataset) {
  Contrasts contrasts =
      for_each_class(dataset, 1, [](std::size_t bit, std::size_t other) { return (other & bit) != 0 ? 1 : 0; });
  contrasts.resize(std::min<std::size_t>(contrasts.size(), 2));
  for (Contrast& contrast : contrasts) contrast.effort = 1;
  return contrasts;
}

}  // namespace skewbench::data::audit
