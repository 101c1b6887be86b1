// Columns that predict the label far too well, in a way that a measurement would not. A measurement may separate the
// classes, but it varies within each, thins out towards the other, and has no values that one class alone is given.
#include <cmath>

#include "core/text.hpp"
#include "data/audit/checks.hpp"
#include "data/findings.hpp"
#include "formats/field.hpp"

namespace skewbench::data::audit {
namespace {

using formats::shown;

constexpr double fewest_rare_rows = 8;
constexpr double nearly_all = 0.98;

double total(const ByClass& count) { return count[0] + count[1]; }

// One column of an excerpt.
struct Subject {
  const Excerpt& excerpt;
  const core::Column& column;
  const Ranked& ranked;

  double share(const ByClass& count, int label) const { return count[label] / excerpt.sizes[label]; }

  // Whether chance would seldom give so many rows the one label, in any of so many tries.
  bool is_significant(double rows, int label, double tries) const {
    return std::pow(excerpt.sizes[label] / total(excerpt.sizes), rows) * tries < 0.05;
  }

  std::string class_name(int label) const {
    return shown(label == 1 ? excerpt.dataset->positive : excerpt.dataset->negative);
  }
};

// ---- Marks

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

// Empty if no mark covers enough of a class. An honest symptom may well be absent from a few dozen rows.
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
    if (is_blank(usual_code(ranked, 1 - label))) of_common = 0.4;
    if (const Mark mark = mark_of_departures(subject, label); tells(mark, label, is_rare ? 0.25 : of_common))
      return describe_mark(subject, mark, label);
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

// ---- Gaps filled by class

// The values around one, out to a twentieth of the rows on each side. None counts for more than a few rows of a class.
struct Surroundings {
  ByClass rows{};
  double values = 0;
  double fractions = 0;
};

Surroundings surroundings_of(const Subject& subject, std::uint32_t code) {
  const Ranked& ranked = subject.ranked;
  const double reach = std::max(20.0, total(subject.excerpt.sizes) / 20);
  Surroundings around;
  for (const int step : {-1, 1}) {
    double rows = 0;
    for (std::uint32_t other = code + step; other < ranked.gap() && rows < reach; other += step) {
      const ByClass& count = ranked.counts[other];
      if (std::ranges::min(count) < 0.02 * total(count) && total(count) > reach / 2)
        continue;  // the other class's filling
      rows += total(count);
      around = {{around.rows[0] + count[0], around.rows[1] + count[1]},
                around.values + 1,
                around.fractions + (ranked.values[other] == std::trunc(ranked.values[other]) ? 0 : 1)};
    }
  }
  return around;
}

// A value amid a class's others that stands out from its surroundings, and that this class has far more than them.
std::optional<std::uint32_t> find_filling(const Subject& subject, int label) {
  const Ranked& ranked = subject.ranked;
  std::optional<std::uint32_t> best;
  for (std::uint32_t code = 1; code + 1 < ranked.gap(); ++code) {
    const ByClass& count = ranked.counts[code];
    if (count[label] < 5 || subject.share(count, label) < 0.04 || (best && ranked.counts[*best][label] > count[label]))
      continue;
    const Surroundings around = surroundings_of(subject, code);
    const double usual = (around.rows[label] + 0.5) / (total(around.rows) + 1);
    const double own = count[label] / total(count);
    const bool is_odd = ranked.values[code] != std::trunc(ranked.values[code]) && around.fractions <= 1;
    const bool is_spike = ranked.values.size() >= 15 && count[label] > 4 * around.rows[label] / around.values + 3;
    const bool is_its_own = count[label] * (1 - usual) > 4 * count[1 - label] * usual && own > usual &&
                            total(count) * (own - usual) * (own - usual) > 2 * usual * (1 - usual);
    if ((is_odd || is_spike) && is_its_own && around.rows[1 - label] >= 3) best = code;
  }
  return best;
}

std::string find_fillings(const Subject& subject) {
  const Ranked& ranked = subject.ranked;
  const int rare = subject.excerpt.rare();
  if (std::abs(ranked.auc() - 0.5) > 0.49) return "";  // each class then has its own values anyway
  const auto own = find_filling(subject, rare);
  const auto other = own ? find_filling(subject, 1 - rare) : std::nullopt;
  if (!other) return "";
  // Codes and prices may also belong to a class, but seldom wholly, and seldom in the midst of its other values.
  const auto is_filling = [&](std::uint32_t code, int label) {
    ByClass sides{};    // the class's rows below and above
    double shared = 0;  // and its most rows at a value that the other class has too, as a round number is
    for (std::uint32_t one = 0; one < ranked.gap(); ++one) {
      if (one == code) continue;
      sides[one < code ? 0 : 1] += ranked.counts[one][label];
      if (one > 0 && std::ranges::min(ranked.counts[one]) > 0) shared = std::max(shared, ranked.counts[one][label]);
    }
    const bool is_fraction = ranked.values[code] != std::trunc(ranked.values[code]);
    if (!is_fraction && ranked.counts[code][label] < 2 * shared) return false;
    const bool is_central = sides[0] > 0.2 * total(sides) && sides[1] > 0.08 * total(sides);
    const bool is_median = ranked.values[code] == ranked.quantile(label, 0.5);
    return is_central && (is_median || ranked.counts[code][1 - label] == 0);
  };
  if (!is_filling(*own, rare) || !is_filling(*other, 1 - rare)) return "";
  return fmt::format("its gaps seem to have been filled by class, with {} in {} rows of {} and {} in {} rows of {}",
                     ranked.values[*own], ranked.counts[*own][rare], subject.class_name(rare), ranked.values[*other],
                     ranked.counts[*other][1 - rare], subject.class_name(1 - rare));
}

// ---- Numbers that were made from the label, or the label from them

// The rare class is densest where the other ends, with no overlap and no room between.
std::string find_sharp_cut(const Subject& subject) {
  const Ranked& ranked = subject.ranked;
  const ByClass& sizes = subject.excerpt.sizes;
  const int rare = subject.excerpt.rare();
  if (sizes[rare] < 30 || total(sizes) < 300 || ranked.values.size() < 20) return "";
  const bool rises = ranked.quantile(rare, 0.5) > ranked.quantile(1 - rare, 0.5);
  const auto from_cut = [&](int label, double rows) {
    const double share = rows / sizes[label];
    const double value = ranked.quantile(label, (label == rare) == rises ? share : 1 - share);
    return rises ? value : -value;
  };
  const double quarter = sizes[rare] / 4;
  const auto width = [&](double rows) { return from_cut(rare, rows) - from_cut(1 - rare, rows); };
  if (width(0) <= 0) return "";
  // Where classes thin out towards each other, the nearest few rows take up most of the width.
  const bool is_dense = width(4) / width(quarter) < std::min(0.6, 1.8 * 4 / quarter);
  const bool is_densest = width(quarter) < 3.2 * (from_cut(rare, 2 * quarter) - from_cut(rare, quarter));
  return is_dense && is_densest
             ? fmt::format("the label is just whether it passes {}", ranked.quantile(1 - rare, rises ? 1 : 0))
             : "";
}

// Evenly spread whole numbers that rise down a file whose classes stand apart.
std::string find_numbering(const Subject& subject) {
  const Ranked& ranked = subject.ranked;
  const std::vector<double>& values = ranked.values;
  if (values.size() < subject.excerpt.size() || !std::ranges::is_sorted(ranked.codes) || !ranked.is_whole()) return "";
  const std::size_t tenth = values.size() / 10;
  const double first_tenth = values[tenth] - values[0];
  const double third_tenth = values[3 * tenth] - values[2 * tenth];
  const bool is_even = first_tenth < 1.7 * third_tenth && third_tenth < 1.7 * first_tenth;
  return is_even && std::abs(ranked.auc() - 0.5) > 0.499 ? "it numbers the rows, and they are sorted by class" : "";
}

// "sample_weight", but not "weight" or "weight_class".
bool names_sampling_weight(const std::string& name, std::size_t weight_at) {
  const auto comes_first = [&](const char* word) { return name.find(word) < weight_at; };
  return weight_at != std::string::npos &&
         std::ranges::any_of(std::array{"samp", "survey", "svy", "design", "class", "case", "prob"}, comes_first);
}

// The weights of one class are those of the other times a factor. So are some measurements, and a weight must also end
// abruptly or be named for one.
std::string find_weights(const Subject& subject) {
  const Ranked& ranked = subject.ranked;
  const ByClass& sizes = subject.excerpt.sizes;
  const double strength = std::abs(ranked.auc() - 0.5);
  if (ranked.values.size() < 2 || ranked.values[0] <= 0 || strength < 0.15) return "";
  const ByClass medians{ranked.quantile(0, 0.5), ranked.quantile(1, 0.5)};
  const int heavier = medians[1] > medians[0] ? 1 : 0;
  const double factor = medians[heavier] / medians[1 - heavier];
  const std::string evidence = fmt::format("it seems to be a sampling weight, {:.1f} times as large in the class {}",
                                           factor, subject.class_name(heavier));
  const std::string name = core::lower(subject.column.name);
  const std::size_t weight_at = name == "w" ? 0 : std::min({name.find("weight"), name.find("wgt"), name.find("wt")});
  if (names_sampling_weight(name, weight_at) || name == "ipw") return evidence;

  const auto spread = [&](int label) { return std::log(ranked.quantile(label, 0.9) / ranked.quantile(label, 0.1)); };
  const bool is_scaled = factor > 1.7 && strength > 0.3 && std::abs(std::log(spread(0) / spread(1))) < 0.25;
  if (!is_scaled || ranked.is_whole() || std::ranges::min(sizes) < 20) return "";
  const auto with_tails = [&](int label) {  // 1.25 for an even spread, and about 2 for a normal one
    return (ranked.quantile(label, 1) - ranked.quantile(label, 0)) /
           (ranked.quantile(label, 0.9) - ranked.quantile(label, 0.1));
  };
  const int rare = subject.excerpt.rare();
  const bool ends_abruptly = sizes[1 - rare] >= 100 && with_tails(1 - rare) < 1.36 && with_tails(rare) < 1.6;
  const bool centres_on_one = std::abs(medians[0] - 1) < 0.12 || std::abs(medians[1] - 1) < 0.12;
  return ends_abruptly || (weight_at != std::string::npos && centres_on_one) ? evidence : "";
}

// Empty if there is none.
std::string find_evidence(const Subject& subject, bool has_unknown_entities) {
  if (std::ranges::min(subject.excerpt.sizes) < fewest_rare_rows) return "";
  // An entity's own values are all in its class.
  const bool may_use_levels = !has_unknown_entities || subject.ranked.values.size() < 8;
  std::string evidence = find_mark(subject, may_use_levels);
  if (subject.column.categorical()) return evidence;
  for (const auto find : {find_fillings, find_sharp_cut, find_numbering, find_weights})
    if (evidence.empty()) evidence = find(subject);
  return evidence;
}

bool is_constant_in_entities(const Excerpt& excerpt, const core::Rows& leaders, const ValueOf& cell) {
  double followers = 0;
  double changes = 0;
  for (const std::uint32_t row : excerpt.rows) {
    followers += leaders[row] != row ? 1 : 0;
    changes += cell(row) != cell(leaders[row]) && !(std::isnan(cell(row)) && std::isnan(cell(leaders[row]))) ? 1 : 0;
  }
  return changes < 0.01 * followers;
}

}  // namespace

core::Finding leak(const std::vector<std::string>& columns, const std::string& evidence) {
  std::vector<std::string> flags(columns.size());
  std::ranges::transform(columns, flags.begin(), [](const std::string& name) { return flag("drop", name); });
  const bool is_one = columns.size() == 1;
  return {"leak",
          fmt::format("{} {} {} the label away: {}. Unless {} known before the label is, give {}.",
                      is_one ? "Column" : "Columns", formats::listed(columns), is_one ? "gives" : "give", evidence,
                      is_one ? "it is" : "they are", core::join(flags, " ")),
          columns, core::Level::doubt};
}

core::Findings find_leaks(const Excerpt& excerpt, const Excerpt& entities, const core::Rows& leaders,
                          bool has_unknown_entities) {
  const core::Dataset& dataset = *excerpt.dataset;
  core::Findings findings;
  std::vector<bool> told(dataset.columns.size());
  for (std::size_t j = 0; j < told.size(); ++j) {
    const ValueOf cell = feature_values(dataset, j);
    // A value that an entity keeps is one piece of evidence, however many rows repeat it.
    const Excerpt& of = &entities != &excerpt && is_constant_in_entities(excerpt, leaders, cell) ? entities : excerpt;
    const Ranked ranked_now = j < of.columns.size() ? Ranked() : of.rank(cell);
    const Subject subject{of, dataset.columns[j], j < of.columns.size() ? of.columns[j] : ranked_now};
    const std::string evidence = find_evidence(subject, has_unknown_entities);
    told[j] = !evidence.empty();
    if (!told[j]) continue;
    findings.push_back(leak({subject.column.name}, evidence));
    if (subject.column.levels.size() >= 8 && dataset.groups.empty())
      findings.back().text +=
          fmt::format(" If it names patients or other entities, give {}.", flag("group", subject.column.name));
  }
  if (std::ranges::min(entities.sizes) < fewest_rare_rows) return findings;
  if (auto flags = find_flags(excerpt, told)) {
    std::erase_if(findings,
                  [&](const core::Finding& one) { return std::ranges::count(flags->columns, one.columns[0]) > 0; });
    findings.push_back(std::move(*flags));
  }
  return findings;
}

}  // namespace skewbench::data::audit
