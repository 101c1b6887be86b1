// Rows are told apart by what they hold in the numeric columns: data has numbers there, and a header has words.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "core/text.hpp"
#include "formats/delimited/sample.hpp"

namespace skewbench::formats {
namespace {

using Fields = std::vector<std::string>;

std::size_t count_filled(const Fields& fields) { return fields.size() - std::ranges::count(fields, ""); }

// Without the empty fields at the end.
std::size_t extent(const Fields& fields) {
  return fields.rend() - std::find_if(fields.rbegin(), fields.rend(), [](const auto& field) { return !field.empty(); });
}

class Survey {
 public:
  Survey(const Sample& sample, const Precedent& precedent)
      : precedent_(precedent), rows_(sample.rows), sample_(sample) {
    for (const SampleRow& row : rows_.subspan(rows_.size() / 2))
      if (row.fields.size() == sample_.width) used_ = std::max(used_, extent(row.fields));
  }

  // The best row of names above the data.
  std::optional<std::size_t> find_header() const {
    std::optional<std::size_t> best;
    if (!has_numbers() && !precedent_.named) return best;
    for (std::size_t i = 0; i < std::min<std::size_t>(rows_.size(), 100); ++i) {
      if (holds_names(i)) {
        if (!best || merit(i) > merit(*best)) best = i;
      } else if (holds_data(i)) {
        break;
      }
      if (best && !has_numbers()) break;
    }
    return best;
  }

  // Words such as "kg" or "mm" under the names of the numeric columns.
  bool holds_units(std::size_t i) const {
    const Fields& fields = rows_[i].fields;
    const auto [numbers, words] = sample_.count(fields);
    return numbers == 0 && words >= 2 && 2 * words >= sample_.numeric_columns() &&
           std::ranges::none_of(fields, is_decorated_number) && !has_known_value(i) && fields != rows_[i - 1].fields;
  }

  bool is_title(std::size_t i) const {
    const Fields& fields = rows_[i].fields;
    return used_ > 1 && (fields.size() != sample_.width || extent(fields) == 1) && sample_.is_prose(fields) &&
           !has_known_value(i);
  }

  bool is_commented_header(const Fields& fields) const {
    const auto [numbers, words] = sample_.count(fields);
    return extent(fields) >= used_ && fields.size() <= sample_.width && numbers == 0 && words > 0;
  }

 private:
  bool has_numbers() const { return sample_.numeric_columns() > 0; }

