#include "data/grid.hpp"

#include <algorithm>
#include <new>

#include "core/error.hpp"
#include "core/pages.hpp"
#include "core/text.hpp"
#include "formats/limits.hpp"

namespace skewbench::data {

using namespace formats;

Grid::Grid(const TableSource& table, const Options& options)
    : header(table.header),
      source(table.name),
      roles(header.columns.size()),
      missing(options.missing, table),
      parsers(roles.size()) {
  target = assign(options.target, Role::target, "target");
  weights = assign(options.weights, Role::weights, "weights");
  group = assign(options.group, Role::splits, "group");
  fold = assign(options.fold, Role::splits, "fold");
  if (options.time != row_order || header.find(row_order)) time = assign(options.time, Role::splits, "time");
  if (!is_holdout_file(options.holdout))
    holdout = assign(strip(options.holdout.substr(0, options.holdout.find('='))), Role::splits, "holdout");
  for (const std::string& column : options.drop) assign(column, Role::dropped, "drop");
  for (const std::string& column : options.one_hot) assign(column, Role::one_hot, "one-hot");
  for (const std::string& column : options.categorical) assign(column, Role::categorical, "categorical");
  for (const std::string& column : options.numeric) assign(column, Role::numeric, "numeric");

  for (std::size_t j = 0; j < width(); ++j) {
    const ColumnType type = header.columns[j].type;
    const bool declared = type == ColumnType::category || type == ColumnType::text;
    parsers[j].unlimited = j == group || j == holdout;
    parsers[j].verbatim = parsers[j].unlimited || roles[j] == Role::categorical || roles[j] == Role::one_hot ||
                          (declared && roles[j] != Role::numeric && j != weights);
    parsers[j].add_missing(missing.everywhere, header.notation);
    parsers[j].add_missing(missing.own(j), header.notation);
  }
}

std::optional<std::size_t> Grid::assign(std::string_view reference, Role role, std::string_view flag) {
  if (reference.empty()) return std::nullopt;
  const std::size_t column = header.column(reference, source, flag);
  Role& held = roles[column];
  const bool is_no_feature = held == Role::splits || held == Role::weights;
  if ((role == Role::dropped && is_no_feature) || (role == Role::categorical && held == Role::one_hot))
    return column;  // which it is already
  if (held != Role::free && held != role)
    throw core::Refusal("{}: --{}: column {} is already named by another option. Give it one use.", source, flag,
                        shown(name(column)));
  held = role;
  return column;
}

void Grid::refuse_size() const {
  if (limits::cells / width() >= limits::rows)
    throw core::Refusal("{}: the table passes the limit of {} rows. Give fewer.", source, limits::rows);
  throw core::Refusal("{}: more than {} rows of {} columns pass the limit of {} values. Give fewer rows or columns.",
                      source, limits::cells / width(), width(), limits::cells);
}

// Counting first gives a refusal before any memory is taken, and otherwise a single allocation.
void Grid::start_file(const TableSource& table) {
  files.push_back(table.name);
  const std::size_t most = std::min(limits::rows, limits::cells / width());
  const std::size_t count = rows() + table.count_rows(most);
  if (count > most) refuse_size();
  const auto gigabytes = static_cast<double>(count * width() * sizeof(double)) / 1e9;
  const std::string need = fmt::format("{} rows of {} columns need {:.3g} GB{}", count, width(), gigabytes,
                                       header.open_ended ? ", since a table holds its zeros too" : "");
  try {
    core::reserve_pages(cells, count * width());
    origins.reserve(count);
  } catch (const std::bad_alloc&) {
    throw core::Refusal("{}: {}. That is more memory than there is. Give fewer rows or columns.", source, need);
  }
  if (tell && gigabytes >= 1) tell(fmt::format("{}: notice: In memory, {}.", source, need));
}

std::span<double> Grid::add_row(std::size_t line) {
  if (cells.size() > limits::cells) refuse_size();
  ++rows_read;
  origins.push_back({static_cast<std::uint32_t>(line), static_cast<std::uint16_t>(files.size() - 1)});
  cells.resize(cells.size() + width(), gap);
  return std::span(cells).last(width());
}

void Grid::append(TableSource& table) {
  start_file(table);
  for (std::size_t j = 0; j < width(); ++j) {
    parsers[j].declared = table.header.columns[j].levels;  // each file may declare only the values that it has
    parsers[j].style.notation = table.header.notation;
  }
  for (Row row; table.next(row);) {
    const std::span<double> added = add_row(row.line);
    std::size_t j = 0;
    try {
      for (; j < added.size(); ++j)
        if (roles[j] != Role::dropped) added[j] = parsers[j].parse(row[j]);
    } catch (const core::Refusal& refusal) {
      throw core::Refusal("{}: {}", place(rows() - 1, j), refusal.what());
    }
  }
}

void Grid::filter(const std::vector<bool>& keep) {
  std::size_t kept = 0;
  for (std::size_t row = 0; row < keep.size(); ++row) {
    if (!keep[row]) continue;
    if (kept != row) std::copy_n(&at(row, 0), width(), &at(kept, 0));
    origins[kept++] = origins[row];
  }
  origins.resize(kept);
  cells.resize(kept * width());
}

void keep_rows(Grid& grid, Loaded& loaded, const std::vector<bool>& keep) {
  core::Rows& numbers = loaded.dataset.row_numbers;
  std::size_t kept = 0;
  for (std::size_t row = 0; row < keep.size(); ++row)
    if (keep[row]) numbers[kept++] = numbers[row];
  numbers.resize(kept);
  grid.filter(keep);
  loaded.origin.rows = kept;
}

std::vector<Value> Grid::values(std::size_t column, std::size_t most, core::Rows* indices) const {
  std::vector<Value> found;
  std::unordered_map<std::uint64_t, std::uint32_t> positions;
  for (std::size_t row = 0; row < rows() && found.size() <= most; ++row) {
    const double cell = at(row, column);
    if (is_gap(cell)) continue;
    const auto [position, is_new] = positions.try_emplace(bits_of(cell), found.size());
    if (is_new) found.push_back({cell, 0, row});
    ++found[position->second].count;
    if (indices != nullptr) indices->push_back(position->second);
  }
  return found;
}

std::vector<Profile> Grid::profile() const {
  std::vector<Profile> profiles(width());
  for (std::size_t j = 0; j < width(); ++j) profiles[j].word_counts.resize(parsers[j].words.size());
  const double* cell = cells.data();
  for (std::size_t row = 0; row < rows(); ++row) {
    for (Profile& profile : profiles) {
      const double value = *cell++;
      if (is_number(value)) {
        ++profile.numbers;
        profile.lowest = std::min(profile.lowest, value);
        profile.highest = std::max(profile.highest, value);
        profile.fractions += value != std::trunc(value) ? 1 : 0;
      } else if (is_word(value)) {
        ++profile.words;
        if (code_of(value) < profile.word_counts.size()) ++profile.word_counts[code_of(value)];
      }
    }
  }
  return profiles;
}

std::size_t Grid::count_words(std::size_t column, const Profile& profile, bool (*test)(std::string_view)) const {
  std::size_t passed = 0;
  std::size_t kept = 0;
  for (std::size_t code = 0; code < profile.word_counts.size(); ++code) {
    kept += profile.word_counts[code];
    if (test(parsers[column].words[code])) passed += profile.word_counts[code];
  }
  return kept == 0 ? 0 : passed * profile.words / kept;
}

std::size_t Grid::count_distinct(std::size_t column) const {
  std::vector<std::uint64_t> all;
  for (std::size_t row = 0; row < rows(); ++row)
    if (!is_gap(at(row, column))) all.push_back(bits_of(at(row, column)));
  if (!std::ranges::is_sorted(all)) std::ranges::sort(all);
  return std::unique(all.begin(), all.end()) - all.begin();
}

std::string Grid::place(std::size_t row, std::size_t column) const {
  return fmt::format("{}:{}: column {}", files[origins[row].file], origins[row].line, shown(name(column)));
}

Names Grid::names(const std::vector<std::size_t>& columns) const {
  Names all(columns.size());
  std::ranges::transform(columns, all.begin(), [&](std::size_t j) { return name(j); });
  return all;
}

std::string Grid::argument(std::size_t column) const {
  const std::string number = std::to_string(column + 1);
  const std::string& text = name(column);
  const bool awkward = text == "column " + number || text.size() > 40 || text.find('\n') != std::string::npos;
  return awkward ? number : core::shell_word(text);
}

}  // namespace skewbench::data
