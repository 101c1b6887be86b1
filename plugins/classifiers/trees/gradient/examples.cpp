#include "examples.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace skewbench::trees::gradient {
namespace {

using ByClass = std::array<std::size_t, 2>;

constexpr std::size_t most_folds = 8;

// With few rows of a class, one fold judges by chance, and one member's score is unsteady.
std::size_t members_for(std::size_t rare_rows) {
  if (rare_rows < 2000) return most_folds;
  return rare_rows < 50'000 ? 4 : 2;
}

ByClass count_real(const Examples& examples, std::span<const std::uint32_t> rows) {
  ByClass counts{};
  for (const std::uint32_t row : rows) counts[examples.is_positive(row)] += examples.added[row] == 0;
  return counts;
}

ByClass count_real(const Examples& examples) {
  ByClass counts{};
  for (std::size_t row = 0; row < examples.size(); ++row) counts[examples.is_positive(row)] += examples.added[row] == 0;
  return counts;
}

// Each group goes to the fold that has least of its class; one with both classes counts as of the rarer.
std::vector<std::uint8_t> deal_folds(const Examples& examples, const Sequence& sequence, std::size_t folds, bool rare) {
  std::vector<std::uint8_t> fold_of(examples.size());
  std::array held{std::vector<std::size_t>(folds), std::vector<std::size_t>(folds)};
  for (std::size_t place = 0; place < sequence.groups(); ++place) {
    const ByClass counts = count_real(examples, sequence.group(place));
    const std::vector<std::size_t>& deciding = held[counts[rare] > 0 ? rare : !rare];
    const std::size_t fold = std::ranges::min_element(deciding) - deciding.begin();
    for (const int label : {0, 1}) held[label][fold] += counts[label];
    for (const std::uint32_t row : sequence.group(place)) fold_of[row] = static_cast<std::uint8_t>(fold);
  }
  return fold_of;
}

// Periods with equal shares of the rarer class.
std::vector<std::uint8_t> cut_periods(const Examples& examples, const Sequence& sequence, std::size_t folds,
                                      bool rare) {
  std::vector<std::uint8_t> fold_of(examples.size());
  const std::size_t total = count_real(examples)[rare];
  for (std::size_t place = 0, seen = 0; place < sequence.groups(); ++place) {
    const std::size_t fold = std::min(seen * folds / std::max<std::size_t>(total, 1), folds - 1);
    for (const std::uint32_t row : sequence.group(place)) fold_of[row] = static_cast<std::uint8_t>(fold);
    seen += count_real(examples, sequence.group(place))[rare];
  }
  return fold_of;
}

bool has_both_classes(const Examples& examples, const Part& part, Role role) {
  const std::span roles(part.roles);
  return std::ranges::count(roles.first(examples.rows.negatives), role) > 0 &&
         std::ranges::count(roles.subspan(examples.rows.negatives), role) > 0;
}

}  // namespace

Sequence::Sequence(const Examples& examples, Draws& draws) : rows_(examples.size()), starts_(1) {
  const std::size_t numbers = std::size_t{*std::ranges::max_element(examples.groups)} + 1;
  std::vector<std::uint32_t> sizes(numbers);
  for (const std::uint32_t group : examples.groups) ++sizes[group];
  std::vector<std::uint32_t> order;
  for (std::uint32_t group = 0; group < numbers; ++group) {
    if (sizes[group] == 0) continue;
    order.push_back(group);
    std::swap(order.back(), order[draws.below(order.size())]);
  }
  if (!examples.times.empty()) {
    std::vector<double> latest(numbers, -INFINITY);
    for (std::size_t row = 0; row < examples.size(); ++row)
      latest[examples.groups[row]] = std::max(latest[examples.groups[row]], examples.times[row]);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t group) { return latest[group]; });
  }
  std::vector<std::uint32_t> next(numbers);
  for (const std::uint32_t group : order) {
    next[group] = starts_.back();
    starts_.push_back(starts_.back() + sizes[group]);
  }
  for (std::uint32_t row = 0; row < examples.size(); ++row) rows_[next[examples.groups[row]]++] = row;
}

Part all_rows_learn(const Examples& examples) { return {std::vector(examples.size(), Role::learn)}; }

std::vector<Part> hold_out(const Examples& examples, Draws& draws) {
  const ByClass real = count_real(examples);
  const bool rare = real[1] <= real[0];
  const bool timed = !examples.times.empty();
  const std::size_t folds = std::clamp<std::size_t>(real[rare], 2, most_folds);
  const std::size_t members = members_for(real[rare]);
  const Sequence sequence(examples, draws);
  const std::vector<std::uint8_t> fold_of = (timed ? cut_periods : deal_folds)(examples, sequence, folds, rare);

  std::vector<Part> parts;
  for (std::size_t fold = folds; fold-- > 0 && parts.size() < (timed ? members / 2 : members);) {
    Part part = all_rows_learn(examples);
    part.votes = !timed;
    for (std::size_t row = 0; row < examples.size(); ++row) {
      if (fold_of[row] == fold) part.roles[row] = examples.added[row] != 0 ? Role::none : Role::judge;
      if (timed && fold_of[row] > fold) part.roles[row] = Role::none;
    }
    if (has_both_classes(examples, part, Role::learn) && has_both_classes(examples, part, Role::judge))
      parts.push_back(std::move(part));
  }
  if (timed && !parts.empty()) parts.insert(parts.end(), members / 2, all_rows_learn(examples));
  return parts;
}

}  // namespace skewbench::trees::gradient
