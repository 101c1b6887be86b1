#include "jobs/trimmed_table.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "store/database.hpp"

namespace skewbench::jobs {
namespace {

std::string trimmed_cell(const core::Column& column, double value) {
  if (std::isnan(value)) return "";
  return column.categorical() ? core::csv_field(column.levels[static_cast<std::size_t>(value)])
                              : core::format_number(value);
}

void check_trimmed(const TrimmedTable& table, const core::Dataset& dataset) {
  const store::ScratchFile file;
  core::write_file(file.path(), table.csv);
  data::Options options;
  for (const auto& [key, value] : table.options) data::set_option(options, key, value);
  if (core::content_hash(data::read_table(file.path(), options).dataset) != core::content_hash(dataset))
    throw core::Refusal(
        "without its unused columns this table would be read differently. Save it as CSV without them, and run the "
        "study on that.");
}

// ARFF, KEEL and LIBSVM files can have comments anywhere. A mark that starts none only costs a trimmed copy.
bool may_have_comments(const std::filesystem::path& file) {
  return core::read_file(file).find_first_of("%#") != std::string::npos;
}

// Rows that were left out, and any other text too, such as a title or a comment.
bool has_unused_lines(const data::Loaded& loaded) {
  const data::Origin& origin = loaded.origin;
  if (origin.header.separator == 0 && std::ranges::any_of(loaded.files, may_have_comments)) return true;
  if (origin.header.separator != 0 && loaded.files.size() == 1) {
    const std::string bytes = core::read_file(loaded.files.front());
    const std::size_t lines = std::ranges::count(bytes, '\n') + (bytes.ends_with('\n') ? 0 : 1);
    if (lines != origin.rows + (origin.header.named ? 1 : 0)) return true;
  }
  std::size_t rows = 0;
  for (const formats::TableOpener& open : origin.tables) {
    const auto table = open();
    for (formats::Row row; table->next(row);) ++rows;
  }
  return rows != origin.rows;
}

}  // namespace

bool holds_more_than_used(const data::Loaded& loaded) {
  const data::Origin& origin = loaded.origin;
  return origin.header.columns.size() != loaded.dataset.columns.size() + 1 || origin.header.typed ||
         !origin.options.sheet.empty() || !origin.options.holdout.empty() || !origin.options.drop.empty() ||
         has_unused_lines(loaded);
}

TrimmedTable trim_table(const data::Loaded& loaded) {
  const core::Dataset& dataset = loaded.dataset;
  // The original has been through every check, and the groups that those made are now a column.
  TrimmedTable table{"", {{"header", "yes"}, {"separator", "comma"}, {"decimal", "point"}, {"allow", "all"}}};
  for (const auto& [key, value] : data::given_options(loaded.origin.options))
    if (key == "gaps") table.options.push_back({key, value});

  std::vector<std::string> header;
  for (const core::Column& column : dataset.columns) {
    header.push_back(core::csv_field(column.name));
    const char* kind = column.one_hot ? "one-hot" : "categorical";
    table.options.push_back({column.categorical() ? kind : "numeric", column.name});
  }
  std::vector<std::vector<double>> roles;
  const auto add_role = [&](const std::string& key, const std::string& name, const auto& numbers) {
    if (numbers.empty()) return;
    header.push_back(core::csv_field(name));
    roles.emplace_back(numbers.begin(), numbers.end());
    table.options.push_back({key, key == "holdout" ? name + "=1" : name});
  };
  add_role("group", "(group)", dataset.groups);
  add_role("time", "(time)", dataset.times);
  add_role("fold", "(fold)", dataset.folds);
  add_role("holdout", "(held out)", dataset.held_out);
  add_role("weights", "(weight)", dataset.weights);
  header.push_back(core::csv_field(dataset.target));
  table.options.push_back({"target", dataset.target});
  const bool has_two = dataset.class_count() == 2;
  table.options.push_back(has_two ? core::Named{"positive", "1"} : core::Named{"multiclass", "yes"});
  const std::vector<std::string> classes = has_two ? std::vector<std::string>{"0", "1"} : dataset.classes;

  table.csv = core::join(header, ",") + '\n';
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    for (std::size_t j = 0; j < dataset.columns.size(); ++j)
      table.csv += trimmed_cell(dataset.columns[j], dataset.row(row)[j]) + ',';
    for (const std::vector<double>& role : roles) table.csv += core::format_number(role[row]) + ',';
    table.csv += core::csv_quoted(classes[dataset.labels[row]]) + '\n';
  }
  check_trimmed(table, dataset);
  return table;
}

}  // namespace skewbench::jobs
