#include "render/document.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <set>

#include "render/characters.hpp"

namespace skewbench::render {

void append(Document& document, Document more) { std::ranges::move(more, std::back_inserter(document)); }

void make_names_unique(Document& document) {
  std::set<std::pair<std::size_t, std::string>> taken;
  for (Block& block : document) {
    Table* table = std::get_if<Table>(&block);
    Figure* figure = std::get_if<Figure>(&block);
    if (table == nullptr && figure == nullptr) continue;
    std::string& name = table != nullptr ? table->id : figure->name;
    const std::string stem = name + '-';
    for (int number = 2; !taken.emplace(block.index(), name).second; ++number) name = stem + std::to_string(number);
  }
}

void drop_blank_columns(Table& table) {
  for (std::size_t column = table.columns.size(); column-- > table.stub;) {
    if (std::ranges::any_of(table.rows, [&](const auto& row) { return row[column].text != "–"; })) continue;
    table.columns.erase(table.columns.begin() + column);
    for (std::vector<TableCell>& row : table.rows) row.erase(row.begin() + column);
  }
}

Table transposed(const Table& table, std::string corner) {
  Table result{.id = table.id, .title = table.title, .columns = {{std::move(corner), false}}, .notes = table.notes};
  for (const std::vector<TableCell>& row : table.rows) result.columns.push_back({row.front().text});
  for (std::size_t column = 1; column < table.columns.size(); ++column) {
    std::vector<TableCell>& turned = result.rows.emplace_back(1, table.columns[column].heading);
    for (const std::vector<TableCell>& row : table.rows) turned.push_back(row[column]);
  }
  return result;
}

std::vector<std::size_t> column_widths(const TextGrid& lines, std::size_t gap) {
  std::vector<std::size_t> widths(lines.front().size(), 3 + gap);
  for (const auto& line : lines)
    for (std::size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], display_width(line[i]) + gap);
  return widths;
}

TableParts cut_to_width(const Table& table, const std::vector<std::size_t>& widths, std::size_t width) {
  const std::size_t stub = table.stub;
  std::vector<std::size_t> start(stub);
  std::iota(start.begin(), start.end(), 0);
  const std::size_t stub_width = std::accumulate(widths.begin(), widths.begin() + stub, std::size_t{0});
  TableParts all{start};
  std::size_t used = stub_width;
  for (std::size_t column = stub; column < widths.size(); ++column) {
    if (used + widths[column] > width && all.back().size() > stub) {
      all.push_back(start);
      used = stub_width;
    }
    all.back().push_back(column);
    used += widths[column];
  }
  return all;
}

}  // namespace skewbench::render
