#include "examples.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace skewbench::trees::gradient {
namespace {

constexpr std::size_t most_folds = 8;

// With few rare rows, one fold judges by chance, and one member's score is unsteady.
std::size_t members_for(std::size_t rare_rows) {
  if (rare_rows < 2000) return most_folds;
  return rare_rows < 50'000 ? 4 : 2;
}

// The rare rows are the real ones outside the commonest class.
class Rarity {
 public:
  explicit Rarity(const Examples& examples) : examples_(examples), sizes_(examples.real_sizes()) {
    commonest_ = std::ranges::max_element(sizes_) - sizes_.begin();
  }

  std::size_t rare_rows() const { return std::reduce(sizes_.begin(), sizes_.end()) - sizes_[commonest_]; }

  bool is_rare(std::size_t row) const { return examples_.added[row] == 0 && examples_.label(row) != commonest_; }

  std::size_t rarest_class(std::span<const std::uint32_t> rows) const {
    std::size_t rarest = commonest_;
    for (const std::uint32_t row : rows)
      if (is_rare(row) && sizes_[examples_.label(row)] <= sizes_[rarest]) rarest = examples_.label(row);
    return rarest;
  }

 private:
  const Examples& examples_;
  std::vector<std::size_t> sizes_;
  std::size_t commonest_ = 0;
};

// Each group goes to the fold that has least of the group's rarest class.
std::vector<std::uint8_t> deal_folds(const Examples& examples, const Sequence& sequence, std::size_t folds,
                                     const Rarity& rarity) {
  std::vector<std::uint8_t> fold_of(examples.size());
  std::vector held(examples.rows.classes(), std::vector<std::size_t>(folds));
  for (std::size_t place = 0; place < sequence.groups(); ++place) {
    const std::vector<std::size_t>& deciding = held[rarity.rarest_class(sequence.group(place))];
    const std::size_t fold = std::ranges::min_element(deciding) - deciding.begin();
    for (const std::uint32_t row : sequence.group(place)) {
      held[examples.label(row)][fold] += examples.added[row] == 0;
      fold_of[row] = static_cast<std::uint8_t>(fold);
    }
  }
  return fold_of;
}

// Periods with equal shares of the rare rows.
std::vector<std::uint8_t> cut_periods(const Examples& examples, const Sequence& sequence, std::size_t folds,
                                      const Rarity& rarity) {
  std::vector<std::uint8_t> fold_of(examples.size());
  const std::size_t total = std::max<std::size_t>(rarity.rare_rows(), 1);
  for (std::size_t place = 0, seen = 0; place < sequence.groups(); ++place) {
    const std::size_t fold = std::min(seen * folds / total, folds - 1);
    for (const std::uint32_t row : sequence.group(place)) {
      fold_of[row] = static_cast<std::uint8_t>(fold);
      seen += rarity.is_rare(row);
    }
  }
  return fold_of;
}

std::vector<bool> classes_with(Role role, const Examples& examples, const Part& part) {
  std::vector<bool> found(examples.rows.classes());
  for (std::size_t label = 0; label < found.size(); ++label)
    found[label] = std::ranges::count(examples.rows.of_class(part.roles, label), role) > 0;
  return found;
}

// A class of which no row would learn gets all its groups back.
void keep_every_class(const Examples& examples, const Sequence& sequence, Part& part) {
  const std::vector<bool> learns = classes_with(Role::learn, examples, part);
  if (std::ranges::count(learns, false) == 0) return;
  for (std::size_t place = 0; place < sequence.groups(); ++place) {
    const std::span group = sequence.group(place);
    if (std::ranges::all_of(group, [&](std::size_t row) { return learns[examples.label(row)]; })) continue;
    for (const std::uint32_t row : group) part.roles[row] = Role::learn;
  }
}

}  // namespace

std::vector<std::size_t> Examples::real_sizes() const {
  std::vector<std::size_t> sizes(rows.classes());
  for (std::size_t k = 0; k < sizes.size(); ++k) sizes[k] = std::ranges::count(rows.of_class(added, k), 0);
  return sizes;
}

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
  const Rarity rarity(examples);
  const bool timed = !examples.times.empty();
  const std::size_t folds = std::clamp<std::size_t>(rarity.rare_rows(), 2, most_folds);
  const std::size_t members = members_for(rarity.rare_rows());
  const Sequence sequence(examples, draws);
  const std::vector<std::uint8_t> fold_of = (timed ? cut_periods : deal_folds)(examples, sequence, folds, rarity);

  std::vector<Part> parts;
  for (std::size_t fold = folds; fold-- > 0 && parts.size() < (timed ? members / 2 : members);) {
    Part part = all_rows_learn(examples);
    part.votes = !timed;
    for (std::size_t row = 0; row < examples.size(); ++row) {
      if (fold_of[row] == fold) part.roles[row] = examples.added[row] != 0 ? Role::none : Role::judge;
      if (timed && fold_of[row] > fold) part.roles[row] = Role::none;
    }
    keep_every_class(examples, sequence, part);
    if (std::ranges::count(classes_with(Role::judge, examples, part), true) > 1) parts.push_back(std::move(part));
  }
  if (timed && !parts.empty()) parts.insert(parts.end(), members / 2, all_rows_learn(examples));
  return parts;
}

}  // namespace skewbench::trees::gradient
