#include "data/holdout.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/classes.hpp"
#include "formats/names.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

// A table with the columns of another.
class AlignedTable : public TableSource {
 public:
  AlignedTable(std::unique_ptr<TableSource> table, const Header& like, const std::vector<Role>& roles)
      : table_(std::move(table)) {
    name = table_->name;
    header = like;
    const Header& own = table_->header;
    header.notation = own.notation;
    const bool by_name = own.named && like.named && own.open_ended == like.open_ended;
    if (!by_name && own.columns.size() != like.columns.size())
      throw core::Refusal("{}: there are {} columns, and the data has {}. Give both files the same columns.", name,
                          own.columns.size(), like.columns.size());
    std::vector<std::string> names = own.names();
    places_ = match_names(by_name ? like.names() : names, names);

    std::vector<std::string> lacking;
    for (std::size_t j = 0; j < places_.size(); ++j) {
      header.columns[j].levels = places_[j] ? own.columns[*places_[j]].levels : std::vector<std::string>();
      if (places_[j])
        names[*places_[j]].clear();
      else if (!own.open_ended && roles[j] != Role::dropped && like.columns[j].type != ColumnType::index)
        lacking.push_back(like.columns[j].name);
    }
    if (!lacking.empty())
      throw core::Refusal("{}: the holdout lacks {}. Add what is missing, or leave it out of both files with --drop.",
                          name, listed(lacking));
    std::erase(names, "");
    if (!names.empty())
      findings.push_back({"holdout", fmt::format("Ignored {}, which the training rows lack.", listed(names))});
    if (!by_name && (own.named || like.named)) findings.push_back({"holdout", "The columns are matched by position."});
  }

  bool next(Row& row) override {
    if (!table_->next(row_)) {
      findings.insert(findings.end(), table_->findings.begin(), table_->findings.end());
      return false;
    }
    row.line = row_.line;
    row.fields.clear();
    for (const auto& place : places_) row.fields.push_back(place ? row_.fields[*place] : header.open_ended ? "0" : "");
    return true;
  }

  std::size_t count_rows(std::size_t most) const override { return table_->count_rows(most); }

 private:
  std::unique_ptr<TableSource> table_;
  Places places_;
  Row row_;
};

void mark_by_value(const Grid& grid, std::size_t column, Loaded& loaded) {
  const std::string& holdout = loaded.origin.options.holdout;
  const std::string value(strip(std::string_view(holdout).substr(holdout.find('=') + 1)));
  const std::string wanted = folded(value);
  const Classes classes = classes_of(grid, column, grid.rows());
  std::unordered_set<std::uint64_t> cells;
  for (const Class& one : classes)
    if (folded(one.name) == wanted) cells.insert(bits_of(one.cell));
  if (cells.empty() && is_missing(value)) cells = {bits_of(gap), bits_of(na_gap)};
  std::vector<std::uint8_t>& held_out = loaded.dataset.held_out;
  for (std::size_t row = 0; row < grid.rows(); ++row) held_out.push_back(cells.count(bits_of(grid.at(row, column))));
  if (std::ranges::count(held_out, 1) == 0)
    throw core::Refusal("{}: --holdout: no labelled row has {} in column {}. Choose from: {}.", grid.source,
                        shown(value), shown(grid.name(column)), describe(classes));
  loaded.holdout = fmt::format("{}={}", grid.name(column), core::printable(value));
}

}  // namespace

void append_holdout(Grid& grid, Loaded& loaded) {
  const std::filesystem::path file = loaded.origin.options.holdout;
  std::error_code absent;
  if (!std::filesystem::exists(file, absent))
    throw core::Refusal("{}: --holdout: there is no file {}. Give a file of test rows, or COLUMN=VALUE.", grid.source,
                        shown(file.string()));
  if (std::filesystem::equivalent(file, loaded.files[0], absent))
    throw core::Refusal("{}: --holdout: this is the data itself. Give another file, or COLUMN=VALUE.", grid.source);
  const auto aligned = [open = open_table(file, loaded.origin.options), like = grid.header, roles = grid.roles] {
    return std::make_unique<AlignedTable>(open(), like, roles);
  };
  const auto table = loaded.origin.tables.emplace_back(aligned)();
  grid.append(*table);
  loaded.files.push_back(file);
  loaded.holdout = core::printable(file.filename().string());
  for (const core::Finding& finding : table->findings)
    loaded.dataset.findings.push_back({finding.code, fmt::format("{}: {}", loaded.holdout, finding.text)});
}

