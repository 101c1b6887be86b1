#include "jobs/predict.hpp"

#include <fmt/format.h>

#include <iterator>

#include "formats/delimited/csv_writer.hpp"

namespace skewbench::jobs {
namespace {

std::vector<std::string> heading(const pipeline::LiveModel& live, const formats::Header& header,
                                 const std::vector<std::size_t>& kept, const EffectColumns& effects) {
  std::vector<std::string> own;
  const auto add_by_class = [&](const std::string& name) {
    if (live.saved.class_count() == 2) own.push_back(name);
    for (const std::string& one : live.saved.spec.label.all_classes) own.push_back(fmt::format("{}_{}", name, one));
  };
  add_by_class("score");
  own.emplace_back("predicted");
  std::ranges::move(live.output_names(), std::back_inserter(own));
  if (live.saved.calibrator) add_by_class("probability");
  std::ranges::move(effects.names(), std::back_inserter(own));
  std::vector<std::string> names;
  for (const std::size_t column : kept) {
    const std::string& name = header.columns[column].name;
    names.push_back(std::ranges::count(own, name) > 0 ? name + " (input)" : name);
  }
  names.insert(names.end(), own.begin(), own.end());
  return names;
}

// Appends a line for each row, after that row's `start`. Gives the predictions.
core::Labels add_lines(const pipeline::LiveModel& live, const core::Matrix& rows,
                       const std::vector<std::string>& starts, EffectColumns& effects, formats::CsvWriter& csv,
                       std::string& text) {
  const std::size_t width = core::score_width(live.saved.class_count());
  const std::vector<double> scores = live.score(rows);
  const std::vector<double> probabilities = live.saved.calibrator ? live.probabilities(scores) : std::vector<double>();
  core::Labels predicted = live.predict(scores);
  const core::Matrix outputs = live.outputs(rows);
  effects.explain(rows);
  std::vector<std::string> classes = live.saved.spec.label.names();
  for (std::string& name : classes) name = csv.field(name);
  const auto end = std::back_inserter(text);
  for (std::size_t i = 0; i < rows.rows; ++i) {
    text += starts[i];
    for (std::size_t k = 0; k < width; ++k) fmt::format_to(end, "{},", scores[i * width + k]);
    text += classes[predicted[i]];
    for (const double value : outputs.row(i)) fmt::format_to(end, ",{}", value);
    for (std::size_t k = 0; k < width && !probabilities.empty(); ++k)
      fmt::format_to(end, ",{}", probabilities[i * width + k]);
    effects.append(i, csv, text);
    text += '\n';
  }
  return predicted;
}

}  // namespace

Applied predict(const pipeline::LiveModel& live, data::SpecReader& reader, std::span<const std::string> keep,
                const std::function<void(std::string_view)>& write, bool raw, EffectsWanted wanted) {
  constexpr std::size_t block_rows = 4096;
  constexpr std::size_t block_bytes = std::size_t{8} << 20;
  std::vector<std::size_t> kept;
  for (const std::string& reference : keep) {
    const std::size_t column = reader.table().header.column(reference, reader.name(), "keep");
    if (std::ranges::count(kept, column) == 0) kept.push_back(column);
  }

  Applied applied;
  applied.classes.resize(live.saved.class_count());
  Intake intake(live.saved, reader);
  formats::CsvWriter csv(raw);
  EffectColumns effects(live, wanted);
  const std::vector<std::string> names = heading(live, reader.table().header, kept, effects);
  std::string text(csv.line(names));
  // So that line n of the output is about line n of the file, and row n about row n for a reader that skips blank
  // lines.
  const auto lines_for = [&](const formats::Passed& passed) {
    std::string lines(passed.lines, '\n');
    for (std::size_t i = 0; i < passed.empty_rows; ++i) lines += std::string(names.size() - 1, ',') + '\n';
    return lines;
  };
  for (bool more = true; more; text.clear(), intake.clear()) {
    std::vector<std::string> starts;
    for (std::size_t bytes = 0; starts.size() < block_rows && bytes < block_bytes;) {
      more = reader.next();
      if (!more) break;
      intake.take();
      std::string& start = starts.emplace_back(lines_for(reader.row().passed));
      for (const std::size_t column : kept) start += csv.field(reader.row().fields[column]) + ',';
      bytes += start.size() + intake.rows.columns * sizeof(double);
    }
    if (more && applied.rows == 0) reader.settle_doubts();
    applied.rows += starts.size();
    for (const std::uint8_t label : add_lines(live, intake.rows, starts, effects, csv, text)) ++applied.classes[label];
    if (!more) text += lines_for({0, reader.row().passed.empty_rows});
    write(text);
  }
  applied.findings = intake.findings();
  effects.report(applied.findings);
  csv.report(applied.findings);
  return applied;
}

}  // namespace skewbench::jobs
