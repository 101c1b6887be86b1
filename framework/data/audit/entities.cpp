// Features that may name entities. Only the user knows whether new rows will have the same values.
#include "data/audit/candidates.hpp"
#include "data/audit/likeness.hpp"
#include "data/findings.hpp"
#include "formats/field.hpp"

namespace skewbench::data::audit {
namespace {

constexpr std::size_t most_suspects = 10;
constexpr std::size_t most_measured = 3;

struct Suspect {
  std::size_t column = 0;
  Likeness labels;
  bool has_many_values = false;
  bool is_given_away = false;  // by the other features

  bool settles_label() const { return has_many_values && labels.passes(0.6, 3); }
};

// Whether each of the other columns is either set by this one, or has little to do with it.
bool is_looked_up(const Excerpt& excerpt, std::size_t column, Columns others) {
  const Ranked& key = excerpt.columns[column];
  std::erase_if(others, [&](std::size_t j) {
    core::Rows set_to(key.counts.size());
    for (std::size_t i = 0; i < excerpt.size(); ++i) set_to[key.codes[i]] = excerpt.columns[j].codes[i];
    for (std::size_t i = 0; i < excerpt.size(); ++i)
      if (set_to[key.codes[i]] != excerpt.columns[j].codes[i]) return false;
    return true;
  });
  return !likeness_of_features(excerpt, others, groups_of(key)).passes(0.1, clear_z);
}

// Rows with one value of a measurement are alike in other features too, but hardly less so than those with the next.
bool others_give_away(const Excerpt& excerpt, const Suspect& suspect) {
  Columns others = columns_but(excerpt, suspect.column);
  if (!suspect.has_many_values) others = measurements_among(excerpt, others);
  core::Rows groups = groups_of(excerpt.columns[suspect.column]);
  const Likeness features = likeness_of_features(excerpt, others, groups);
  if (!features.passes(suspect.labels.z > 2 ? 0.1 : 0.5, clear_z)) return false;
  // A product has many rows and one price. That is a table of its own, and no entity's traits.
  const bool has_many_rows = excerpt.size() > 20 * excerpt.columns[suspect.column].values.size();
  if (has_many_rows && suspect.labels.correlation < 0.4 && is_looked_up(excerpt, suspect.column, others)) return false;
  if (excerpt.dataset->columns[suspect.column].categorical()) return true;
  for (std::uint32_t& group : groups) group /= 2;
  const double with_next = likeness_of_features(excerpt, others, groups).correlation;
  return with_next < 0.8 * features.correlation || (with_next < 0.9 && 1 - with_next > 3 * (1 - features.correlation));
}

// A category may well bear on the label. It may name entities if the other features give it away too, or if it all but
// settles the label.
std::vector<Suspect> find_suspects(const Excerpt& excerpt, const Context& context) {
  std::vector<Suspect> suspects;
  for (std::size_t j = 0; j < excerpt.columns.size(); ++j) {
    const core::Column& column = excerpt.dataset->columns[j];
    const Ranked& key = excerpt.columns[j];
    const std::size_t repeated = count_repeated(key);
    if (repeated < 8 || std::ranges::count(context.declared, column.name) > 0) continue;
    const Likeness labels =
        column.categorical() ? likeness_of_labels(excerpt, key.codes) : likeness_beyond_next_value(key);
    const bool has_many = repeated >= 20;
    const bool suspect = column.categorical() ? has_many || labels.passes(0.4, clear_z)
                                              : labels.passes(has_many ? 0.05 : 0.6, has_many ? 1.3 : 2);
    if (suspect) suspects.push_back({j, labels, has_many});
  }
  std::ranges::stable_sort(suspects, std::greater(), [](const Suspect& one) { return one.labels.correlation; });
  suspects.resize(std::min(suspects.size(), most_suspects));
  for (Suspect& suspect : suspects) suspect.is_given_away = others_give_away(excerpt, suspect);
  std::erase_if(suspects, [](const Suspect& one) { return !one.is_given_away && !one.settles_label(); });
  return suspects;
}

bool may_be_category(const Excerpt& excerpt, const Suspect& suspect) {
  return excerpt.columns[suspect.column].is_whole() && (suspect.settles_label() || suspect.labels.z > 2);
}

std::optional<core::Finding> find_entity(const Excerpt& excerpt, const Suspect& suspect,
                                         const std::string& as_categories) {
  const core::Dataset& dataset = *excerpt.dataset;
  const ValueOf key = feature_values(dataset, suspect.column);

  Fall fall;
  if (suspect.is_given_away) fall = fall_by_key(excerpt, key, suspect.column);
  if (!fall.matters() && suspect.settles_label()) fall = fall_by_key(excerpt, key);
  if (!fall.matters()) return std::nullopt;
  const std::string& name = dataset.columns[suspect.column].name;
  std::string text = fmt::format(
      "Rows with the same {} are alike: {}. If it tells patients or other entities apart, and the model is for new "
      "ones, "
      "give {}.",
      formats::shown(name), describe(fall), flag("group", name));
  if (!suspect.is_given_away) text += fmt::format(" If it is set from the label, give {}.", flag("drop", name));
  if (may_be_category(excerpt, suspect))
    text +=
        fmt::format(" If it is an ordinary category, and new rows will have the same values, give{}.", as_categories);
  return dependent({name}, fall, std::move(text));
}

}  // namespace

std::optional<core::Finding> find_entities(const Excerpt& excerpt, const Context& context) {
  const std::vector<Suspect> suspects = find_suspects(excerpt, context);
  std::string as_categories;  // for them all, so that the next one does not stop the command again
  for (const Suspect& suspect : suspects)
    if (may_be_category(excerpt, suspect))
      as_categories += " " + flag("categorical", excerpt.dataset->columns[suspect.column].name);
  for (std::size_t k = 0; k < std::min(suspects.size(), most_measured); ++k)
    if (auto found = find_entity(excerpt, suspects[k], as_categories)) return found;
  return std::nullopt;
}

}  // namespace skewbench::data::audit