void take_holdout(const Grid& grid, Loaded& loaded) {
  core::Dataset& dataset = loaded.dataset;
  if (grid.holdout)
    mark_by_value(grid, *grid.holdout, loaded);
  else
    for (const Grid::RowOrigin& origin : grid.origins) dataset.held_out.push_back(origin.file);
  std::array<std::size_t, 2> training{};
  for (std::size_t row = 0; row < dataset.rows(); ++row) training[dataset.labels[row]] += 1 - dataset.held_out[row];
  if (training[0] + training[1] == dataset.rows())
    throw core::Refusal("{}: there is no labelled row to test. Add the labels, or score it with skewbench predict.",
                        grid.files.back());
  if (training[0] == 0 || training[1] == 0)
    throw core::Refusal("{}: --holdout leaves no row of the class {} to train on. Hold out fewer rows.", grid.source,
                        shown(training[1] == 0 ? dataset.positive : dataset.negative));
}

void match_held_out_levels(Grid& grid, std::size_t column, Loaded& loaded) {
  if (loaded.dataset.held_out.empty() || grid.holdout) return;
  std::unordered_map<std::string, double> trained;
  std::unordered_map<std::uint64_t, double> respelt;
  std::size_t new_rows = 0;
  std::vector<std::string> new_levels;
  for (const auto& [cell, count, first_row] : grid.values(column, grid.rows())) {  // those of the first file first
    const std::string text = grid.text(column, cell);
    if (loaded.dataset.held_out[first_row] == 0) {
      trained.try_emplace(folded(text), cell);
    } else if (const auto alike = trained.find(folded(text)); alike != trained.end()) {
      respelt[bits_of(cell)] = alike->second;
    } else {
      new_rows += count;
      new_levels.push_back(text);
    }
  }
  for (std::size_t row = 0; row < grid.rows() && !respelt.empty(); ++row)
    if (const auto usual = respelt.find(bits_of(grid.at(row, column))); usual != respelt.end())
      grid.at(row, column) = usual->second;
  if (new_rows > 0)
    loaded.dataset.findings.push_back(
        {"holdout",
         fmt::format("{}: Column {} has a new category in {}: {}; it counts as none of the known ones.", loaded.holdout,
                     shown(grid.name(column)), core::counted(new_rows, "row"), listed(new_levels))});
}

void advise_holdout(const Grid& grid, Loaded& loaded) {
  const auto is_training = [](std::string_view word) { return among(word, {"train", "training"}); };
  const auto is_test = [](const Class& one) { return core::lower(one.name).starts_with("test"); };
  for (std::size_t j = 0; j < grid.width(); ++j) {
    const std::vector<std::string>& words = grid.parsers[j].words;
    if (j != grid.fold && (grid.roles[j] != Role::free || std::ranges::none_of(words, is_training))) continue;
    const Classes parts = classes_of(grid, j, 3);
    const auto test = std::ranges::find_if(parts, is_test);
    const bool named = test != parts.end() || std::ranges::any_of(words, is_training);
    if (parts.empty() || parts.size() > (named ? 3 : 2) || (j != grid.fold && test == parts.end())) continue;
    const auto other =
        std::find_if(parts.rbegin(), parts.rend() - 1, [&](auto& one) { return !is_training(one.name); });
    std::string text = fmt::format(
        "Column {} seems to set test rows apart, but each of its parts is trained on. To test on one and never train "
        "on it, give --holdout {}{}.",
        shown(grid.name(j)), core::shell_word(grid.name(j) + '=' + (test != parts.end() ? *test : *other).name),
        j == grid.fold ? " in place of --fold" : "");
    named ? loaded.warn("dependent", std::move(text)) : loaded.dataset.findings.push_back({"holdout", std::move(text)});
  }
}

}  // namespace skewbench::data
