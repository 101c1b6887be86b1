// Columns that predict the label far too well, in a way that a measurement would not. A measurement may separate the
// classes, but it varies within each, thins out towards the other, and has no values that one class alone is given.
#include "core/text.hpp"
#include "data/audit/leaks/subject.hpp"
#include "data/findings.hpp"

namespace skewbench::data::audit {
namespace {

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

Leak::Kind kind_of(const Subject& subject, const std::string& evidence) {
  constexpr std::size_t most_grades = 5;
  if (!subject.column.categorical() && evidence == find_fillings(subject)) return Leak::Kind::filling;
  const auto is_shared = [](const ByClass& count) { return std::ranges::min(count) > 0; };
  const bool is_symptom =
      subject.ranked.values.size() <= most_grades && std::ranges::any_of(subject.ranked.counts, is_shared);
  return is_symptom ? Leak::Kind::symptom : Leak::Kind::plain;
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

std::vector<Leak> find_leaks(const Excerpt& excerpt, const Excerpt& entities, const core::Rows& leaders,
                             bool has_unknown_entities) {
  const core::Dataset& dataset = *excerpt.dataset;
  std::vector<Leak> leaks;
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
    leaks.push_back({leak({subject.column.name}, evidence), kind_of(subject, evidence)});
    std::string& text = leaks.back().finding.text;
    if (!subject.column.categorical() && evidence == find_weights(subject))
      text += fmt::format(" To weight the rows by it, give {}.", flag("weights", subject.column.name));
    if (subject.column.levels.size() >= 5 && dataset.groups.empty())
      text += fmt::format(" But if it names patients, machines or other entities, give {} instead.",
                          flag("group", subject.column.name));
  }
  if (std::ranges::min(entities.sizes) < fewest_rare_rows) return leaks;
  if (auto flags = find_flags(excerpt, told)) {
    std::erase_if(leaks,
                  [&](const Leak& one) { return std::ranges::count(flags->columns, one.finding.columns[0]) > 0; });
    leaks.push_back({std::move(*flags), Leak::Kind::symptom});
  }
  return leaks;
}

}  // namespace skewbench::data::audit
