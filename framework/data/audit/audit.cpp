#include "data/audit/audit.hpp"

#include <cmath>

#include "core/text.hpp"
#include "data/audit/grouping.hpp"

namespace skewbench::data::audit {
namespace {

// Calls `check` with the rows of `known` under each contrast, until it gives true. With two classes that is `known`.
bool any_contrast(std::span<const Contrast> contrasts, const Excerpt& known, const auto& check) {
  return std::ranges::any_of(contrasts, [&](const Contrast& contrast) {
    if (contrast.of_class == known.contrast.of_class) return check(known);
    const Excerpt excerpt(contrast, known.source);
    return std::ranges::min(excerpt.sizes) >= 2 && check(excerpt);
  });
}

// What `find` finds under at least half of the contrasts that have enough rows to show it.
std::optional<core::Finding> find_in_most(const Contrasts& contrasts, const Excerpt& entities, const auto& find) {
  constexpr double fewest_rows = 12;
  core::Findings found;
  std::size_t tried = 0;
  any_contrast(contrasts, entities, [&](const Excerpt& excerpt) {
    const std::optional<core::Finding> one = find(excerpt);
    if (one) found.push_back(*one);
    tried += std::ranges::min(excerpt.sizes) >= fewest_rows ? 1 : 0;
    return 2 * found.size() >= contrasts.size();
  });
  return !found.empty() && 2 * found.size() >= tried ? std::optional(found[0]) : std::nullopt;
}

// The candidates that have a name come first, since they have flags to offer. Rows are compared with their neighbours
// in pairs of classes, since on a side of several classes any row is like its neighbours of its own.
std::optional<core::Finding> find_dependence(const Excerpt& entities, const Context& context) {
  constexpr std::size_t most_pairs = 3;
  Contrasts pairs = each_against_largest(*entities.dataset);
  pairs.resize(std::min(pairs.size(), most_pairs));
  for (Contrast& pair : pairs) pair.effort = 1;
  const Contrasts halves = halvings(*entities.dataset);
  for (const auto find : {find_sequence_in_time, find_entities, find_sequence_in_rows})
    if (auto found = find_in_most(find == find_entities ? halves : pairs, entities,
                                  [&](const Excerpt& excerpt) { return find(excerpt, context); }))
      return found;
  return find_in_most(pairs, entities, find_near_copies);
}

void add_leaks(const Excerpt& rows, const Excerpt& entities, const core::Rows& leaders, bool has_unknown_entities,
               const Context& context, core::Findings& findings) {
  std::vector<Leak> leaks;
  std::optional<core::Finding> formula;
  any_contrast(each_against_rest(*rows.dataset), rows, [&](const Excerpt& excerpt) {
    const auto find = [&](const Excerpt& its_entities) {
      std::ranges::move(find_leaks(excerpt, its_entities, leaders, has_unknown_entities), std::back_inserter(leaks));
      return true;
    };
    &entities == &rows ? find(excerpt) : any_contrast({&excerpt.contrast, 1}, entities, find);
    if (leaks.empty() && !formula) formula = find_formula(excerpt, context.label_numbers);
    return false;
  });
  add_class_leaks(*rows.dataset, leaks, findings);
  if (findings.empty() && leaks.empty() && formula) findings.push_back(*formula);
}

void check_holdout_is_later(core::Dataset& dataset) {
  double first = HUGE_VAL;
  for (std::size_t row = 0; row < dataset.times.size(); ++row)
    if (dataset.held_out[row] != 0) first = std::min(first, dataset.times[row]);
  std::size_t later = 0;
  for (std::size_t row = 0; row < dataset.times.size(); ++row)
    later += dataset.held_out[row] == 0 && dataset.times[row] > first ? 1 : 0;
  if (later > 0)
    dataset.findings.push_back({"dependent",
                                fmt::format("The holdout starts before {}, so it is not a test on later data. Hold out "
                                            "the last rows, or give --time alone.",
                                            core::counted(later, "training row")),
                                {},
                                core::Level::warning});
}

}  // namespace

void examine(core::Dataset& dataset, const Context& context) {
  if (!dataset.held_out.empty()) check_holdout_is_later(dataset);
  const Contrasts halves = halvings(dataset);
  const Excerpt whole(halves[0], dataset.all_rows());
  if (std::ranges::min(whole.sizes) < 2) return;

  // A sampler leaves one class as it was, so some pair with the largest has one class of each kind.
  std::optional<core::Finding> resampled;
  bool has_copies = false;
  any_contrast(each_against_largest(dataset), whole, [&](const Excerpt& pair) {
    const Copies copies = count_copies(pair);
    has_copies = has_copies || are_beyond_chance(pair, copies);
    if (!resampled) resampled = find_oversampling(pair, copies);
    return resampled && has_copies;
  });
  if (resampled) dataset.findings.push_back(*resampled);

  // Once rows are joined, the next question is asked of one row from each group and class.
  Grouping grouping(dataset, context);
  std::optional<Excerpt> thinned;
  const auto thin = [&] { thinned.emplace(whole.contrast, grouping.entities()); };
  const auto entities = [&]() -> const Excerpt& { return thinned ? *thinned : whole; };
  const bool has_given_groups = !dataset.groups.empty();
  const auto copied = has_copies ? link_copies(whole) : std::nullopt;
  if ((copied && grouping.add(*copied, whole)) || has_given_groups) thin();
  const std::optional<Excerpt> distinct = has_given_groups ? std::nullopt : thinned;
  const auto join_by_id = [&](const Excerpt& excerpt) {
    const std::optional<Link> link = link_by_id(excerpt, context);
    return link && grouping.add(*link, excerpt);
  };
  while (!context.asides.empty() && any_contrast(halves, entities(), join_by_id)) thin();

  // Rows that a sampler made are near their parents, and a copy of the label sorts rows into likes: neither says more.
  core::Findings leaks = dataset.class_count() > 2 ? find_recoded_labels(entities()) : core::Findings();
  const auto dependence = resampled || !leaks.empty() ? std::nullopt : find_dependence(entities(), context);
  if (dependence && grouping.is_shuffled()) dataset.findings.push_back(*dependence);
  add_leaks(distinct ? *distinct : whole, entities(), grouping.leaders(), dependence.has_value(), context, leaks);
  core::append(dataset.findings, leaks);
}

}  // namespace skewbench::data::audit