  // Whether a text column has this row's value further down, or had it before. A header met again, in joined files,
  // does not count.
  bool has_known_value(std::size_t i) const {
    const Fields& fields = rows_[i].fields;
    if (std::ranges::any_of(fields, [&](const auto& field) { return precedent_.words.contains(field); })) return true;
    for (const SampleRow& other : rows_.subspan(i + 1)) {
      if (other.fields.size() != sample_.width || other.fields == fields) continue;
      for (std::size_t j = 0; j < std::min(sample_.width, fields.size()); ++j)
        if (!sample_.is_numeric(j) && !fields[j].empty() && fields[j] == other.fields[j]) return true;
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
    const auto [numbers, words] = sample_.count(fields);
    if (words > 0 && numbers == 0) return true;
    if (has_known_value(i)) return !has_numbers() && std::ranges::any_of(fields, is_label_name);
    if (!has_numbers() || (words > 0 && words >= numbers) || std::ranges::any_of(fields, is_label_name)) return true;
    const bool under_names =
        i > 0 && sample_.count(rows_[i - 1].fields).first == 0 && count_filled(rows_[i - 1].fields) + 1 >= used_;
    return i + 1 < rows_.size() && counts_up(fields) && !counts_up(rows_[i + 1].fields) && !under_names;
  }

  bool holds_data(std::size_t i) const {
    const auto [numbers, words] = sample_.count(rows_[i].fields);
    return (numbers > words && count_filled(rows_[i].fields) > 1) || has_known_value(i);
  }

  // Titles seldom have the table's width, and a row of groups or units repeats itself.
  std::tuple<bool, bool, bool, std::size_t> merit(std::size_t i) const {
    const Fields& fields = rows_[i].fields;
    std::set<std::string_view> distinct(fields.begin(), fields.end());
    distinct.erase("");
    return {extent(fields) <= sample_.width && fields.size() + 1 >= used_, sample_.count(fields).first == 0,
            std::ranges::any_of(fields, is_label_name), distinct.size()};
  }

  const Precedent& precedent_;
  std::span<const SampleRow> rows_;
  const Sample& sample_;
  std::size_t used_ = 0;  // columns up to the last that holds anything
};

// R writes a name before each row, and no heading for it.
bool has_row_names(std::span<const SampleRow> rows, std::size_t width) {
  std::set<std::string_view> names;
  std::size_t full = 0;
  for (const SampleRow& row : rows) {
    const std::string& name = row.fields[0];
    if (!names.insert(name).second || (is_any_number(name) && !read_count(name))) return false;
    if (extent(row.fields) == width) ++full;
  }
  return 2 * full > rows.size() && rows.size() > 3;
}

// Gives `names` one entry for each column. Separators at the ends of lines add none.
void fit_width(Fields& names, const Sample& sample, std::span<const SampleRow> data, bool named,
               const Precedent& precedent) {
  if (named && names.size() + 1 == sample.width && has_row_names(data, sample.width)) names.insert(names.begin(), "");
  std::size_t width = std::max<std::size_t>(extent(names), 1);
  for (const SampleRow& row : data)
    if (row.fields.size() == sample.width) width = std::max(width, extent(row.fields));
  for (const std::size_t known : precedent.widths)
    if (!named && known <= sample.width) width = std::max(width, known);
  names.resize(named ? std::min(width, names.size()) : width);
}

}  // namespace

std::pair<std::size_t, std::size_t> Sample::count(const Fields& fields) const {
  std::pair<std::size_t, std::size_t> found;
  for (std::size_t j = 0; j < fields.size(); ++j)
    if (is_numeric(j) && !is_missing_number(fields[j])) ++(is_any_number(fields[j]) ? found.first : found.second);
  return found;
}

bool Sample::is_prose(const Fields& fields) const {
  // A row that is shifted, or has another separator, still has its numbers.
  std::string line = core::join(fields, " ");
  std::ranges::replace_if(
      line, [](char letter) { return std::string_view(",;|\t").find(letter) != std::string_view::npos; }, ' ');
  const auto anywhere = static_cast<std::size_t>(std::ranges::count_if(core::split(line, ' '), is_any_number));
  if (numeric_columns() > 0 && anywhere >= numeric_columns()) return false;
  const auto [numbers, words] = count(fields);
  if (words > 0) return words >= numbers;
  return extent(fields) == 1 && !is_any_number(fields[0]) && !is_missing_number(fields[0]);
}

Layout find_layout(const Sample& sample, std::string_view header, const Precedent& precedent) {
  const Survey survey(sample, precedent);
  const std::span<const SampleRow> rows = sample.rows;
  Layout layout;
  std::optional<std::size_t> names_row = header == "no"     ? std::nullopt
                                         : sample.names_row ? sample.names_row
                                                            : survey.find_header();

  std::size_t top = names_row.value_or(0);
  while (!names_row && header != "no" && top + 1 < rows.size() && survey.is_title(top)) ++top;
  if (top > 0)
    layout.findings.push_back({"layout", fmt::format("The table starts on line {}; the text above it is skipped ({}).",
                                                     rows[top].line, shown(strip(core::join(rows[0].fields, " "))))});
  layout.first_row = top;

  if (!names_row && header != "no" && survey.is_commented_header(rows[top].comment)) {
    layout.names = rows[top].comment;
  } else if (names_row || header == "yes") {
    layout.names = rows[layout.first_row++].fields;
    if (layout.names[0].starts_with('#')) layout.names[0] = strip(layout.names[0].substr(1));
    if (header.empty() && !sample.names_row && std::ranges::count_if(layout.names, is_any_number) > 1)
      layout.findings.push_back(
          {"layout",
           fmt::format("Line {} is taken as the column names. If it is data, give --header no.", rows[top].line)});
    if (layout.first_row + 1 < rows.size() && survey.holds_units(layout.first_row))
      layout.findings.push_back({"layout", fmt::format("Line {} holds no numbers, and is skipped as a row of units.",
                                                       rows[layout.first_row++].line)});
  }
  layout.named = !layout.names.empty();
  fit_width(layout.names, sample, rows.subspan(layout.first_row), layout.named, precedent);
  return layout;
}

}  // namespace skewbench::formats
