// Gaps that were filled with the mean or the median of the row's own class.
#include "data/audit/leaks/subject.hpp"

namespace skewbench::data::audit {
namespace {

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

}  // namespace

std::string find_fillings(const Subject& subject) {
  const Ranked& ranked = subject.ranked;
  const int rare = subject.excerpt.rare();
  if (std::abs(ranked.auc() - 0.5) > 0.49) return "";  // each class then has its own values anyway
  const auto own = find_filling(subject, rare);
  if (!own) return "";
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
  if (!is_filling(*own, rare)) return "";
  const auto told = [&](std::uint32_t code, int label) {
    return fmt::format("{} in {} rows of {}", ranked.values[code], ranked.counts[code][label],
                       subject.class_name(label));
  };
  std::string evidence = "its gaps seem to have been filled by class, with " + told(*own, rare);
  if (const auto other = find_filling(subject, 1 - rare); other && is_filling(*other, 1 - rare))
    return evidence + " and " + told(*other, 1 - rare);
  const ByClass& count = ranked.counts[*own];
  return count[1 - rare] == 0 && count[rare] >= 12 && subject.share(count, rare) >= 0.2 ? evidence : "";
}

}  // namespace skewbench::data::audit
