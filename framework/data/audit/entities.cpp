// Features that may name entities. Only the user knows whether new rows will have the same values.

#include "data/audit/candidates.hpp"
#include "data/audit/likeness.hpp"
#include "data/findings.hpp"
#include "formats/field.hpp"

namespace skewbench::data::audit {
namespace {

struct Suspect {
  std::size_t column = 0;
  Likeness labels;
  bool has_many_values = false;
};

std::vector<Suspect> find_suspects(const Excerpt& excerpt, const Context& context) {
  std::vector<Suspect> suspects;
  for (std::size_t j = 0; j < excerpt.columns.size(); ++j) {
    const core::Column& column = excerpt.dataset->columns[j];
    const Ranked& key = excerpt.columns[j];
    const std::size_t repeated = count_repeated(key);
    if (repeated < 8) continue;
    const Likeness labels =
        column.categorical() ? likeness_of_labels(excerpt, key.codes) : likeness_beyond_next_value(key);
    const bool has_many = repeated >= 20;
    const bool suspect = column.categorical() ? has_many || labels.passes(0.4, clear_z)
                                              : labels.passes(has_many ? 0.05 : 0.6, has_many ? 1.3 : 2);
    if (suspect) suspects.push_back({j, labels, has_many});
  }
  std::ranges::stable_sort(suspects, std::greater(), [](const Suspect& one) { return one.labels.correlation; });
  suspects.resize(std::min<std::size_t>(suspects.size(), 3));
  std::erase_if(suspects, [&](const Suspect& one) {
    return std::ranges::count(context.declared, excerpt.dataset->columns[one.column].name) > 0;
  });
  return suspects;
}

// Rows with one value of a measurement are alike in other features too, but hardly less so than those with the next.
bool is_given_away(const Excerpt& excerpt, const Suspect& suspect) {
  Columns others = columns_but(excerpt, suspect.column);
  if (!suspect.has_many_values) others = measurements_among(excerpt, others);
  core::Rows groups = groups_of(excerpt.columns[suspect.column]);
  const Likeness features = likeness_of_features(excerpt, others, groups);
  if (!features.passes(suspect.labels.z > 2 ? 0.1 : 0.5, clear_z)) return false;
  if (excerpt.dataset->columns[suspect.column].categorical()) return true;
  for (std::uint32_t& group : groups) group /= 2;
  const double with_next = likeness_of_features(excerpt, others, groups).correlation;
  return with_next < 0.8 * features.correlation || (with_next < 0.9 && 1 - with_next > 3 * (1 - features.correlation));
}

// A category may well bear on the label. It names entities if the other features give it away too, or if it all but
// settles the label.
std::optional<core::Finding> find_entity(const Excerpt& excerpt, const Suspect& suspect,
                                         const std::string& as_categories) {
  const core::Dataset& dataset = *excerpt.dataset;
  const ValueOf key = feature_values(dataset, suspect.column);
  const bool settles_label = suspect.has_many_values && suspect.labels.passes(0.6, 3);
  Fall fall;
  if (is_given_away(excerpt, suspect)) fall = fall_by_key(excerpt, key, suspect.column);
  if (!fall.matters() && settles_label) fall = fall_by_key(excerpt, key);
  if (!fall.matters()) return std::nullopt;
  const std::string& name = dataset.columns[suspect.column].name;
  return dependent(
      {name}, fall,
      fmt::format("Rows with the same {} are alike: {}. If it names patients or other entities, and the "
                  "model is for new ones, give {}. If it is set from the label, give {}. If new rows will have the "
                  "same values, give{}.",
                  formats::shown(name), describe(fall), flag("group", name), flag("drop", name), as_categories));
}

}  // namespace

std::optional<core::Finding> find_entities(const Excerpt& excerpt, const Context& context) {
  const std::vector<Suspect> suspects = find_suspects(excerpt, context);
  std::string as_categories;  // for them all, so that the next one does not stop the command again
  for (const Suspect& suspect : suspects)
    as_categories += " " + flag("categorical", excerpt.dataset->columns[suspect.column].name);
  for (const Suspect& suspect : suspects)
    if (auto found = find_entity(excerpt, suspect, as_categories)) return found;
  return std::nullopt;
}

}  // namespace skewbench::data::audit
