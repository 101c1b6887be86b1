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

// The candidates that have a name come first, since they have flags to offer. Rows are compared with their neighbours
// in pairs of classes, since on a side of several classes any row is like its neighbours of its own.
std::optional<core::Finding> find_dependence(const Excerpt& entities, const Context& context) {
  constexpr std::size_t most_pairs = 3;
  Contrasts pairs = each_against_largest(*entities.dataset);
  pairs.resize(std::min(pairs.size(), most_pairs));
  for (Contrast& pair : pairs) pair.effort = 1;
  std::optional<core::Finding> found;
  const auto finds = [&](const Contrasts& contrasts, const auto& find) {
    return any_contrast(contrasts, entities,
                        [&](const Excerpt& one) { return (found = find(one, context)).has_value(); });
  };
  if (!finds(pairs, find_sequence_in_time) && !finds(halvings(*entities.dataset), find_entities) &&
      !finds(pairs, find_sequence_in_rows))
    finds(pairs, [](const Excerpt& one, const Context&) { return find_near_copies(one); });
  return found;
}

// A column is told of once, whichever class it gives away.
core::Findings find_all_leaks(const Excerpt& rows, const Excerpt& entities, const core::Rows& leaders,
                              bool has_unknown_entities, const Context& context) {
  const core::Dataset& dataset = *rows.dataset;
  core::Findings leaks = dataset.class_count() > 2 ? find_recoded_labels(entities) : core::Findings();
  std::optional<core::Finding> formula;
  any_contrast(each_against_rest(dataset), rows, [&](const Excerpt& excerpt) {
    const auto add_leaks = [&](const Excerpt& its_entities) {
      for (core::Finding& leak : find_leaks(excerpt, its_entities, leaders, has_unknown_entities))
        if (std::ranges::count(leaks, leak.columns, &core::Finding::columns) == 0) leaks.push_back(std::move(leak));
      return true;
    };
    &entities == &rows ? add_leaks(excerpt) : any_contrast({&excerpt.contrast, 1}, entities, add_leaks);
    if (leaks.empty() && !formula) formula = find_formula(excerpt, context.label_numbers);
    return false;
  });
  if (leaks.empty() && formula) leaks.push_back(*formula);
  return leaks;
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

  // Rows that a sampler made are near their parents, which says nothing more.
  const std::optional<core::Finding> dependence = resampled ? std::nullopt : find_dependence(entities(), context);
  if (dependence && grouping.is_shuffled()) dataset.findings.push_back(*dependence);
  core::append(dataset.findings, find_all_leaks(distinct ? *distinct : whole, entities(), grouping.leaders(),
                                                dependence.has_value(), context));
}

}  // namespace skewbench::data::audit
