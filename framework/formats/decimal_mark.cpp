#include "formats/decimal_mark.hpp"

#include "core/error.hpp"

namespace skewbench::formats {

void settle_decimal_mark(TableSource& table, TableSource& trial) {
  constexpr std::size_t most_rows = 2000;
  constexpr std::size_t most_cells = 120'000;
  std::size_t points = 0;
  std::size_t commas = 0;
  std::string doubt;
  std::string text_with_point;  // in a typed source, whose stored numbers say nothing of it
  bool text_shows_point = false;
  Row row;
  for (std::size_t rows = 0; rows < most_rows && rows * row.fields.size() < most_cells && trial.next(row); ++rows) {
    for (std::size_t j = 0; j < row.fields.size(); ++j) {
      const auto [text, stored] = row[j];
      const bool has_comma = text.find(',') != npos;
      if (!has_comma && text.find('.') == npos) continue;
      const bool point = read_number(text, {'.', true}).has_value();
      const bool comma = read_number(text, {',', true}).has_value();
      if (point != comma) ++(point ? points : commas);
      // 1.234 is in doubt only between semicolons, which go with a decimal comma.
      if (point && comma && (has_comma || table.header.separator == ';') && doubt.empty())
        doubt = fmt::format("{}:{}: {}", table.name, row.line, shown(text));
      if (!table.header.typed || !std::isnan(stored) || !point || has_comma) continue;
      text_shows_point = text_shows_point || !comma;
      if (text_with_point.empty()) text_with_point = fmt::format("{} in row {}", shown(text), row.line);
    }
  }
  if (points + commas == 0 && !doubt.empty())
    throw core::Refusal(
        "{} may have a decimal mark or a thousands separator, and no other number settles it. Name the file's "
        "decimal mark with --decimal point or --decimal comma.",
        doubt);
  table.header.notation.decimal = commas > points ? ',' : '.';
  if (table.header.notation.decimal == table.header.separator)
    table.findings.push_back(
        {"layout", "Commas in quoted numbers are read as decimal marks. If they are not, give --decimal point."});
  if (commas <= points && !text_shows_point && !text_with_point.empty())
    table.findings.push_back({"cells", fmt::format("Numbers stored as text, such as {}, are read with a decimal point. "
                                                   "If it separates thousands, give --decimal comma.",
                                                   text_with_point)});
}

}  // namespace skewbench::formats
