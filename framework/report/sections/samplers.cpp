// The two tables of a paper on resampling: data sets by samplers, and samplers by classifiers.
#include "report/lineups.hpp"
#include "report/sections/sections.hpp"

namespace skewbench::report {
namespace {

constexpr const char* baselines_note =
    "In place of a sampler, weighted uses class weights, and threshold uses another threshold.";

bool has_corrected_baseline(const Analysis& study, const Lineup& lineup) {
  return std::ranges::any_of(lineup.methods, [&](std::size_t method) {
    return study.method_info(method).classifier.name != lineup.classifier.name;
  });
}

// A column for each of the methods: its mean on each data set, with the best of a row marked.
Table sets_by_methods(const Analysis& study, std::size_t metric, const Indices& methods, bool with_sd) {
  Table table{.columns = {{"Data set", false}}};
  for (const std::size_t method : methods) table.columns.push_back({study.method_name(method)});
  const std::vector<std::string> names = brief_dataset_names(study);
  const int decimals = decimals_of(study, metric);
  for (const std::size_t dataset : study.datasets()) {
    const Indices complete = where(methods, [&](auto one) { return study.outcomes[dataset][one].complete(); });
    const auto means = mapped(complete, [&](std::size_t one) { return study.estimate(dataset, one, metric).mean; });
    std::vector<TableCell>& row = table.rows.emplace_back(1, names[dataset]);
    for (const std::size_t method : methods) {
      const std::size_t place = place_of(complete, method);
      row.push_back(place < complete.size() ? mean_cell(study, metric, means, place) : absence(study, dataset, method));
      if (with_sd && place < complete.size())
        row.back().text = number(study.estimate(dataset, method, metric), decimals);
    }
  }
  const bool holdouts = std::ranges::any_of(study.datasets(), [&](std::size_t one) { return study.held_out(one); });
  table.notes = {prose({fmt::format("Mean{} over the {}s. The best on each data set is marked.",
                                    only_if(with_sd, " ± standard deviation"), split_noun(study)),
                        only_if(with_sd && holdouts, "In brackets is a holdout's 95% bootstrap interval."),
                        direction_note(study, {metric})})};
  return table;
}

Indices ranked_among(const Analysis& study, const Indices& methods) {
  return where(methods, [&](std::size_t method) { return contains(study.pool().methods, method); });
}

void add_footer(Table& table, const Analysis& study, std::size_t metric, const Indices& methods) {
  const Indices ranked = ranked_among(study, methods);
  if (ranked.empty() || study.outline.datasets.size() < 2) return;
  Table figures = table_of_methods(study, ranked, "", "");
  add_mean_and_rank(figures, study, "Mean", {study, metric, study.pool().datasets}, ranked);
  for (table.footer = 0; table.footer < 2; ++table.footer) {
    const std::size_t column = 1 + table.footer;
    std::vector<TableCell>& row = table.rows.emplace_back(table.columns.size(), "–");
    row[0] = figures.columns[column].heading;
    for (const std::size_t i : up_to(ranked.size())) row[1 + place_of(methods, ranked[i])] = figures.rows[i][column];
  }
  table.notes.push_back(pool_note(study, study.pool()));
}

}  // namespace

std::vector<std::string> brief_dataset_names(const Analysis& study) {
  auto names = mapped(study.datasets(), [&](std::size_t dataset) { return study.dataset_name(dataset); });
  const std::string folder = names.empty() ? "" : names[0].substr(0, names[0].rfind('/') + 1);
  if (std::ranges::all_of(names, [&](const std::string& name) { return name.starts_with(folder); }))
    for (std::string& name : names) name.erase(0, folder.size());
  return names;
}

Table means_table(const Analysis& study, std::size_t metric) {
  Table table = sets_by_methods(study, metric, study.methods(), false);
  table.id = metric_slug(study, metric);
  table.title = metric_title(study, metric) + at_level(study);
  add_footer(table, study, metric, study.methods());
  return table;
}

Document classifier_tables(const Analysis& study, std::size_t metric, bool with_sd) {
  return mapped(lineups(study), [&](const Lineup& lineup) -> Block {
    Table table = sets_by_methods(study, metric, lineup.methods, with_sd);
    table.id = prose({metric_slug(study, metric), slug(lineup.classifier.name), only_if(with_sd, "sd")}, "-");
    table.title = fmt::format("{} of {} after each sampler{}", metric_title(study, metric),
                              shown_name(study.outline, lineup.classifier), at_level(study));
    for (const std::size_t i : up_to(lineup.methods.size())) {
      const std::string& name = study.method_info(lineup.methods[i]).name;
      const bool named = name != lineup.classifier.name && shown_name(study.outline, name) != name;
      if (!named) table.columns[1 + i].heading = lineup.labels[i];
    }
    table.notes.push_back(only_if(has_corrected_baseline(study, lineup), baselines_note));
    add_footer(table, study, metric, lineup.methods);
    table.notes = {prose(table.notes)};
    return table;
  });
}

Document sampler_table(const Analysis& study, const MetricComparison& comparison) {
  const std::vector<Lineup> all =
      where(lineups(study), [&](const Lineup& one) { return !ranked_among(study, one.methods).empty(); });
  if (all.size() < 2) return {};
  Table table{.id = "samplers-" + metric_slug(study, comparison.metric),
              .title = fmt::format("{} of each sampler with each classifier, on {}",
                                   metric_title(study, comparison.metric), scope_name(study)),
              .columns = {{"Sampler", false}}};
  std::vector<std::string> labels;
  for (const Lineup& lineup : all)
    for (const std::string& label : lineup.labels) add_once(labels, label);
  for (const std::string& label : labels) table.rows.push_back({label});
  for (const Lineup& lineup : all) {
    const Indices ranked = ranked_among(study, lineup.methods);
    Table figures = table_of_methods(study, ranked, "", "");
    add_mean_and_rank(figures, study, shown_name(study.outline, lineup.classifier),
                      {study, comparison.metric, study.pool().datasets}, ranked);
    const auto rows = mapped(ranked, [&](std::size_t method) { return lineup.label(method); });
    for (const std::size_t column : {1, 2})
      add_column(table, figures.columns[column].heading, [&](std::size_t row) {
        const std::size_t place = place_of(rows, labels[row]);
        return place < rows.size() ? figures.rows[place][column] : TableCell("–");
      });
  }
  const bool corrected =
      std::ranges::any_of(all, [&](const Lineup& one) { return has_corrected_baseline(study, one); });
  table.notes = {prose({"Ranks are within each classifier, and the best in each column is marked.",
                        direction_note(study, {comparison.metric}), only_if(corrected, baselines_note),
                        pool_note(study, study.pool())})};
  return {table};
}

}  // namespace skewbench::report
