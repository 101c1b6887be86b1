// Rows are told apart by what they hold in the numeric columns: data has numbers there, and a header has words.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "core/text.hpp"
#include "formats/layout/excerpt.hpp"

namespace skewbench::formats {
namespace {

using Fields = std::vector<std::string>;

std::size_t count_filled(const Fields& fields) { return fields.size() - std::ranges::count(fields, ""); }

// What each of the first rows is: a title, names, units or data.
class RowKinds {
 public:
  RowKinds(const Excerpt& excerpt, const Precedent& precedent)
      : precedent_(precedent), rows_(excerpt.rows), excerpt_(excerpt) {
    for (const ExcerptRow& row : rows_.subspan(rows_.size() / 2))
      if (row.fields.size() == excerpt_.width) used_ = std::max(used_, extent(row.fields));
  }

  // The best row of names above the data.
  std::optional<std::size_t> find_header() const {
    std::optional<std::size_t> best;
    if (!has_numbers() && !precedent_.named) return best;
    for (std::size_t i = 0; i < std::min(rows_.size(), most_rows_above_names); ++i) {
      if (holds_names(i)) {
        if (!best || merit(i) > merit(*best)) best = i;
      } else if (holds_data(i)) {
        break;
      }
      if (best && !has_numbers()) break;
    }
    return best;
  }

  // Words such as "kg" or "mm" under the names of the numeric columns, or a dash where there is no unit.
  bool holds_units(std::size_t i) const {
    const Fields& fields = rows_[i].fields;
    const auto [numbers, words] = excerpt_.count(fields);
    const auto is_dash = [](const std::string& field) { return among(field, {"-", "--", "\u2013", "\u2014"}); };
    const std::size_t units = words + std::ranges::count_if(fields, is_dash);
    return numbers == 0 && units >= 2 && 2 * units >= excerpt_.numeric_columns() &&
           std::ranges::none_of(fields, is_decorated_number) && !has_known_value(i) && fields != rows_[i - 1].fields;
  }

  bool is_title(std::size_t i) const {
    const Fields& fields = rows_[i].fields;
    return used_ > 1 && (fields.size() != excerpt_.width || extent(fields) == 1) && excerpt_.is_prose(fields) &&
           !has_known_value(i);
  }

  bool is_commented_header(const Fields& fields) const {
    const auto [numbers, words] = excerpt_.count(fields);
    return extent(fields) >= used_ && fields.size() <= excerpt_.width && numbers == 0 && words > 0;
  }

 private:
  bool has_numbers() const { return excerpt_.numeric_columns() > 0; }

  // Whether a text column has this row's value further down, or had it before. A header met again, in joined files,
  // does not count.
  bool has_known_value(std::size_t i) const {
    const Fields& fields = rows_[i].fields;
    if (std::ranges::any_of(fields, [&](const auto& field) { return precedent_.words.contains(field); })) return true;
    for (const ExcerptRow& other : rows_.subspan(i + 1)) {
      if (other.fields.size() != excerpt_.width || other.fields == fields) continue;
      for (std::size_t j = 0; j < std::min(excerpt_.width, fields.size()); ++j)
        if (!excerpt_.is_numeric(j) && !fields[j].empty() && fields[j] == other.fields[j]) return true;
    }
    return false;
  }

  // Columns named 0, 1, 2 by a data frame, or 2019, 2020, 2021.
  static bool counts_up(const Fields& fields) {
    std::vector<std::size_t> names;
    for (const std::string& field : fields) {
      if (!is_any_number(field)) continue;
      const auto name = read_count(field);
      if (!name || (!names.empty() && *name != names.back() + 1)) return false;
      names.push_back(*name);
    }
    return names.size() >= 3;
  }

  bool holds_names(std::size_t i) const {
    const Fields& fields = rows_[i].fields;
    if (2 * count_filled(fields) <= used_ && std::ranges::none_of(fields, is_label_name)) return false;
    const auto [numbers, words] = excerpt_.count(fields);
    if (words > 0 && numbers == 0) return true;
    if (has_known_value(i)) return !has_numbers() && std::ranges::any_of(fields, is_label_name);
    if (!has_numbers() || (words > 0 && words >= numbers) || std::ranges::any_of(fields, is_label_name)) return true;
    const bool under_names =
        i > 0 && excerpt_.count(rows_[i - 1].fields).first == 0 && count_filled(rows_[i - 1].fields) + 1 >= used_;
    return i + 1 < rows_.size() && counts_up(fields) && !counts_up(rows_[i + 1].fields) && !under_names;
  }

