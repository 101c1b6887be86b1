#include "report/document/document.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "core/text.hpp"

namespace skewbench::report {
namespace {

std::vector<std::vector<std::size_t>> fill_panels(std::size_t stub, const std::vector<std::size_t>& widths,
                                                  std::size_t width) {
  std::vector<std::size_t> start(stub);
  std::iota(start.begin(), start.end(), 0);
  const std::size_t stub_width = std::accumulate(widths.begin(), widths.begin() + stub, std::size_t{0});
  std::vector<std::vector<std::size_t>> all{start};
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

}  // namespace

void append(Document& document, Document more) { std::ranges::move(more, std::back_inserter(document)); }

void drop_blank_columns(Table& table) {
  for (std::size_t column = table.columns.size(); column-- > table.stub;) {
    if (std::ranges::any_of(table.rows, [&](const auto& row) { return row[column].text != "–"; })) continue;
    table.columns.erase(table.columns.begin() + column);
    for (std::vector<Entry>& row : table.rows) row.erase(row.begin() + column);
  }
}

Table transposed(const Table& table, std::string corner) {
  Table result{.id = table.id, .title = table.title, .columns = {{std::move(corner), false}}, .notes = table.notes};
  for (const std::vector<Entry>& row : table.rows) result.columns.push_back({row.front().text});
  for (std::size_t column = 1; column < table.columns.size(); ++column) {
    std::vector<Entry>& turned = result.rows.emplace_back(1, table.columns[column].heading);
    for (const std::vector<Entry>& row : table.rows) turned.push_back(row[column]);
  }
  return result;
}

std::vector<std::vector<std::size_t>> panels(const Table& table, const std::vector<std::size_t>& widths,
                                             std::size_t width) {
  auto best = fill_panels(table.stub, widths, width);
  // The narrowest limit that needs no more parts leaves no last part with a single column.
  for (; best.size() > 1 && width > 0; --width) {
    auto narrower = fill_panels(table.stub, widths, width - 1);
    if (narrower.size() > best.size()) break;
    best = std::move(narrower);
  }
  return best;
}

std::string to_csv(const Table& table) {
  std::vector<std::string> fields;
  fields.reserve(table.columns.size());
  for (const Column& column : table.columns) fields.push_back(core::csv_field(column.heading));
  std::string text = core::join(fields, ",") + '\n';
  for (const std::vector<Entry>& row : table.rows) {
    std::ranges::transform(row, fields.begin(), [](const Entry& entry) { return core::csv_field(entry.text); });
    text += core::join(fields, ",") + '\n';
  }
  return text;
}

}  // namespace skewbench::report
