// Values that one class alone is given: a cause, a status, a copy of the label.
#include "data/audit/leaks/subject.hpp"

namespace skewbench::data::audit {
namespace {

// The values of a column that one class has, and the other has not.
struct Mark {
  std::vector<bool> codes;
  ByClass rows{};
};

Mark mark_where(const Ranked& ranked, const std::function<bool(std::uint32_t code)>& test) {
  Mark mark{std::vector<bool>(ranked.counts.size())};
  for (std::uint32_t code = 0; code < ranked.counts.size(); ++code) {
    mark.codes[code] = test(code);
    if (mark.codes[code]) mark.rows = {mark.rows[0] + ranked.counts[code][0], mark.rows[1] + ranked.counts[code][1]};
  }
  return mark;
}

bool is_exclusive(const Excerpt& excerpt, const ByClass& rows, int label) {
  const bool is_copy = rows[label] >= nearly_all * excerpt.sizes[label];
  const double others = rows[1 - label] * excerpt.weights[1 - label] / (rows[label] * excerpt.weights[label]);
  const double share_of_others = rows[1 - label] / excerpt.sizes[1 - label];
  return is_copy ? others <= 0.1 && share_of_others <= 0.02 : others <= 0.05 && share_of_others <= 0.005;
}

std::uint32_t usual_code(const Ranked& ranked, int label) {
  return std::ranges::max_element(ranked.counts, {}, [&](const ByClass& count) { return count[label]; }) -
         ranked.counts.begin();
}

// A cause: all that differs from the one value, or the blank, that the other class has.
Mark mark_of_departures(const Subject& subject, int label) {
  const std::uint32_t usual = usual_code(subject.ranked, 1 - label);
  return mark_where(subject.ranked, [&](std::uint32_t code) { return code != usual; });
}

// Measured numbers that repeat are mostly one step apart.
bool is_lattice(const std::vector<double>& values) {
  std::vector<double> steps(values.size());
  std::adjacent_difference(values.begin(), values.end(), steps.begin());
  if (steps.size() < 3) return false;
  const double least = *std::min_element(steps.begin() + 1, steps.end());
  const auto single = std::count_if(steps.begin() + 1, steps.end(), [&](double step) { return step < 1.01 * least; });
  return 2 * single >= std::ssize(values) - 1;
}

// A status or a weight by stratum: values that are too common to be in one class by chance.
Mark mark_of_own_values(const Subject& subject, int label) {
  const Ranked& ranked = subject.ranked;
  return mark_where(ranked, [&](std::uint32_t code) {
    const ByClass& count = ranked.counts[code];
    return count[label] > 8 * count[1 - label] && subject.is_significant(count[label], label, ranked.counts.size());
  });
}

// Words or amounts that are written down only when something has happened. Unlike a symptom, these need not be
// exclusive.
bool is_record(const Subject& subject, const Mark& mark, int label) {
  const ByClass& sizes = subject.excerpt.sizes;
  const ByClass& weights = subject.excerpt.weights;
  const double least_share = sizes[1 - label] < 100 ? 0.5 : 0.15;
  return mark.rows[label] >= std::max(10.0, least_share * sizes[label]) && sizes[1 - label] >= 40 &&
         subject.share(mark.rows, 1 - label) <= 0.025 &&
         mark.rows[1 - label] * weights[1 - label] <= 0.15 * mark.rows[label] * weights[label];
}

// A limit of detection: the other class is at the lowest value, which is not 0, and this class reaches down to it.
bool is_floor(const Subject& subject, int label) {
  const Ranked& ranked = subject.ranked;
  if (subject.column.categorical() || ranked.values.size() < 10) return false;
  const double low = ranked.quantile(label, 0.1);
  return usual_code(ranked, 1 - label) == 0 && ranked.values[0] > 0 &&
         low - ranked.values[0] < ranked.quantile(label, 0.5) - low;
}

// A category that is a true risk has levels of middling risk too.
bool tells_nothing_else(const Subject& subject, const Mark& mark, int label) {
  if (subject.share(mark.rows, label) >= nearly_all || !subject.column.categorical()) return true;
  const ByClass rest{subject.excerpt.sizes[0] - mark.rows[0], subject.excerpt.sizes[1] - mark.rows[1]};
  double overlap = 0;
  for (std::size_t code = 0; code < mark.codes.size(); ++code)
    if (const ByClass& count = subject.ranked.counts[code]; !mark.codes[code])
      overlap += std::min(count[0] / rest[0], count[1] / rest[1]);
  return overlap > 0.65;
}

std::string describe_mark(const Subject& subject, const Mark& mark, int label) {
  return fmt::format("it marks {} of {} rows of the class {}, and {} of {} others", mark.rows[label],
                     subject.excerpt.sizes[label], subject.class_name(label), mark.rows[1 - label],
                     subject.excerpt.sizes[1 - label]);
}

}  // namespace

// An honest symptom may well be absent from a few dozen rows.
std::string find_mark(const Subject& subject, bool may_use_levels) {
  const Excerpt& excerpt = subject.excerpt;
  const Ranked& ranked = subject.ranked;
  const auto tells = [&](const Mark& mark, int label, double least_share) {
    const double needed = std::max(least_share, excerpt.sizes[1 - label] < 100 ? nearly_all : 0);
    const bool has_enough = mark.rows[label] >= fewest_rare_rows && excerpt.sizes[1 - label] >= 2 * fewest_rare_rows;
    return has_enough && subject.share(mark.rows, label) >= needed && is_exclusive(excerpt, mark.rows, label);
  };
  const auto is_blank = [&](std::uint32_t code) {
    return code == ranked.gap() || (subject.column.categorical() &&
                                    subject.column.levels[static_cast<std::size_t>(ranked.values[code])].empty());
  };
  for (const int label : {1, 0}) {
    // It is ordinary that some value rules the rare class out, or that it is all at one end of a short scale.
    const bool is_rare = excerpt.sizes[label] < 1.25 * excerpt.sizes[1 - label];
    const bool is_scale = !subject.column.categorical() && ranked.values.size() <= 11 && is_lattice(ranked.values);
    double of_common = is_scale ? HUGE_VAL : nearly_all;
    const bool is_usually_blank = is_blank(usual_code(ranked, 1 - label));
    if (is_usually_blank) of_common = 0.4;
    const Mark departures = mark_of_departures(subject, label);
    const bool may_be_record = is_rare && (is_usually_blank || subject.column.levels.size() >= 3);
    if ((may_be_record && is_record(subject, departures, label)) ||
        (tells(departures, label, is_rare ? 0.25 : of_common) && !is_floor(subject, label)))
      return describe_mark(subject, departures, label);
    if (const Mark mark = mark_where(ranked, is_blank); tells(mark, label, is_rare ? 0.25 : nearly_all))
      return describe_mark(subject, mark, label);
    const bool has_levels =
        subject.column.categorical() || (10 * ranked.values.size() <= excerpt.size() && !is_lattice(ranked.values));
    if (!is_rare || !has_levels || !may_use_levels) continue;
    const Mark mark = mark_of_own_values(subject, label);
    if (tells(mark, label, subject.column.categorical() ? 0.4 : 0.9) && tells_nothing_else(subject, mark, label))
      return describe_mark(subject, mark, label);
  }
  return "";
}

// Several causes, each in a column of its own.
std::optional<core::Finding> find_flags(const Excerpt& excerpt, const std::vector<bool>& told) {
  constexpr std::size_t most_flags = 12;
  const int rare = excerpt.rare();
  std::vector<std::pair<std::size_t, Mark>> flags;
  for (std::size_t j = 0; j < excerpt.columns.size(); ++j) {
    const Subject subject{excerpt, excerpt.dataset->columns[j], excerpt.columns[j]};
    Mark mark = mark_of_departures(subject, rare);
    if (mark.rows[rare] > 0 && is_exclusive(excerpt, mark.rows, rare) &&
        subject.is_significant(mark.rows[rare], rare, excerpt.columns.size()))
      flags.emplace_back(j, std::move(mark));
  }
  std::ranges::stable_sort(flags, std::greater(), [&](const auto& one) { return one.second.rows[rare]; });
  flags.resize(std::min(flags.size(), most_flags));
  ByClass marked{};
  for (std::size_t i = 0; i < excerpt.size() && flags.size() > 1; ++i)
    if (std::ranges::any_of(flags,
                            [&](const auto& one) { return one.second.codes[excerpt.columns[one.first].codes[i]]; }))
      ++marked[excerpt.labels[i]];
  // A row has a cause or two, where it may have any number of telling words.
  double raised = 0;
  for (const auto& [j, mark] : flags) raised += mark.rows[rare];
  if (flags.size() > 5 && raised > 1.4 * marked[rare]) return std::nullopt;
  const double needed = excerpt.sizes[1 - rare] < 100 ? nearly_all : 0.5;
  if (marked[rare] < needed * excerpt.sizes[rare] ||
      std::ranges::all_of(flags, [&](auto& one) { return told[one.first]; }))
    return std::nullopt;
  std::ranges::sort(flags, {}, &std::pair<std::size_t, Mark>::first);
  std::vector<std::string> names(flags.size());
  std::ranges::transform(flags, names.begin(),
                         [&](const auto& one) { return excerpt.dataset->columns[one.first].name; });
  return leak(names, fmt::format("together they mark {} of {} rows of the rare class, and {} of {} others",
                                 marked[rare], excerpt.sizes[rare], marked[1 - rare], excerpt.sizes[1 - rare]));
}

}  // namespace skewbench::data::audit
