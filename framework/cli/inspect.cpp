// skewbench inspect: how a file is read, and what looks wrong in it.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/apply_flags.hpp"
#include "cli/commands.hpp"
#include "cli/data_flags.hpp"
#include "cli/inspect_model.hpp"
#include "core/text.hpp"
#include "data/columns/columns.hpp"
#include "data/difficulty.hpp"
#include "pipeline/model_file.hpp"

namespace skewbench::cli {
namespace {

// The defaults of `run` and of the samplers that use neighbours.
constexpr std::size_t default_folds = 5;
constexpr std::size_t default_neighbours = 5;

std::vector<data::Range> ranges_of(const core::Dataset& dataset) {
  std::vector<data::Range> ranges(dataset.columns.size());
  for (std::size_t row = 0; row < dataset.rows(); ++row)
    for (std::size_t k = 0; k < ranges.size(); ++k) ranges[k].add(dataset.row(row)[k]);
  return ranges;
}

std::size_t count_numbered(const std::vector<std::uint32_t>& numbers) {
  return numbers.empty() ? 0 : std::ranges::max(numbers) + 1;
}

// For the default folds. A run judges by its own.
void note_few_positives(core::Dataset& dataset) {
  if (dataset.class_count() > 2) return;
  if (!dataset.times.empty() || !dataset.held_out.empty() || !dataset.folds.empty()) return;
  const std::size_t positives = dataset.positives();
  const std::size_t trained = positives - (positives + default_folds - 1) / default_folds;
  if (positives < default_folds)
    data::note(dataset.findings, "folds", {}, "Too few positives for the default {} folds: there {} {}. {}",
               default_folds, positives == 1 ? "is" : "are", positives,
               positives > 1 ? fmt::format("Give --folds {}.", positives) : "Training and testing need one each.");
  if (positives > 1 && trained <= default_neighbours)
    data::note(dataset.findings, "folds", {},
               "Too few positives for k={} neighbours: a training fold has {}. Samplers such as smote will lower k.",
               default_neighbours, trained);
}

// The sum of the weights in each class.
std::vector<double> class_weights(const core::Dataset& dataset) {
  std::vector<double> sums(dataset.class_count());
  for (std::size_t row = 0; row < dataset.weights.size(); ++row) sums[dataset.labels[row]] += dataset.weights[row];
  return sums;
}

nlohmann::ordered_json classes_as_json(const core::Dataset& dataset) {
  const std::vector<std::size_t> sizes = core::class_sizes(dataset.labels, dataset.class_count());
  const std::vector<double> weights = class_weights(dataset);
  auto classes = nlohmann::ordered_json::array();
  for (std::size_t label = 0; label < sizes.size(); ++label) {
    classes.push_back({{"name", dataset.classes[label]}, {"rows", sizes[label]}});
    if (!dataset.weights.empty()) classes.back()["weight"] = weights[label];
  }
  return classes;
}

std::string as_json(const data::Loaded& loaded) {
  const core::Dataset& dataset = loaded.dataset;
  const std::vector<data::Range> ranges = ranges_of(dataset);
  auto columns = nlohmann::ordered_json::array();
  for (std::size_t j = 0; j < ranges.size(); ++j) {
    const core::Column& column = dataset.columns[j];
    auto& entry = columns.emplace_back();
    entry["name"] = column.name;
    entry["type"] = column.categorical() ? "category" : "number";
    entry["missing"] = ranges[j].missing;
    if (column.categorical()) {
      entry["levels"] = column.levels;
    } else {
      entry["min"] = ranges[j].lowest;
      entry["max"] = ranges[j].highest;
    }
  }
  nlohmann::ordered_json json;
  json["name"] = dataset.name;
  json["format"] = loaded.origin.header.format;
  json["rows"] = dataset.rows();
  json["features"] = dataset.columns.size();
  if (dataset.class_count() == 2) json["positives"] = dataset.positives();
  json["target"] = dataset.target;
  if (dataset.class_count() == 2) {
    json["positive"] = dataset.classes[1];
    json["negative"] = dataset.classes[0];
  }
  json["groups"] = count_numbered(dataset.groups);
  json["folds"] = count_numbered(dataset.folds);
  json["credit"] = loaded.credit;
  json["notices"] = core::texts(dataset.findings);
  json["columns"] = std::move(columns);
  json["warnings"] = core::texts(dataset.findings, core::Level::warning);
  if (!loaded.time.empty()) json["time"] = loaded.time;
  if (!loaded.holdout.empty()) json["held_out"] = std::ranges::count(dataset.held_out, 1);
  json["findings"] = nlohmann::ordered_json::array();
  for (const core::Finding& one : dataset.findings)
    json["findings"].push_back(
        {{"code", one.code}, {"level", name(one.level)}, {"columns", one.columns}, {"text", one.text}});
  json["classes"] = classes_as_json(dataset);
  if (!loaded.origin.spec.weights.name.empty()) json["weights"] = loaded.origin.spec.weights.name;
  if (const core::Difficulty found = data::measure_difficulty(dataset); found.examined > 0) {
    json["difficulty"] = {
        {"safe", found.safe}, {"borderline", found.borderline}, {"rare", found.rare}, {"outlier", found.outlier}};
    json["difficulty_rows"] = found.examined;
    json["overlap"] = found.overlap;
  }
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

std::string column_lines(const core::Dataset& dataset) {
  constexpr std::size_t most = 60;
  const std::vector<data::Range> ranges = ranges_of(dataset);
  const auto shown = std::span(dataset.columns).first(std::min(most, ranges.size()));
  std::size_t width = 0;
  for (const core::Column& column : shown) width = std::max(width, std::min<std::size_t>(column.name.size(), 40));
  std::string text;
  for (std::size_t j = 0; j < shown.size(); ++j) {
    const std::string values = shown[j].categorical()
                                   ? "category  " + formats::listed(shown[j].levels)
                                   : fmt::format("number    {:g} to {:g}", ranges[j].lowest, ranges[j].highest);
    text += fmt::format("  {:<{}}  {}{}\n", shown[j].name, width, values,
                        ranges[j].missing > 0 ? fmt::format("; {} missing", ranges[j].missing) : "");
  }
  if (ranges.size() > most) text += fmt::format("  and {} more, which --json lists\n", ranges.size() - most);
  return text;
}

std::string describe_types(const core::Dataset& dataset, const core::Difficulty& found) {
  const std::size_t all = dataset.rows() - std::ranges::count(dataset.labels, data::common_class(dataset));
  return fmt::format("{:.0f}% safe, {:.0f}% borderline, {:.0f}% rare and {:.0f}% outliers, among {}the {}",
                     100 * found.safe, 100 * found.borderline, 100 * found.rare, 100 * found.outlier,
                     found.examined < all ? fmt::format("a sample of {} of ", found.examined) : "",
                     dataset.class_count() == 2 ? "positives" : "rows outside the largest class");
}

std::string as_text(const data::Loaded& loaded) {
  const core::Dataset& dataset = loaded.dataset;
  const formats::Header& header = loaded.origin.header;
  std::string text;
  const auto line = [&](std::string_view key, const std::string& value) {
    text += fmt::format("{:<10}{}\n", key, value);
  };
  const auto share = [&](const std::string& name, std::size_t count) {
    return fmt::format("{}: {} ({:.3g}%)", name, core::counted(count, "row"), 100.0 * count / dataset.rows());
  };
  line("Data", dataset.name);
  line("Format", fmt::format("{}{}{}", header.format, header.named ? "" : ", no header",
                             header.notation.decimal == ',' ? ", decimal comma" : ""));
  if (!loaded.credit.empty()) line("Credit", loaded.credit);
  line("Rows", std::to_string(dataset.rows()));
  line("Label", dataset.target);
  const std::vector<std::size_t> sizes = core::class_sizes(dataset.labels, dataset.class_count());
  const std::vector<double> weights = class_weights(dataset);
  const double whole_weight = std::accumulate(weights.begin(), weights.end(), 0.0);
  const auto of_class = [&](std::size_t label) {
    const std::string rows = share(dataset.classes[label], sizes[label]);
    return whole_weight == 0 ? rows
                             : fmt::format("{}, {:.3g}% of the weight", rows, 100 * weights[label] / whole_weight);
  };
  if (dataset.class_count() == 2) {
    line("Positive", of_class(1));
    line("Negative", of_class(0));
  } else {
    line("Classes", std::to_string(dataset.class_count()));
    for (const std::uint8_t label : core::largest_first(sizes)) text += "  " + of_class(label) + '\n';
  }
  if (!dataset.weights.empty())
    line("Weights", fmt::format("{}: {:g} to {:g}, {:g} in all", loaded.origin.spec.weights.name,
                                std::ranges::min(dataset.weights), std::ranges::max(dataset.weights), whole_weight));
  if (!dataset.groups.empty()) line("Groups", std::to_string(count_numbered(dataset.groups)));
  if (!dataset.folds.empty()) line("Folds", fmt::format("{}, given", count_numbered(dataset.folds)));
  if (!loaded.time.empty())
    line("Time", fmt::format("{}: {:.0f} different times", loaded.time, std::ranges::max(dataset.times) + 1));
  if (!loaded.holdout.empty()) line("Holdout", share(loaded.holdout, std::ranges::count(dataset.held_out, 1)));
  if (const core::Difficulty found = data::measure_difficulty(dataset); found.examined > 0) {
    line("Types", describe_types(dataset, found));
    line("", "(those with 4-5, 2-3, 1 and 0 of their own class among their 5 nearest rows)");
    line("Overlap", fmt::format("{:.2f}, where 0 means that one feature separates the classes", found.overlap));
  }
  line("Features", std::to_string(dataset.columns.size()));
  return core::printable(text + column_lines(dataset));
}

int inspect(const Arguments& arguments) {
  if (pipeline::is_model_file(arguments.operands[0])) {
    print(inspect_model(arguments.operands[0], arguments.has("json")));
    return done;
  }
  data::Loaded loaded = load_one(arguments.operands[0], data_options(arguments));
  note_few_positives(loaded.dataset);
  print(arguments.has("json") ? as_json(loaded) : as_text(loaded));
  tell_findings(loaded.dataset.name, loaded.dataset.findings);
  return done;
}

}  // namespace

Command inspect_command() {
  std::vector<Flag> flags = data_flags();
  flags.push_back({"json", "", "Print JSON"});
  return {"inspect", "DATA|MODEL", "Show how a file is read and what looks wrong in it, or describe a model", flags,
          inspect};
}

}  // namespace skewbench::cli
