// What the nearest neighbours of a few rows show: rows made on lines between others, and near copies.
#include <set>

#include "data/audit/checks.hpp"
#include "formats/cell_parser.hpp"

namespace skewbench::data::audit {
namespace {

// The numeric columns that vary, each in units of its spread.
class Space {
 public:
  Space(const Excerpt& excerpt, const core::Rows& rows, bool (*may_use)(const Ranked&)) : dataset_(*excerpt.dataset) {
    core::Rows probes(100);
    for (std::size_t i = 0; i < probes.size(); ++i) probes[i] = probe(rows, i);
    for (std::size_t j = 0; j < excerpt.columns.size() && axes_.size() < 64; ++j) {
      if (dataset_.columns[j].categorical() || !may_use(excerpt.columns[j])) continue;
      double spread = 0;
      for (std::size_t i = 1; i < probes.size(); ++i) spread += std::abs(step(probes[i - 1], probes[i], {j, 1}));
      if (spread > 1e-100) axes_.push_back({j, 1 / spread});
    }
  }

  std::size_t dimensions() const { return axes_.size(); }

  // With their squared distances, nearest first.
  std::vector<std::pair<double, std::uint32_t>> nearest(std::uint32_t row, const core::Rows& rows,
                                                        std::size_t count) const {
    std::vector<std::pair<double, std::uint32_t>> near;
    for (const std::uint32_t other : rows) {
      const double limit = near.size() < count ? HUGE_VAL : near.back().first;
      double squares = 0;
      for (auto axis = axes_.begin(); axis != axes_.end() && squares < limit; ++axis) {
        const double length = step(row, other, *axis);
        squares += length * length;
      }
      const auto place = std::ranges::lower_bound(near, std::pair(squares, 0U));
      if (squares == 0 || squares >= limit || (place != near.end() && place->first == squares)) continue;  // or a copy
      near.insert(place, {squares, other});
      near.resize(std::min(near.size(), count));
    }
    return near;
  }

  // Whether two of the row's nearest among `rows` are in line with it, more exactly than chance would have them.
  bool is_in_line(std::uint32_t row, const core::Rows& rows) const {
    const std::vector<std::pair<double, std::uint32_t>> near = nearest(row, rows, 16);
    for (std::size_t a = 0; a < near.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        double product = 0;
        for (const Axis& axis : axes_) product += step(row, near[a].second, axis) * step(row, near[b].second, axis);
        const double squared_sine = 1 - product * product / (near[a].first * near[b].first);
        const bool are_near_copies = near[a].first + near[b].first - 2 * product < 0.01 * near[a].first;
        if (squared_sine >= 1e-3 || are_near_copies) continue;
        // In d dimensions, about angle^(d - 1) of all pairs are in line by chance.
        const double moving = count_moving(row, near[a].second, near[b].second);
        if (moving >= 2 && squared_sine < std::pow(1e-10, 1 / (moving - 1))) return true;
      }
    }
    return false;
  }

 private:
  struct Axis {
    std::size_t column;
    double weight;
  };

  double step(std::uint32_t from, std::uint32_t to, const Axis& axis) const {
    const double difference = dataset_.row(to)[axis.column] - dataset_.row(from)[axis.column];
    return formats::is_number(difference) ? difference * axis.weight : 0;
  }

  // Columns that move by the same amount, as a length and an area may, count as one. A gap is on every line, and small
  // whole steps are on many.
  double count_moving(std::uint32_t row, std::uint32_t from, std::uint32_t to) const {
    std::set<double> steps{0};
    for (const Axis& axis : axes_) {
      const double length = std::abs(step(from, to, {axis.column, 1}));
      if (step(row, from, axis) != 0 && (length >= 30 || length != std::trunc(length))) steps.insert(length);
    }
    return static_cast<double>(steps.size() - 1);
  }

  const core::Dataset& dataset_;
  std::vector<Axis> axes_;
};

}  // namespace

// SMOTE and its kin put new rows on the lines between old ones.
bool lie_on_lines(const Excerpt& excerpt, const core::Rows& rows, const core::Rows& others) {
  const std::size_t probes = std::min<std::size_t>(rows.size(), 40);
  // Small whole numbers are often in line by chance.
  const Space space(excerpt, rows,
                    [](const Ranked& column) { return !column.is_whole() || column.values.size() > 100; });
  if (space.dimensions() < 2) return false;
  const auto count = [&](const core::Rows& among) {
    std::size_t found = 0;
    for (std::size_t i = 0; i < (found > 0 ? probes : 6); ++i)
      found += space.is_in_line(probe(among, i), among) ? 1 : 0;
    return found;
  };
  const std::size_t found = count(rows);
  return rows.size() >= 20 && found >= 8 && 3 * found >= probes && 5 * count(others) < found;
}

// Near copies lie far closer to each other than to the next row, and share their label where that row does not. A
// measurement, however strong, makes no such step.
std::optional<core::Finding> find_near_copies(const Excerpt& excerpt) {
  constexpr double squared_step = 2.5;
  constexpr std::size_t most_probes = 100;
  constexpr std::size_t probes_to_give_up = 12;
  const Contrast& labels = excerpt.contrast;
  const int rare = excerpt.rare();
  const core::Rows rows = draw(labels, excerpt.source, 60'000);
  core::Rows rare_rows = rows;
  std::erase_if(rare_rows, [&](std::uint32_t row) { return labels[row] != rare; });
  // Coarse columns make steps of their own.
  const Space space(excerpt, rows, [](const Ranked& column) { return column.values.size() >= 20; });
  if (space.dimensions() < 3) return std::nullopt;

  std::set<std::uint32_t> seen;
  double probes = 0;
  ByClass unlike{};  // how often only the near copy has the probe's label, and how often only the next row
  for (std::size_t i = 0; i < most_probes && probes < probes_to_give_up * (1 + std::max(0.0, unlike[0] - unlike[1]));
       ++i) {
    const std::uint32_t row = probe(rare_rows, i);
    if (!seen.insert(row).second) continue;
    ++probes;
    const auto near = space.nearest(row, rows, 24);
    if (near.size() < 2) continue;
    const auto step_after = [](auto one) { return one[1].first / one[0].first; };
    auto last = near.begin();
    for (auto one = near.begin(); one + 1 != near.end(); ++one)
      if (step_after(one) > step_after(last)) last = one;
    if (step_after(last) < squared_step) continue;
    for (auto copy = near.begin(); copy <= last; ++copy) seen.insert(copy->second);
    const bool copy_shares = labels[last->second] == rare;
    if (copy_shares != (labels[last[1].second] == rare)) ++unlike[copy_shares ? 0 : 1];
  }
  const double excess = unlike[0] - unlike[1];
  if (excess <= 2.9 * std::sqrt(unlike[0] + unlike[1]) || excess < 0.1 * probes) return std::nullopt;
  return core::Finding{
      "dependent",
      fmt::format("Many rows have near copies: {} of {} that were tried share their label with an almost "
                  "identical row, and not with the next nearest. If such rows belong to one patient or "
                  "other entity, name it in a column for --group. If they are duplicates, remove them.",
                  unlike[0], probes),
      {},
      core::Level::doubt,
      {{"tried", probes}, {"copied", unlike[0]}}};
}

}  // namespace skewbench::data::audit
