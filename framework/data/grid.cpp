#include "data/grid.hpp"

#include <algorithm>
#include <new>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/limits.hpp"
#include "data/spelling.hpp"

namespace skewbench::data {

std::uint64_t hash_cells(std::span<const double> cells) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(cells.data()), cells.size_bytes()});
}

Grid::Grid(Header file_header, const std::string& file, const Options& options)
    : header(std::move(file_header)), source(file), columns(header.columns.size()) {
  if (!options.target.empty()) assign(options.target, Role::target, "target");
  if (!options.group.empty()) assign(options.group, Role::group, "group");
  if (!options.fold.empty()) assign(options.fold, Role::fold, "fold");
  for (const std::string& column : options.drop) assign(column, Role::dropped, "drop");
  for (const std::string& column : options.categorical) assign(column, Role::categorical, "categorical");
  for (const std::string& column : options.numeric) assign(column, Role::numeric, "numeric");

  for (std::size_t j = 0; j < width(); ++j) {
    const Role role = columns[j].role;
    const Attribute& attribute = header.columns[j];
    const bool declared = !attribute.levels.empty() || attribute.kind == Kind::text;
    columns[j].verbatim = role == Role::group || role == Role::categorical || (declared && role != Role::numeric);
  }
  for (const std::string& text : options.missing) {
    missing_words_.push_back(core::lower(text));
    if (const auto number = read_number(text, header.notation)) missing_numbers_.push_back(*number);
  }
}

void Grid::assign(const std::string& reference, Role role, std::string_view flag) {
  const std::size_t column = header.column(reference, source, flag);
  Role& held = columns[column].role;
  if (role == Role::dropped && (held == Role::group || held == Role::fold)) return;  // no feature in any case
  if (held != Role::free && held != role)
    throw core::Refusal("{}: --{}: column {} is already named by another option. Give it one use.", source, flag,
                        shown(name(column)));
  held = role;
}

// Counting lines first gives a refusal before any memory is taken, and otherwise a single allocation.
void Grid::reserve(const TextFile& file) {
  std::size_t count = rows();
  std::string_view line;
  for (Lines lines(file); lines.next(line);) {
    if (line.empty() || line[0] == '@' || ++count <= std::min(limits::rows, limits::cells / width()) + 100) continue;
    if (count > limits::rows)
      throw core::Refusal("{}: more than the limit of {} rows. Give a sample of them.", source, limits::rows);
    throw core::Refusal("{}: {} columns and over {} rows pass the limit of {} cells. Give fewer rows or columns.",
                        source, width(), count - 1, limits::cells);
  }
  try {
    cells.reserve(count * width());
    origins.reserve(count);
  } catch (const std::bad_alloc&) {
    throw core::Refusal("{}: {} rows of {} columns need {} MiB, more memory than there is. Give fewer rows or columns.",
                        source, count, width(), count * width() * sizeof(double) >> 20);
  }
}

void Grid::append(const TextFile& file, RecordReader& reader) {
  reserve(file);
  files.push_back(file.name());
  for (Row row; reader.next(row);) {
    if (cells.size() > limits::cells)
      throw core::Refusal("{}: more than the limit of {} cells. Give fewer rows or columns.", source, limits::cells);
    origins.push_back({static_cast<std::uint32_t>(files.size() - 1), static_cast<std::uint32_t>(row.line)});
    for (std::size_t j = 0; j < row.fields.size(); ++j) cells.push_back(read_cell(j, row.fields[j]));
  }
}

double Grid::read_cell(std::size_t column, std::string_view text) {
  GridColumn& into = columns[column];
  if (text.empty()) into.has_empty = true;
  if (text.empty() || into.role == Role::dropped) return gap;
  const std::optional<double> number = into.verbatim ? std::nullopt : read_number(text, header.notation);
  if (!number) return read_word(column, text);
  for (const double missing : missing_numbers_)
    if (*number == missing) return gap;
  if (into.first_numbers.empty() || (into.first_numbers.size() == 1 && into.first_numbers[0].first != *number))
    into.first_numbers.emplace_back(*number, text);
  return *number;
}

double Grid::read_word(std::size_t column, std::string_view text) {
  GridColumn& into = columns[column];
  if (const auto found = into.known.find(text); found != into.known.end()) return found->second;

  const std::vector<std::string>& levels = header.columns[column].levels;
  const bool full = into.words.size() > limits::levels && into.role != Role::group;
  const bool declared = !full && std::ranges::find(levels, text) != levels.end();
  double cell = gap;
  if ((text != "?" && declared) || !is_missing(text)) {
    if (!missing_words_.empty() && std::ranges::find(missing_words_, core::lower(text)) != missing_words_.end()) {
      cell = gap;
    } else if (full) {
      return word_cell(std::uint64_t{1} << 49 | GridColumn::Hash()(text) >> 15);
    } else if (!declared && !levels.empty() && into.role != Role::group) {
      cell = read_cell(column, declared_level(column, text));
    } else if (const std::string usual = composed(text); !declared && usual != text) {
      cell = read_word(column, usual);
    } else {
      cell = word_cell(into.words.size());
      into.words.emplace_back(text);
    }
  }
  into.known.emplace(text, cell);
  return cell;
}

// Hand-made files declare {Yes, No} or {0, 1}, and then write "yes" or "1.0".
std::string_view Grid::declared_level(std::size_t column, std::string_view text) {
  const std::vector<std::string>& levels = header.columns[column].levels;
  const std::string wanted = folded(text);
  const auto alike = [&](const std::string& level) { return folded(level) == wanted; };
  if (std::ranges::count_if(levels, alike) == 1) return *std::ranges::find_if(levels, alike);
  throw core::Refusal("{}: {} is not among the declared values {}. Correct it, or add it to the declaration.",
                      place(rows() - 1, column), shown(text), listed(levels));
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

std::optional<std::size_t> Grid::column_with(Role role) const {
  const auto found = std::ranges::find(columns, role, &GridColumn::role);
  return found == columns.end() ? std::nullopt : std::optional<std::size_t>(found - columns.begin());
}

std::string Grid::spelling(std::size_t column, double cell) const {
  const GridColumn& from = columns[column];
  if (is_word(cell)) return code_of(cell) < from.words.size() ? from.words[code_of(cell)] : "...";
  for (const auto& [number, text] : from.first_numbers)
    if (number == cell) return text;
  return is_gap(cell) ? "" : core::format_number(cell);
}

std::string Grid::place(std::size_t row, std::size_t column) const {
  return fmt::format("{}:{}: column {}", files[origins[row].file], origins[row].line, shown(name(column)));
}

std::string Grid::argument(std::size_t column) const {
  const std::string number = std::to_string(column + 1);
  const std::string& text = name(column);
  const bool awkward = text == "column " + number || text.size() > 40 || text.find('\n') != std::string::npos;
  return awkward ? number : core::shell_word(text);
}

}  // namespace skewbench::data
