// The results on groups of data sets: by their imbalance, the type of their positives and their overlap.
#include <array>

#include "report/sections/sections.hpp"

namespace skewbench::report {
namespace {

constexpr const char* types_note =
    "A positive is safe, borderline, rare or an outlier if 4–5, 2–3, 1 or 0 of its 5 nearest rows are of its class. A "
    "data set is grouped by its commonest type.";
constexpr const char* overlap_note =
    "Overlap is near 0 where one feature separates the classes, and near 1 where none does.";

std::string imbalance_note(const Analysis& study) {
  return fmt::format("IR is the imbalance ratio: {}.", imbalance_words(study));
}

// In thirds, or in halves if they are few. Sets with equal measures stay together.
std::vector<Band> bands_by(Indices datasets, const std::string& name, const auto& measure, const auto& text) {
  std::ranges::stable_sort(datasets, {}, measure);
  const std::size_t count = datasets.size() < 6 ? 2 : 3;
  std::vector<Band> bands;
  for (std::size_t i = 0; i < datasets.size(); ++i) {
    if (i == 0 || (i * count >= bands.size() * datasets.size() && measure(datasets[i]) > measure(datasets[i - 1])))
      bands.emplace_back();
    bands.back().datasets.push_back(datasets[i]);
  }
  for (Band& band : bands) {
    const std::string low = text(measure(band.datasets.front()));
    const std::string high = text(measure(band.datasets.back()));
    band.name = fmt::format("{} {}{}", name, low, only_if(low != high, "–" + high));
  }
  return bands.size() > 1 ? bands : std::vector<Band>();
}

Indices of_known_difficulty(const Analysis& study) {
  return where(study.pool().datasets, [&](auto one) { return study.dataset_info(one).difficulty.examined > 0; });
}

std::vector<Band> overlap_bands(const Analysis& study) {
  return bands_by(
      of_known_difficulty(study), "Overlap",
      [&](std::size_t one) { return study.dataset_info(one).difficulty.overlap; },
      [](double overlap) { return number(overlap, 2); });
}

std::vector<Band> type_bands(const Analysis& study) {
  std::vector<Band> bands{{"Safe", {}}, {"Borderline", {}}, {"Rare", {}}, {"Outlier", {}}};
  const Indices known = of_known_difficulty(study);
  for (const std::size_t dataset : known) {
    const core::Difficulty& of = study.dataset_info(dataset).difficulty;
    const std::array shares{of.safe, of.borderline, of.rare, of.outlier};
    bands[place_of(shares, std::ranges::max(shares))].datasets.push_back(dataset);
  }
  std::erase_if(bands, [&](const Band& band) { return band.datasets.empty() || known.size() < 2; });
  return bands;
}

std::string sizes_of(const std::vector<Band>& bands) {
  return listed(mapped(bands, [](const Band& band) { return std::to_string(band.datasets.size()); }));
}

Document band_table(const Analysis& study, const std::vector<Band>& bands, const char* id, const char* by,
                    const std::string& note) {
  if (bands.empty()) return {};
  const Indices& methods = study.ranking().order;
  Table table = table_of_methods(study, methods, id, metric_title(study, study.lead) + by + at_level(study));
  for (const Band& band : bands)
    add_mean_and_rank(table, study, band.name, {study, study.lead, band.datasets}, methods);
  table.notes = {prose({fmt::format("The groups have {} data sets.", sizes_of(bands)), note,
                        direction_note(study, {study.lead}), pool_note(study, study.pool())})};
  return {table};
}

}  // namespace

std::vector<Band> imbalance_bands(const Analysis& study) {
  return bands_by(
      study.pool().datasets, "IR", [&](std::size_t one) { return imbalance(study.dataset_info(one)); },
      [](double ratio) { return number(ratio, ratio < 100 ? 1 : 0); });
}

void add_mean_and_rank(Table& table, const Analysis& study, std::string heading, const Judge& judge,
                       const Indices& methods) {
  const auto means = mapped(methods, [&](std::size_t method) { return judge.mean(method); });
  add_column(table, std::move(heading),
             [&](std::size_t place) { return mean_cell(study, judge.metric, means, place); });
  const std::vector<double> ranks = judge.mean_ranks(methods);
  add_column(table, "Mean rank", [&](std::size_t place) {
    return TableCell(number(ranks[place], 2), ranks[place] == std::ranges::min(ranks) ? Tone::best : Tone::normal);
  });
}

Document difficulty_table(const Analysis& study) {
  return band_table(study, type_bands(study), "difficulty", " by the type of the positives", types_note);
}

Document group_tables(const Analysis& study) {
  Document all = band_table(study, imbalance_bands(study), "imbalance", " by imbalance ratio", imbalance_note(study));
  append(all, difficulty_table(study));
  append(all, band_table(study, overlap_bands(study), "overlap", " by the overlap of the classes", overlap_note));
  return all;
}

Document control_by_group(const Analysis& study) {
  if (study.leading().controls.empty() || study.pool().datasets.size() < 2) return {};
  std::vector<Band> bands{{"All", study.pool().datasets}};
  for (const auto& more : {type_bands(study), overlap_bands(study), imbalance_bands(study)})
    bands.insert(bands.end(), more.begin(), more.end());
  Table table{.id = "control-groups",
              .title = fmt::format("The lead of {} in {} over its best rival{}, by kind of data set",
                                   control_name(study), metric_phrase(study, study.lead), at_level(study)),
              .columns = {{"Data sets", false}, {"Count"}}};
  for (const Band& band : bands) table.rows.push_back({band.name, std::to_string(band.datasets.size())});

  constexpr std::size_t most_methods = 4;
  std::vector<ControlTests> entrants = study.leading().controls;
  std::ranges::stable_sort(entrants, {}, [&](const ControlTests& one) { return study.ranking().place(one.method); });
  entrants.resize(std::min(entrants.size(), most_methods));
  Indices best_rivals;
  for (const ControlTests& tests : entrants) {
    Indices field = mapped(tests.pairs, &Pair::b);
    const auto judge = [&](std::size_t band) { return Judge{study, study.lead, bands[band].datasets}; };
    const std::size_t rival = std::ranges::min(tests.pairs, {}, &Pair::lead).b;
    best_rivals.push_back(rival);
    add_column(table, study.method_name(tests.method), [&](std::size_t band) {
      return signed_number(stats::mean(judge(band).leads({tests.method, rival})), decimals_of(study, study.lead));
    });
    field.push_back(tests.method);
    add_column(table, fmt::format("Rank of {}", field.size()),
               [&](std::size_t band) { return number(judge(band).mean_ranks(field).back(), 2); });
  }
  const bool known = !of_known_difficulty(study).empty();
  table.notes = {prose(
      {fmt::format("The best rival is the one with the best mean over all data sets: {}.",
                   method_names(study, best_rivals)),
       "Each rank is a mean rank among the method and its rivals. No test is made within a group.",
       only_if(entrants.size() < study.leading().controls.size(), "Only the control's four best methods are shown."),
       only_if(known, types_note), only_if(known, overlap_note), imbalance_note(study),
       pool_note(study, study.pool())})};
  return {table};
}

}  // namespace skewbench::report
