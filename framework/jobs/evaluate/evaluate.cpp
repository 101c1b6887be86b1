#include "jobs/evaluate.hpp"

#include <unordered_map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/findings.hpp"
#include "jobs/evaluate/observer.hpp"

namespace skewbench::jobs {
namespace {

// Numbers the rows by their text in some columns.
struct Numbering {
  std::vector<std::size_t> columns;
  std::unordered_map<std::string, std::uint32_t> numbers{};

  std::string text_of(const formats::Row& row) const {
    std::string text(row.fields[columns[0]]);
    for (const std::size_t column : std::span(columns).subspan(1)) text.append(1, '\0').append(row.fields[column]);
    return text;
  }

  std::uint32_t number(std::string text) { return numbers.try_emplace(std::move(text), numbers.size()).first->second; }
};

void require_metrics(const pipeline::SavedModel& saved, std::span<const stats::Metric> metrics) {
  for (const stats::Metric metric : metrics) {
    stats::require_classes(metric, saved.class_count(), "the model");
    if (input(metric) == stats::Input::sweep)
      throw core::Refusal("{} spans the settings of a study, and a model has only one. Use auc.", name(metric));
    if (input(metric) == stats::Input::probabilities && !saved.calibrator)
      throw core::Refusal("{} needs probabilities, and the model gives none. Fit it again with calibrate=sigmoid.",
                          name(metric));
  }
}

std::vector<std::size_t> group_columns(const pipeline::SavedModel& saved, const data::SpecReader& reader,
                                       const std::string& given, core::Findings& findings) {
  const formats::Header& header = reader.table().header;
  if (!given.empty()) return {header.column(given, reader.name(), "group")};
  std::vector<std::size_t> columns;
  for (const std::string& name : saved.baseline.group) {
    if (const std::optional<std::size_t> column = header.find(name))
      columns.push_back(*column);
    else if (reader.has_labels())
      data::note(findings, "dependent", {name},
                 "The training rows were grouped by \"{}\", which this file lacks, so the intervals may be too narrow. "
                 "Add that column, or name another with --group.",
                 name)
          .level = core::Level::warning;
  }
  return columns;
}

// Renumbers the segments: numbers by their size, and then texts.
void name_segments(const Numbering& segments, analysis::Observations& seen) {
  std::vector<std::string>& names = seen.segments;
  for (const auto& [name, number] : segments.numbers) names.push_back(name);
  std::ranges::sort(
      names, {}, [](const std::string& name) { return std::pair(core::parse_number(name).value_or(HUGE_VAL), name); });
  std::vector<std::uint32_t> places(names.size());
  for (std::uint32_t place = 0; place < names.size(); ++place) places[segments.numbers.at(names[place])] = place;
  for (std::uint32_t& segment : seen.labelled.segments) segment = places[segment];
}

void note_absences(const pipeline::SavedModel& saved, const data::SpecReader& reader, const EvaluationRequest& request,
                   core::Findings& findings) {
  if (!reader.has_labels())
    data::note(
        findings, "unlabelled", {},
        "The label's column \"{}\" is not there, so there are no metrics{}. If it has another name, give --target.",
        saved.spec.label.name, request.by.empty() ? "" : " and no segments");
  if (const std::string& name = saved.spec.weights.name; !name.empty() && !reader.is_weighted())
    data::note(findings, "weights", {name},
               "The training rows were weighted by \"{}\", which this file lacks, so each row counts once.", name);
}

}  // namespace

analysis::Evaluation evaluate(const pipeline::LiveModel& live, data::SpecReader& reader,
                              const EvaluationRequest& request, core::Findings& findings) {
  constexpr std::size_t most_segments = 500;
  require_metrics(live.saved, request.metrics);
  note_absences(live.saved, reader, request, findings);
  const formats::Header& header = reader.table().header;
  Numbering groups{group_columns(live.saved, reader, request.group, findings)};
  Numbering segments{};
  if (!request.by.empty()) segments.columns = {header.column(request.by, reader.name(), "by")};

  reader.new_classes.emplace();
  Observer observer(live);
  Intake intake(live.saved, reader);
  while (reader.next()) {
    Observer::Row row{reader.label()};
    row.weight = reader.weight();
    if (row.weight == 0) continue;
    if (row.label && !groups.columns.empty()) {
      // A row without a group is a group of its own.
      const std::string text = groups.text_of(reader.row());
      row.group = groups.number(text.empty() ? '\0' + std::to_string(reader.row_number()) : text);
    }
    if (row.label && !segments.columns.empty()) {
      const std::string text = segments.text_of(reader.row());
      row.segment = segments.number(text.empty() ? "(blank)" : text);
    }
    if (segments.numbers.size() > most_segments)
      throw core::Refusal("{}: --by: column \"{}\" has more than {} values. Give one with fewer, such as its bands.",
                          reader.name(), header.columns[segments.columns[0]].name, most_segments);
    observer.add(reader.values(), row);
    intake.take();
    if (intake.rows.values.size() < Observer::block_values) continue;
    observer.score(intake.rows);
    intake.clear();
  }
  observer.score(intake.rows);
  core::append(findings, intake.findings());

  analysis::Observations seen = observer.finish(reader.new_classes.value());
  if (seen.rows == 0) throw core::Refusal("{}: there is no row to evaluate the model on. Add some.", reader.name());
  if (!segments.columns.empty()) seen.segment_column = header.columns[segments.columns[0]].name;
  name_segments(segments, seen);
  return analysis::evaluate(std::move(seen), request.metrics);
}

analysis::Evaluation evaluate_holdout(const pipeline::LiveModel& live, const core::Dataset& dataset) {
  const std::size_t block_rows = Observer::block_values / (live.saved.preparation.width() + 1) + 1;
  Observer observer(live);
  core::Rows block;
  for (std::uint32_t row = 0; row < dataset.rows(); ++row) {
    if (dataset.held_out[row] != 0) {
      const auto group = dataset.groups.empty() ? std::nullopt : std::optional(dataset.groups[row]);
      observer.add(dataset.row(row), {dataset.labels[row], stats::weight_of(dataset.weights, row), group});
      block.push_back(row);
    }
    if (block.size() == block_rows || row + 1 == dataset.rows())
      observer.score(live.saved.preparation.encode(dataset, std::exchange(block, {})).x);
  }
  return analysis::evaluate(observer.finish({}), {});
}

}  // namespace skewbench::jobs
