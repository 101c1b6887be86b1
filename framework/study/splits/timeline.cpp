#include "study/splits/timeline.hpp"

namespace skewbench::study {
namespace {

bool has_single_class(const Timeline::End& start, const Timeline::End& end) { return end.run_start <= start.rows; }

}  // namespace

Timeline::Timeline(const core::Dataset& dataset, const core::Rows& rows) {
  std::vector<std::pair<double, std::uint8_t>> sorted;
  sorted.reserve(rows.size());
  for (const std::uint32_t row : rows) sorted.emplace_back(dataset.times[row], dataset.labels[row]);
  const auto time_of = &std::pair<double, std::uint8_t>::first;
  if (!std::ranges::is_sorted(sorted, {}, time_of)) std::ranges::sort(sorted, {}, time_of);
  End end;
  for (const auto& [time, label] : sorted) {
    end = {time, end.rows + 1, label == end.run_class ? end.run_start : end.rows, label};
    (ends_.empty() || ends_.back().time != time ? ends_.emplace_back() : ends_.back()) = end;
  }
}

Timeline::Blocks Timeline::cut(std::uint32_t splits) const {
  if (ends_.size() <= splits) return {};
  const End& whole = ends_.back();
  Blocks blocks;
  auto first = ends_.begin();  // a block ends at one of these, which leaves a time for each block to come
  for (std::uint32_t left = splits; left > 0; --left) {
    auto last = ends_.end() - left;
    if (splits == 1) {
      const auto trains = std::partition_point(first, last, [](const End& end) { return has_single_class({}, end); });
      const auto tests =
          std::partition_point(first, last, [&](const End& end) { return !has_single_class(end, whole); });
      if (trains < tests) std::tie(first, last) = std::pair(trains, tests);
    }
    const std::size_t done = blocks.empty() ? 0 : blocks.back().rows;
    const std::size_t aim = done + (whole.rows - done) / (left + 1);
    auto end = std::ranges::lower_bound(first, last, aim, {}, &End::rows);
    if (end == last || (end != first && aim - end[-1].rows < end->rows - aim)) --end;
    blocks.push_back(*end);
    first = end + 1;
  }
  blocks.push_back(whole);
  return blocks;
}

std::uint32_t Timeline::most_splits(std::uint32_t wanted) const {
  while (wanted > 0 && (wanted >= ends_.size() || find_single_class(cut(wanted)))) --wanted;
  return wanted;
}

std::optional<std::pair<std::size_t, std::uint8_t>> find_single_class(const Timeline::Blocks& blocks) {
  for (std::size_t i = 0; i < blocks.size(); ++i)
    if (has_single_class(i == 0 ? Timeline::End() : blocks[i - 1], blocks[i])) return std::pair(i, blocks[i].run_class);
  return std::nullopt;
}

}  // namespace skewbench::study
