// The tables of an evaluation, on a terminal and in its files.
#include "report/evaluation.hpp"
#include "report/files.hpp"
#include "report/sections/classes.hpp"
#include "report/sections/sections.hpp"

namespace skewbench::report {
namespace {

constexpr std::string_view metrics_heading = "segment,metric,value,lower,upper,rows\n";
constexpr std::string_view drift_heading = "feature,psi\n";

std::string interval_text(const Measured& one) {
  if (std::isnan(one.interval.low)) return "–";
  return fmt::format("{} to {}", number(one.interval.low), number(one.interval.high));
}

Table metrics_table(const Evaluation& evaluation) {
  const LabelledRows& rows = evaluation.seen.labelled;
  Table table{.id = "metrics", .title = "Metrics", .columns = {{"Metric", false}, {"Value"}, {"95% interval"}}};
  for (std::size_t m = 0; m < evaluation.metrics.size(); ++m) {
    const Measured& one = evaluation.segments[0].metrics[m];
    table.rows.push_back({stats::title(evaluation.metrics[m]), number(one.value), interval_text(one)});
  }
  if (!rows.weights.empty()) table.notes.emplace_back("Each row counts by its weight.");
  if (!rows.groups.empty()) table.notes.emplace_back("The intervals allow for rows that belong to one group.");
  return table;
}

// The weak ones are marked, and on a terminal come first.
Table segments_table(const Evaluation& evaluation, bool brief) {
  constexpr std::size_t most_segments = 12;
  constexpr std::size_t most_metrics = 5;
  Indices weak;
  for (const Concern& concern : evaluation.concerns)
    if (concern.kind == Concern::Kind::weak_segment) weak.push_back(concern.segment);
  Indices shown = brief ? weak : Indices();
  for (std::size_t segment = 1; segment < evaluation.segments.size(); ++segment) add_once(shown, segment);
  const std::string& column = evaluation.seen.segment_column;
  Table table{.id = "segments", .title = "By " + column, .columns = {{column, false}, {"Rows"}}};
  if (!weak.empty()) table.notes.emplace_back("An arrow marks a segment with a clearly lower recall or precision.");
  if (brief && shown.size() > most_segments) {
    table.notes.push_back(fmt::format("These are {} of {} segments.", most_segments, shown.size()));
    shown.resize(most_segments);
  }
  for (const std::size_t segment : shown)
    table.rows.push_back({{evaluation.segments[segment].name, contains(weak, segment) ? Tone::behind : Tone::normal},
                          std::to_string(evaluation.segments[segment].rows)});
  if (evaluation.seen.classes.size() == 2)
    add_column(table, "Positives", [&](std::size_t place) {
      return TableCell(std::to_string(evaluation.segments[shown[place]].positives));
    });
  if (std::ranges::any_of(evaluation.metrics, analysis::has_shared_budget))
    table.notes.emplace_back("A budget, such as the top 5%, is spent on the whole table and not within each segment.");
  for (std::size_t m = 0; m < evaluation.metrics.size() && (!brief || m < most_metrics); ++m)
    add_column(table, stats::title(evaluation.metrics[m]), [&](std::size_t place) {
      const Measured& one = evaluation.segments[shown[place]].metrics[m];
      TableCell cell(number(one.value));
      if (!brief && !std::isnan(one.interval.low)) cell.detail = interval_text(one);
      return cell;
    });
  return table;
}

Table classes_table(const Evaluation& evaluation) {
  Table table{
      .id = "classes", .title = "By class", .columns = {{"Class", false}, {"Share"}, {"Recall"}, {"Precision"}}};
  for (std::size_t k = 0; k < evaluation.seen.classes.size(); ++k) {
    const ClassRates& one = evaluation.segments[0].rates[k];
    table.rows.push_back({evaluation.seen.classes[k], percent(one.share.value()), number(one.recall.value()),
                          number(one.precision.value())});
  }
  return table;
}

Document metric_tables(const Evaluation& evaluation, bool brief) {
  if (evaluation.segments.empty()) return {};
  Document document{metrics_table(evaluation)};
  if (evaluation.segments.size() > 1) document.emplace_back(segments_table(evaluation, brief));
  if (evaluation.seen.classes.size() > 2) document.emplace_back(classes_table(evaluation));
  if (!brief) document.emplace_back(confusion_table(evaluation.matrix, evaluation.seen.classes, "Confusion matrix"));
  return document;
}

Table drift_table(const Observations& seen) {
  Table table{.id = "drift",
              .title = "Drift from the training rows",
              .columns = {{"Column", false}, {"PSI"}, {"Drift", false}}};
  std::vector<Drift> all = by_drift(seen);
  if (seen.score) all.insert(all.begin(), {"The model's score", seen.score->psi, seen.score->by_chance});
  for (const Drift& one : all) {
    const TableCell word = one.exceeds(Drift::large) ? TableCell("large", Tone::failure)
                                                     : TableCell(only_if(one.exceeds(Drift::some), "some"));
    table.rows.push_back({one.name, number(one.psi), word});
  }
  table.notes = {
      "The population stability index (PSI) is 0 where nothing has changed. Drift counts as some above 0.1 and as "
      "large above 0.25, unless the rows are so few that chance could explain it."};
  return table;
}

std::string metrics_csv(const Evaluation& evaluation) {
  const auto field = [](double value) { return std::isnan(value) ? "" : core::format_number(value); };
  std::string text(metrics_heading);
  for (const Segment& segment : evaluation.segments) {
    const bool clashes = segment.name == "all" && &segment != evaluation.segments.data();
    const std::string name = core::csv_field(only_if(clashes, evaluation.seen.segment_column + '=') + segment.name);
    for (std::size_t m = 0; m < evaluation.metrics.size(); ++m) {
      const auto [value, interval] = segment.metrics[m];
      text += fmt::format("{},{},{},{},{},{}\n", name, stats::name(evaluation.metrics[m]), field(value),
                          field(interval.low), field(interval.high), segment.rows);
    }
  }
  return text;
}

std::string drift_csv(const Observations& seen) {
  std::string text(drift_heading);
  for (const Drift& column : seen.columns)
    text +=
        fmt::format("{},{}\n", core::csv_field(column.name + only_if(column.name == "score", " (input)")), column.psi);
  return seen.score ? text + fmt::format("score,{}\n", seen.score->psi) : text;
}

}  // namespace

std::string evaluation_text(const Evaluation& evaluation, std::size_t terminal_width) {
  Document document = evaluation_summary(evaluation);
  append(document, metric_tables(evaluation, true));
  return to_terminal(document, terminal_width);
}

bool holds_evaluation(const std::filesystem::path& folder) { return file_starts(folder / "drift.csv", drift_heading); }

void write_evaluation(const Evaluation& evaluation, const std::string& title, const core::Findings& findings,
                      const std::filesystem::path& folder) {
  update_file(folder / "drift.csv", drift_csv(evaluation.seen));
  if (!evaluation.segments.empty())
    update_file(folder / "metrics.csv", metrics_csv(evaluation));
  else if (file_starts(folder / "metrics.csv", metrics_heading))
    std::filesystem::remove(folder / "metrics.csv");

  Document document{Heading{title, 1}};
  append(document, evaluation_summary(evaluation));
  for (const std::string& text : core::texts(findings, core::Level::warning))
    document.emplace_back(Paragraph{"Warning: " + text, true});
  append(document, metric_tables(evaluation, false));
  append(document, evaluation_curves(evaluation));
  if (!evaluation.seen.columns.empty()) append(document, {Heading{"Drift"}, drift_table(evaluation.seen)});
  if (!findings.empty()) append(document, {Heading{"Notices", 2, true}, Bullets{core::texts(findings)}});
  update_file(folder / "report.html", to_html(document, title));
}

}  // namespace skewbench::report
