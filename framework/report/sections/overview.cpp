// The whole study at a glance. Every figure here rests on the same data sets: those that are ranked.
#include "report/sections/sections.hpp"

namespace skewbench::report {
namespace {

void add_mean_column(Table& table, const Analysis& study, std::string heading, const Indices& datasets,
                     std::size_t metric) {
  const Judge judge{study, metric, datasets};
  const auto means = mapped(study.ranking().order, [&](std::size_t method) { return judge.mean(method); });
  add_column(table, std::move(heading), [&](std::size_t place) { return mean_cell(study, metric, means, place); });
}

Table means_and_rank(const Analysis& study, const Indices& metrics) {
  const Ranking& ranking = study.ranking();
  Table table = table_of_methods(study, study.ranking().order, "overview",
                                 "Means on " + scope_name(study, ranking.pool.datasets) + optimism(study));
  for (const std::size_t metric : metrics)
    add_mean_column(table, study, stats::title(study.metrics[metric]), ranking.pool.datasets, metric);
  add_column(table, "Mean rank", [&](std::size_t place) { return rank_cell(ranking, place); });
  table.notes = {prose(
      {fmt::format("The ranks are by {}, and the best in each column is marked.", metric_phrase(study, study.lead)),
       direction_note(study, metrics), ranking_note(study, ranking)})};
  return table;
}

std::string bands_note(const Analysis& study, const std::vector<Band>& bands) {
  const auto sizes = mapped(bands, [](const Band& band) { return std::to_string(band.datasets.size()); });
  return fmt::format("The columns headed IR ({}) give the mean {} on groups of {} data sets.", imbalance_words(study),
                     metric_phrase(study, study.lead), listed(sizes));
}

// A method's time on each data set.
std::vector<double> times_of(const Analysis& study, std::size_t place, double Outcome::*stage) {
  const std::size_t method = study.ranking().order[place];
  return mapped(study.pool().datasets, [&](std::size_t one) { return study.outcomes[one][method].*stage; });
}

void add_time_column(Table& table, const Analysis& study, std::string heading, double Outcome::*stage) {
  add_column(table, std::move(heading), [&](std::size_t place) {
    const double seconds = stats::mean(times_of(study, place, stage));
    return seconds > 0 ? three_digits(seconds) : "–";
  });
}

}  // namespace

Table table_of_methods(const Analysis& study, const Indices& methods, std::string id, std::string title) {
  Table table{.id = std::move(id), .title = std::move(title), .columns = {{"Method", false}}};
  for (const std::size_t method : methods) table.rows.push_back({study.method_name(method)});
  return table;
}

TableCell mean_cell(const Analysis& study, std::size_t metric, const std::vector<double>& means, std::size_t place) {
  const auto merit = [&](double mean) { return stats::rounded(stats::direction(study.metrics[metric]) * mean); };
  const bool best = means.size() > 1 && merit(means[place]) == merit(std::ranges::max(means, {}, merit));
  return {number(means[place], decimals_of(study, metric)), best ? Tone::best : Tone::normal};
}

Document overview_tables(const Analysis& study) {
  if (study.pool().datasets.empty() || study.outline.datasets.size() < 2) return {};
  Document all{means_and_rank(study, lead_first(study))};
  append(all, group_tables(study));
  return all;
}

Document time_table(const Analysis& study) {
  const Indices& datasets = study.pool().datasets;
  if (datasets.empty()) return {};
  Table table = table_of_methods(
      study, study.ranking().order, "times",
      fmt::format("Run time on {}: seconds for one {}", scope_name(study, datasets), split_noun(study)));
  add_time_column(table, study, "With tuning", &Outcome::seconds);
  if (datasets.size() > 1) {
    const auto times = [&](std::size_t place) { return times_of(study, place, &Outcome::seconds); };
    add_column(table, "Median set", [&](std::size_t place) { return three_digits(stats::median(times(place))); });
    add_column(table, "Slowest set", [&](std::size_t place) { return three_digits(std::ranges::max(times(place))); });
  }
  add_time_column(table, study, "Resample", &Outcome::resample_seconds);
  add_time_column(table, study, "Fit", &Outcome::fit_seconds);
  add_time_column(table, study, "Score", &Outcome::score_seconds);
  drop_blank_columns(table);
  table.notes = {
      "Mean times, measured while other workers may have been running. Resample, Fit and Score are for the chosen "
      "setting alone, without work that it shared with others."};
  return {table};
}

Document calibration_table(const Analysis& study) {
  const Indices methods = study.methods_with_probabilities();
  if (methods.empty()) return {};
  const auto means = mapped(methods, [&](std::size_t method) { return study.mean_reliability(method); });
  Table table = table_of_methods(study, methods, "calibration", "Calibration on " + scope_name(study));
  add_column(table, "Mean probability", [&](std::size_t place) { return percent(means[place].overall.predicted); });
  add_column(table, "Positive rows", [&](std::size_t place) { return percent(means[place].overall.observed); });
  add_column(table, "Intercept", [&](std::size_t place) { return number(means[place].line.intercept, 2); });
  add_column(table, "Slope", [&](std::size_t place) { return number(means[place].line.slope, 2); });
  table.notes = {
      "Over the test rows of all splits. Well-calibrated probabilities have an intercept of 0 and a slope of 1. A "
      "negative intercept means that they are too high, and a slope below 1 that they are too extreme." +
      only_if(study.pool().datasets.size() > 1, " Both are medians over the data sets.") +
      only_if(study.has_more_classes(), " Every class but the largest counts as positive here.")};
  return {table};
}

Table digest_table(const Analysis& study) {
  Indices metrics = lead_first(study);
  metrics.resize(std::min<std::size_t>(metrics.size(), 4));
  Table table = means_and_rank(study, metrics);
  table.id = "digest";
  const std::vector<Band> bands = imbalance_bands(study);
  for (const Band& band : bands) add_mean_column(table, study, band.name, band.datasets, study.lead);
  add_time_column(table, study, "Seconds", &Outcome::seconds);
  if (!bands.empty()) table.notes.push_back(bands_note(study, bands));
  table.notes.push_back(fmt::format("The seconds are for one {}, with tuning.", split_noun(study)));
  return table;
}

}  // namespace skewbench::report
