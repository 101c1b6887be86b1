// The score of every test row, as CSV.
#include "core/files.hpp"
#include "report/csv.hpp"
#include "report/phrases.hpp"
#include "report/report.hpp"

namespace skewbench::report {
namespace {

// Data sets may differ in their classes. Each fills the columns of its own, and leaves the others empty.
class ScoreColumns {
 public:
  explicit ScoreColumns(const core::Outline& outline) {
    for (const core::DatasetInfo& dataset : outline.datasets) {
      if (dataset.state != State::present) continue;
      for (const std::string& suffix : suffixes_of(dataset)) add_once(suffixes_, suffix);
      with_weight_ = with_weight_ || dataset.weighted;
    }
    if (suffixes_.empty()) suffixes_.emplace_back();
    with_probability_ = suffixes_.size() > 1 || uses_probabilities(outline);
  }

  std::string heading() const {
    const auto named = [&](const std::string& stem) {
      return core::join(mapped(suffixes_, [&](const std::string& end) { return core::csv_field(stem + end); }), ",");
    };
    return fmt::format("dataset,method,repeat,fold,params,row,label,{},predicted{}{}\n", named("score"),
                       only_if(with_probability_, ',' + named("probability")), only_if(with_weight_, ",weight"));
  }

  bool with_probability() const { return with_probability_; }

  void write(core::AtomicFile& output, const std::string& start, const core::DatasetInfo& dataset,
             const core::Split& split, const stats::ScoredRows& rows) const {
    const std::vector<std::string> own = suffixes_of(dataset);
    const Indices places = mapped(suffixes_, [&](const std::string& suffix) { return place_of(own, suffix); });
    const std::vector<std::string> names =
        dataset.classes.empty() ? std::vector<std::string>{"0", "1"} : mapped(dataset.classes, core::csv_field);
    const core::Labels called = stats::predictions(rows.scores, names.size(), rows.threshold, rows.offsets);
    std::string line;
    const auto add = [&](stats::Scores values, std::size_t row) {
      for (const std::size_t place : places) {
        line += ',';
        if (place < own.size() && !values.empty()) line += core::format_number(values[row * own.size() + place]);
      }
    };
    for (std::size_t row = 0; row < called.size(); ++row) {
      line = fmt::format("{},{},{}", start, split.row_numbers.at(row), names.at(rows.labels[row]));
      add(rows.scores, row);
      line.append(1, ',').append(names[called[row]]);
      if (with_probability_) add(rows.probabilities, row);
      if (with_weight_) line += ',' + core::format_number(stats::weight_of(rows.weights, row));
      output.write(line += '\n');
    }
  }

 private:
  static std::vector<std::string> suffixes_of(const core::DatasetInfo& dataset) {
    if (dataset.classes.empty()) return {""};
    return mapped(dataset.classes, [](const std::string& name) { return '_' + name; });
  }

  std::vector<std::string> suffixes_;  // of "score" and "probability"
  bool with_probability_ = false;
  bool with_weight_ = false;
};

}  // namespace

void write_scores(const store::Results& results, const std::filesystem::path& file) {
  const core::Outline& outline = results.outline();
  const ScoreColumns columns(outline);
  core::AtomicFile output(file);
  output.write(columns.heading());
  read_cells(results, [&](const MethodCells& given) {
    const core::DatasetInfo& dataset = outline.datasets[given.dataset];
    for (std::size_t i = 0; i < given.cells.size(); ++i) {
      for (const core::Trial& trial : given.cells[i].trials) {
        const std::string start = cell_fields(outline, given, i) + ',' + core::csv_field(core::describe(trial.choices));
        std::vector<double> chances;
        if (columns.with_probability()) chances = probabilities(outline.methods[given.method], dataset, trial);
        columns.write(output, start, dataset, given.splits[i], scored_rows(trial, given.splits[i], chances));
      }
    }
  });
  output.commit();
}

}  // namespace skewbench::report