  bool holds_data(std::size_t i) const {
    const auto [numbers, words] = excerpt_.count(rows_[i].fields);
    return (numbers > words && count_filled(rows_[i].fields) > 1) || has_known_value(i);
  }

  // Titles seldom have the table's width, and a row of groups or units repeats itself.
  std::tuple<bool, bool, bool, std::size_t> merit(std::size_t i) const {
    const Fields& fields = rows_[i].fields;
    std::set<std::string_view> distinct(fields.begin(), fields.end());
    distinct.erase("");
    return {extent(fields) <= excerpt_.width && fields.size() + 1 >= used_, excerpt_.count(fields).first == 0,
            std::ranges::any_of(fields, is_label_name), distinct.size()};
  }

  const Precedent& precedent_;
  std::span<const ExcerptRow> rows_;
  const Excerpt& excerpt_;
  std::size_t used_ = 0;  // columns up to the last that holds anything
};

// R writes a name before each row, and no heading for it.
bool has_row_names(std::span<const ExcerptRow> rows, std::size_t width) {
  std::set<std::string_view> names;
  std::size_t full = 0;
  for (const ExcerptRow& row : rows) {
    const std::string& name = row.fields[0];
    if (!names.insert(name).second || (is_any_number(name) && !read_count(name))) return false;
    if (extent(row.fields) == width) ++full;
  }
  return 2 * full > rows.size() && rows.size() > 3;
}

// Gives `names` one entry for each column. Separators at the ends of lines add none.
void fit_width(Fields& names, const Excerpt& excerpt, std::span<const ExcerptRow> data, bool named,
               const Precedent& precedent) {
  if (named && names.size() + 1 == excerpt.width && has_row_names(data, excerpt.width)) names.insert(names.begin(), "");
  std::size_t width = std::max<std::size_t>(extent(names), 1);
  for (const ExcerptRow& row : data)
    if (row.fields.size() == excerpt.width) width = std::max(width, extent(row.fields));
  for (const std::size_t known : precedent.widths)
    if (!named && known <= excerpt.width) width = std::max(width, known);
  names.resize(named ? std::min(width, names.size()) : width);
}

}  // namespace

Layout find_layout(const Excerpt& excerpt, std::string_view header, const Precedent& precedent) {
  const RowKinds kinds(excerpt, precedent);
  const std::span<const ExcerptRow> rows = excerpt.rows;
  Layout layout;
  std::optional<std::size_t> names_row;
  if (header != "no") names_row = excerpt.names_row ? excerpt.names_row : kinds.find_header();

  std::size_t top = names_row.value_or(0);
  while (!names_row && header != "no" && top + 1 < rows.size() && kinds.is_title(top)) ++top;
  if (top > 0)
    layout.findings.push_back({"layout", fmt::format("The table starts on line {}; the text above it is skipped ({}).",
                                                     rows[top].line, shown(strip(core::join(rows[0].fields, " "))))});
  layout.first_row = top;

  if (!names_row && header != "no" && kinds.is_commented_header(rows[top].comment)) {
    layout.names = rows[top].comment;
  } else if (names_row || header == "yes") {
    layout.names_end = rows[layout.first_row].last_line;
    layout.names = rows[layout.first_row++].fields;
    if (layout.names[0].starts_with('#')) layout.names[0] = strip(layout.names[0].substr(1));
    if (header.empty() && !excerpt.names_row && std::ranges::count_if(layout.names, is_any_number) > 1)
      layout.findings.push_back(
          {"layout",
           fmt::format("Line {} is taken as the column names. If it is data, give --header no.", rows[top].line)});
    if (layout.first_row + 1 < rows.size() && kinds.holds_units(layout.first_row))
      layout.findings.push_back({"layout", fmt::format("Line {} holds no numbers, and is skipped as a row of units.",
                                                       rows[layout.first_row++].line)});
  }
  layout.named = !layout.names.empty();
  fit_width(layout.names, excerpt, rows.subspan(layout.first_row), layout.named, precedent);
  return layout;
}

}  // namespace skewbench::formats
