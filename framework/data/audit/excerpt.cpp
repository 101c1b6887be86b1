#include "data/audit/excerpt.hpp"

#include <bit>
#include <cmath>
#include <numbers>

#include "core/random.hpp"

namespace skewbench::data::audit {
namespace {

constexpr std::size_t most_excerpt_rows = 12'000;
constexpr std::size_t most_cells = 600'000;
constexpr std::size_t fewest_rows = 600;  // which even a very wide table gets
constexpr std::size_t neighbours_together = 16;

ByClass count_classes(const Sides& labels, const core::Rows& rows) {
  ByClass sizes{};
  for (const std::uint32_t row : rows) ++sizes[labels[row]];
  return sizes;
}

}  // namespace

ValueOf feature_values(const core::Dataset& dataset, std::size_t column) {
  return [&dataset, column](std::uint32_t row) { return dataset.row(row)[column]; };
}

bool Ranked::is_whole() const {
  return std::ranges::all_of(values, [](double value) { return value == std::trunc(value); });
}

double Ranked::auc() const {
  ByClass below{};
  double wins = 0;
  for (const ByClass& count : counts) {
    wins += count[1] * (below[0] + count[0] / 2);
    below = {below[0] + count[0], below[1] + count[1]};
  }
  return wins / (below[0] * below[1]);
}

double Ranked::quantile(int label, double share) const {
  double left = 0;
  for (std::uint32_t code = 0; code < gap(); ++code) left += share * counts[code][label];
  for (std::uint32_t code = 0; code < gap(); ++code) {
    left -= counts[code][label];
    if (counts[code][label] > 0 && left < 1e-6) return values[code];
  }
  return std::nan("");
}

bool Ranked::is_even(int label) const {
  double rows = 0;
  for (const ByClass& count : counts) rows += count[label];
  const double most = rows < 100 ? 1.6 : 1.36;
  return quantile(label, 1) - quantile(label, 0) < most * (quantile(label, 0.9) - quantile(label, 0.1));
}

std::vector<double> list_values(std::size_t count, const ValueOf& cell) {
  std::vector<double> values(count);
  for (std::uint32_t row = 0; row < count; ++row) values[row] = cell(row);
  return values;
}

// By open addressing, which is several times as fast here as std::unordered_map.
core::Rows first_alike(const std::vector<double>& values) {
  constexpr std::uint32_t none = -1;
  core::Rows slots(std::bit_ceil(2 * values.size() + 1), none);
  core::Rows firsts(values.size());
  for (std::uint32_t place = 0; place < values.size(); ++place) {
    firsts[place] = place;
    const double value = values[place] + 0.0;  // which turns -0 into 0
    if (std::isnan(value)) continue;
    std::size_t slot = core::Random(std::bit_cast<std::uint64_t>(value)).bits() & (slots.size() - 1);
    while (slots[slot] != none && values[slots[slot]] != value) slot = (slot + 1) & (slots.size() - 1);
    if (slots[slot] == none) slots[slot] = place;
    firsts[place] = slots[slot];
  }
  return firsts;
}

core::Rows first_of_class(const core::Dataset& dataset, const core::Rows& leaders) {
  core::Rows firsts(leaders.size());
  core::Rows next(leaders.size());  // from the first of one class in a group to that of another; row 0 is never next
  for (std::uint32_t row = 0; row < leaders.size(); ++row) {
    std::uint32_t first = leaders[row];
    for (; dataset.labels[first] != dataset.labels[row]; first = next[first])
      if (next[first] == 0) next[first] = row;
    firsts[row] = first;
  }
  return firsts;
}

// Most columns have few different values, and only these are sorted.
Ranked rank(const Sides& labels, const core::Rows& rows, const ValueOf& cell) {
  std::vector<double> values(rows.size());
  std::ranges::transform(rows, values.begin(), std::cref(cell));
  const core::Rows firsts = first_alike(values);
  std::vector<std::pair<double, std::uint32_t>> different;
  for (std::uint32_t place = 0; place < rows.size(); ++place)
    if (firsts[place] == place && !std::isnan(values[place])) different.emplace_back(values[place], place);
  std::ranges::sort(different, {}, &std::pair<double, std::uint32_t>::first);

  Ranked ranked{{}, std::vector<ByClass>(different.size() + 1), core::Rows(rows.size(), different.size())};
  for (const auto& [value, place] : different) {
    ranked.codes[place] = ranked.values.size();
    ranked.values.push_back(value);
  }
  for (std::size_t place = 0; place < rows.size(); ++place) {
    ranked.codes[place] = ranked.codes[firsts[place]];
    ++ranked.counts[ranked.codes[place]][labels[rows[place]]];
  }
  return ranked;
}

core::Rows draw(const Sides& labels, const core::Rows& rows, std::size_t most, const ValueOf& unit) {
  if (rows.size() <= most) return rows;
  const ByClass sizes = count_classes(labels, rows);
  const int rare = sizes[1] <= sizes[0] ? 1 : 0;
  const auto room = static_cast<double>(most);
  const double unit_share = std::min(1.0, room / 3 / sizes[rare]);
  const double common_share = (room / unit_share - sizes[rare]) / sizes[1 - rare];
  core::Random random(1);
  core::Rows drawn;
  for (std::size_t place = 0; place < rows.size(); ++place) {
    const double named = unit ? unit(rows[place]) : std::nan("");
    const std::uint64_t seed = std::isnan(named) ? place / neighbours_together : std::bit_cast<std::uint64_t>(named);
    if (core::Random(seed).uniform() < unit_share && (labels[rows[place]] == rare || random.uniform() < common_share))
      drawn.push_back(rows[place]);
  }
  return drawn.size() > 2 * most ? draw(labels, drawn, most) : drawn;  // a unit may be huge
}

std::uint32_t probe(const core::Rows& rows, std::size_t i) {
  return rows[static_cast<std::size_t>(std::fmod(static_cast<double>(i + 1) * std::numbers::phi, 1) *
                                       static_cast<double>(rows.size()))];
}

Excerpt::Excerpt(Contrast of, core::Rows from, const ValueOf& unit)
    : contrast(std::move(of)), dataset(contrast.dataset), source(contrast.among(std::move(from))) {
  const std::size_t width = dataset->columns.size();
  const auto most = static_cast<std::size_t>(contrast.effort * std::min(most_cells / width, most_excerpt_rows));
  rows = draw(contrast, source, std::max(most, fewest_rows), unit);
  for (const std::uint32_t row : rows) labels.push_back(contrast[row]);
  sizes = count_classes(contrast, rows);
  const ByClass whole = count_classes(contrast, source);
  weights = {whole[0] / sizes[0], whole[1] / sizes[1]};
  for (std::size_t j = 0; j < std::min(width, most_cells / fewest_rows); ++j)
    columns.push_back(rank(feature_values(*dataset, j)));
}

}  // namespace skewbench::data::audit
