// The marks that over-sampling leaves in a file. Each is a mark only where the other class lacks it.
#include <cmath>

#include "core/text.hpp"
#include "data/audit/checks.hpp"
#include "formats/cell_parser.hpp"

namespace skewbench::data::audit {
namespace {

// Measurements are written with a few digits, and computed values with all that a double has.
bool have_more_digits(const core::Dataset& dataset, const core::Rows& rows, const core::Rows& others) {
  const auto count_long = [&](const core::Rows& among, std::size_t j, std::size_t probes) {
    std::size_t found = 0;
    for (std::size_t i = 0; i < probes; ++i)
      found += core::format_number(dataset.row(probe(among, i))[j]).size() > 15 ? 1 : 0;
    return found;
  };
  std::size_t columns = 0;
  for (std::size_t j = 0; j < std::min<std::size_t>(dataset.columns.size(), 64); ++j)
    columns += count_long(rows, j, 30) >= 6 && count_long(others, j, 300) == 0 ? 1 : 0;
  return columns >= std::min<std::size_t>(dataset.columns.size(), 2);
}

// Samplers append their rows, until the classes are equal or the rare one is a multiple of what it was.
bool end_the_file(const Excerpt& excerpt, const core::Rows& rows, const core::Rows& others) {
  const std::size_t run = rows.end() - std::ranges::upper_bound(rows, others.back());
  std::size_t changes = 0;
  for (std::size_t i = 1; i < excerpt.source.size(); ++i)
    changes += excerpt.contrast[excerpt.source[i]] != excerpt.contrast[excerpt.source[i - 1]] ? 1 : 0;
  if (run < 20 || 3 * run < rows.size() || changes < 12 || rows.size() - run > others.size()) return false;
  // In a file that is sorted by a strong feature, the class grows commoner towards the run.
  const auto early = static_cast<std::size_t>(std::ranges::lower_bound(rows, others.back() / 2) - rows.begin());
  if (4 * early < rows.size() - run) return false;
  return rows.size() == others.size() || rows.size() % (rows.size() - run) == 0;
}

// Empty if the class has none.
std::string find_trace(const Excerpt& excerpt, const Copies& copies, const std::array<core::Rows, 2>& rows, int label) {
  const core::Dataset& dataset = *excerpt.dataset;
  const double seen = copies.seen[label];
  const double copied = seen / excerpt.sizes[label];
  const bool beyond_chance = seen > 2 * copies.by_chance[label] + 3 * std::sqrt(copies.by_chance[label]) + 5;
  const bool was_rare = excerpt.sizes[label] - seen < excerpt.sizes[1 - label];
  // Among many classes one may well have many rows alike, and a sampler's class must also have grown as it would.
  const std::size_t size = rows[label].size();
  const std::size_t other = rows[1 - label].size();
  const bool has_grown = dataset.class_count() == 2 || size == other || (copied >= 0.45 && 5 * size >= other);
  if (was_rare && has_grown && copied >= 0.3 && beyond_chance &&
      5 * copies.seen[1 - label] / excerpt.sizes[1 - label] < copied)
    return "are copies of others";
  const core::Rows& own = rows[label];
  const core::Rows& others = rows[1 - label];
  if (std::min(own.size(), others.size()) < 12) return "";
  if (have_more_digits(dataset, own, others)) return "have many more digits than the others";
  if (end_the_file(excerpt, own, others)) return "stand together at the end, and are just enough to make a round ratio";
  const bool is_quick = own.size() <= std::max<std::size_t>(4 * others.size(), 500);
  return is_quick && lie_on_lines(excerpt, own, others) ? "lie on lines between others" : "";
}

}  // namespace

std::optional<core::Finding> find_oversampling(const Excerpt& excerpt, const Copies& copies) {
  std::array<core::Rows, 2> rows;
  for (const std::uint32_t row : excerpt.source) rows[excerpt.contrast[row]].push_back(row);
  // After over-sampling, the class that was rare may be the commoner one.
  for (const int label : {1, 0}) {
    const std::string mark = find_trace(excerpt, copies, rows, label);
    if (mark.empty()) continue;
    return core::Finding{
        "resampled",
        fmt::format("The file seems to be over-sampled already: many rows of the class {} {}. Rows "
                    "made from test rows raise the scores. Give the original file, and over-sample its "
                    "training rows alone with --sampler.",
                    excerpt.contrast.name(label), mark),
        {},
        core::Level::doubt,
        {{"class", label}}};
  }
  return std::nullopt;
}

}  // namespace skewbench::data::audit
