// Numbers that were made from the label, or the label from them.
#include "core/text.hpp"
#include "data/audit/leaks/subject.hpp"

namespace skewbench::data::audit {
namespace {

// "sample_weight", but not "weight" or "weight_class".
bool names_sampling_weight(const std::string& name, std::size_t weight_at) {
  const auto comes_first = [&](const char* word) { return name.find(word) < weight_at; };
  return weight_at != std::string::npos &&
         std::ranges::any_of(std::array{"samp", "survey", "svy", "design", "class", "case", "prob"}, comes_first);
}

// On a short scale: each class has several values, and as many rows at the cut as anywhere.
bool is_cut_between_steps(const Ranked& ranked) {
  std::uint32_t cut = 0;
  const int low = ranked.counts[0][1] > 0 ? 1 : 0;
  while (cut < ranked.gap() && ranked.counts[cut][1 - low] == 0) ++cut;
  if (cut < 2 || cut + 2 > ranked.gap() || ranked.values[cut] - ranked.values[cut - 1] != 1) return false;
  const auto is_common = [&](std::uint32_t code, int label) {
    const auto most = std::ranges::max(ranked.counts, {}, [&](const ByClass& count) { return count[label]; });
    return ranked.counts[code][label] >= std::max(15.0, most[label] / 2);
  };
  return is_common(cut - 1, low) && is_common(cut, 1 - low);
}

}  // namespace

// The rare class is densest where the other ends, with no overlap and no room between.
std::string find_sharp_cut(const Subject& subject) {
  const Ranked& ranked = subject.ranked;
  const ByClass& sizes = subject.excerpt.sizes;
  const int rare = subject.excerpt.rare();
  if (sizes[rare] < 25 || total(sizes) < 200 || ranked.values.size() < 4) return "";
  const bool rises = ranked.quantile(rare, 0.5) > ranked.quantile(1 - rare, 0.5);
  const auto from_cut = [&](int label, double rows) {
    const double share = rows / sizes[label];
    const double value = ranked.quantile(label, (label == rare) == rises ? share : 1 - share);
    return rises ? value : -value;
  };
  const double quarter = sizes[rare] / 4;
  const auto width = [&](double rows) { return from_cut(rare, rows) - from_cut(1 - rare, rows); };
  const bool is_floored = from_cut(1 - rare, 0) == from_cut(1 - rare, 0.9 * sizes[1 - rare]);
  if (width(0) <= 0 || is_floored) return "";
  // Where classes thin out towards each other, the nearest few rows take up most of the width.
  const bool is_dense = width(4) / width(quarter) < std::min(0.6, 1.8 * 4 / quarter);
  const bool is_densest = width(quarter) < 3.2 * (from_cut(rare, 2 * quarter) - from_cut(rare, quarter));
  const bool is_sharp = ranked.values.size() < 20 ? is_cut_between_steps(ranked) : is_dense && is_densest;
  return is_sharp ? fmt::format("the label only says whether it is above or below {}",
                                ranked.quantile(1 - rare, rises ? 1 : 0))
                  : "";
}

// Whole numbers that do not repeat and are spread evenly, in a range for each class. They are long, or rise down the
// file.
std::string find_numbering(const Subject& subject) {
  const Ranked& ranked = subject.ranked;
  if (static_cast<double>(ranked.values.size()) < nearly_all * total(subject.excerpt.sizes)) return "";
  if (std::abs(ranked.auc() - 0.5) < 0.499 || !ranked.is_whole() || !ranked.is_even(0) || !ranked.is_even(1)) return "";
  const bool is_serial =
      std::ranges::is_sorted(ranked.codes) || (ranked.values[0] >= 1e4 && ranked.values.size() >= 100);
  return is_serial ? "it numbers the rows, and each class has its own range" : "";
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
  std::string evidence = fmt::format("it seems to be a sampling weight, {:.1f} times as large in the class {}", factor,
                                     subject.class_name(heavier));
  const std::string name = core::lower(subject.column.name);
  const std::size_t weight_at = name == "w" ? 0 : std::min({name.find("weight"), name.find("wgt"), name.find("wt")});
  if (factor > 1.5 && (names_sampling_weight(name, weight_at) || name == "ipw")) return evidence;

  const auto spread = [&](int label) { return std::log(ranked.quantile(label, 0.9) / ranked.quantile(label, 0.1)); };
  const bool is_scaled = factor > 1.7 && strength > 0.3 && std::abs(std::log(spread(0) / spread(1))) < 0.25;
  if (!is_scaled || ranked.is_whole() || std::ranges::min(sizes) < 20) return "";
  const bool ends_abruptly = std::ranges::max(sizes) >= 100 && ranked.is_even(0) && ranked.is_even(1);
  const bool centres_on_one = std::abs(medians[0] - 1) < 0.12 || std::abs(medians[1] - 1) < 0.12;
  return ends_abruptly || (weight_at != std::string::npos && (centres_on_one || factor > 3)) ? evidence : "";
}

}  // namespace skewbench::data::audit
