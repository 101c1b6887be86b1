// The marks that over-sampling leaves in a file. Each is a mark only where the other class lacks it.
#include <array>
#include <numbers>
#include <set>

#include "core/text.hpp"
#include "data/audit/checks.hpp"
#include "formats/cell_parser.hpp"

namespace skewbench::data::audit {
namespace {

using namespace formats;

// The i-th of a sequence that is spread evenly over `rows` wherever it stops.
std::uint32_t probe(const core::Rows& rows, std::size_t i) {
  return rows[static_cast<std::size_t>(std::fmod(static_cast<double>(i + 1) * std::numbers::phi, 1) *
                                       static_cast<double>(rows.size()))];
}

// The share of `rows` that repeat an earlier one, among no more than `most` that are evenly spaced.
double share_of_copies(const core::Dataset& dataset, const core::Rows& rows, std::size_t most) {
  const std::size_t count = std::min(most, rows.size());
  std::vector<std::uint64_t> hashes(count);
  for (std::size_t i = 0; i < count; ++i) hashes[i] = core::hash_cells(dataset.row(rows[i * rows.size() / count]));
  std::ranges::sort(hashes);
  return static_cast<double>(std::ranges::unique(hashes).size()) / static_cast<double>(count);
}

// The numeric columns that vary, each in units of its spread.
class Space {
 public:
  Space(const core::Dataset& dataset, const core::Rows& rows) : dataset_(dataset) {
    for (std::size_t j = 0; j < dataset.columns.size() && axes_.size() < 64; ++j) {
      double spread = 0;
      for (std::size_t i = 0; i < 100 && !dataset.columns[j].categorical(); ++i)
        spread += std::abs(step(probe(rows, i), probe(rows, i + 1), {j, 1}));
      if (spread > 1e-100) axes_.push_back({j, 1 / spread});
    }
  }

  // Whether two of the row's nearest among `rows` are in line with it, more exactly than chance would have them.
  bool is_in_line(std::uint32_t row, const core::Rows& rows) const {
    const std::vector<std::pair<double, std::uint32_t>> near = nearest(row, rows);
    for (std::size_t a = 0; a < near.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        double product = 0;
        for (const Axis& axis : axes_) product += step(row, near[a].second, axis) * step(row, near[b].second, axis);
        const double squared_sine = 1 - product * product / (near[a].first * near[b].first);
        if (squared_sine >= 1e-3) continue;
        // In d dimensions, about angle^(d - 1) of all pairs are in line by chance.
        const double moving = count_moving(near[a].second, near[b].second);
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
    return is_number(difference) ? difference * axis.weight : 0;
  }

  // Columns that move by the same amount, as a length and an area may, count as one.
  double count_moving(std::uint32_t from, std::uint32_t to) const {
    std::set<double> steps{0};
    for (const Axis& axis : axes_) steps.insert(std::abs(step(from, to, {axis.column, 1})));
    return static_cast<double>(steps.size() - 1);
  }

  // With their squared distances.
  std::vector<std::pair<double, std::uint32_t>> nearest(std::uint32_t row, const core::Rows& rows) const {
    constexpr std::size_t count = 16;
    std::vector<std::pair<double, std::uint32_t>> near;
    for (const std::uint32_t other : rows) {
      const double limit = near.size() < count ? HUGE_VAL : near.back().first;
      double squares = 0;
      for (auto axis = axes_.begin(); axis != axes_.end() && squares < limit; ++axis)
        squares += std::pow(step(row, other, *axis), 2);
      const auto place = std::ranges::lower_bound(near, std::pair(squares, 0U));
      if (squares == 0 || squares >= limit || (place != near.end() && place->first == squares)) continue;  // or a copy
      near.insert(place, {squares, other});
      near.resize(std::min(near.size(), count));
    }
    return near;
  }

  const core::Dataset& dataset_;
  std::vector<Axis> axes_;
};

// SMOTE and its kin put new rows on the lines between old ones.
bool lie_on_lines(const core::Dataset& dataset, const core::Rows& rows, const core::Rows& others) {
  const std::size_t probes = std::min<std::size_t>(rows.size(), 40);
  const Space space(dataset, rows);
  const auto count = [&](const core::Rows& among) {
    std::size_t found = 0;
    for (std::size_t i = 0; i < (found > 0 ? probes : 6); ++i)
      found += space.is_in_line(probe(among, i), among) ? 1 : 0;
    return found;
  };
  const std::size_t found = count(rows);
  return rows.size() >= 20 && found >= 8 && 3 * found >= probes && 5 * count(others) < found;
}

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
bool end_the_file(const core::Dataset& dataset, const core::Rows& rows, const core::Rows& others) {
  const std::size_t run = dataset.rows() - 1 - others.back();
  std::size_t changes = 0;
  for (std::size_t row = 1; row < dataset.rows(); ++row)
    changes += dataset.labels[row] != dataset.labels[row - 1] ? 1 : 0;
  if (run < 20 || 3 * run < rows.size() || changes < 12) return false;
  return rows.size() == others.size() || rows.size() % (rows.size() - run) == 0;
}

}  // namespace

bool warn_of_oversampling(core::Dataset& dataset) {
  std::array<core::Rows, 2> rows;
  for (std::uint32_t row = 0; row < dataset.rows(); ++row) rows[dataset.labels[row]].push_back(row);

  // Equal rows are chance where features are coarse, and then the negatives have them too.
  const double copies = share_of_copies(dataset, rows[1], rows[1].size());
  if (copies >= 0.1) {
    std::string text = fmt::format(
        "Duplicate positives: only {:.0f} of the {} are distinct. Copies on both sides of a fold raise the scores; if "
        "the file was over-sampled, give the original.",
        (1 - copies) * static_cast<double>(rows[1].size()), rows[1].size());
    if (copies >= 0.3 && copies > 5 * share_of_copies(dataset, rows[0], 20 * rows[1].size()))
      warn(dataset, "resampled", {}, std::move(text));
    else
      dataset.findings.push_back({"resampled", std::move(text)});
  }
  // After over-sampling, the class that was rare may be the commoner one.
  for (const int label : {1, 0}) {
    const core::Rows& own = rows[label];
    const core::Rows& others = rows[1 - label];
    if (std::min(own.size(), others.size()) < 12 || (label == 0 && own.size() > 3 * others.size() / 2)) continue;
    const char* mark = have_more_digits(dataset, own, others) ? "have many more digits than the others"
                       : end_the_file(dataset, own, others)
                           ? "stand together at the end, and are just enough to make a round ratio"
                       : lie_on_lines(dataset, own, others) ? "lie on lines between others"
                                                            : nullptr;
    if (mark == nullptr) continue;
    warn(
        dataset, "resampled", {},
        fmt::format("The file seems to be over-sampled already: many rows of the class {} {}. Rows made from test rows "
                    "raise the scores; give the original.",
                    shown(label == 1 ? dataset.positive : dataset.negative), mark));
    return true;
  }
  return copies >= 0.1;
}

}  // namespace skewbench::data::audit
