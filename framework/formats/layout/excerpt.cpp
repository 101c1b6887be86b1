#include "formats/layout/excerpt.hpp"

#include <map>

#include "core/error.hpp"
#include "core/text.hpp"

namespace skewbench::formats {
namespace {

bool has_names(const std::vector<std::string>& fields, std::unordered_set<std::string> names) {
  for (const std::string& field : fields) names.erase(name_key(field));
  return names.empty();
}

}  // namespace

Excerpt::Excerpt(RawRows& source, const Precedent& precedent, std::size_t most_rows) {
  constexpr std::size_t fewest_rows = 8;
  constexpr std::size_t most_bytes = 4 << 20;
  std::map<std::size_t, std::size_t> widths;
  std::size_t bytes = 0;
  const auto wants_more = [&] { return rows.size() < fewest_rows || (rows.size() < most_rows && bytes < most_bytes); };
  try {
    for (Row row; wants_more() && source.next(row);) {
      for (const std::string_view field : row.fields) bytes += field.size() + sizeof(std::string);
      rows.push_back({row.copy(), source.last_line(), source.split_comment()});
      const bool wide_enough = !precedent.names.empty() && row.fields.size() >= precedent.names.size();
      const bool may_name = wide_enough && !names_row && rows.size() <= most_rows_above_names;
      if (may_name && has_names(rows.back().fields, precedent.names)) {
        names_row = rows.size() - 1;
        widths.clear();
      }
      if (names_row && !wide_enough) continue;
      if (++widths[row.fields.size()] >= widths[width]) width = row.fields.size();
    }
  } catch (const core::Refusal&) {
    // The separator may be the wrong one. If not, the reader meets the same fault in its turn.
    if (rows.empty()) throw;
  }
}

void Excerpt::find_numeric_columns() {
  // The later half is clear of titles and names.
  const std::size_t first = std::max(rows.size() / 2, names_row ? *names_row + 1 : 0);
  std::vector<int> balance(width);
  for (const ExcerptRow& row : std::span(rows).subspan(first))
    for (std::size_t j = 0; row.fields.size() == width && j < width; ++j)
      if (!is_missing_number(row.fields[j])) balance[j] += is_any_number(row.fields[j]) ? 1 : -1;
  for (const int votes : balance) numeric.push_back(votes > 0);
}

std::pair<std::size_t, std::size_t> Excerpt::count(const std::vector<std::string>& fields) const {
  std::size_t numbers = 0;
  std::size_t words = 0;
  for (std::size_t j = 0; j < fields.size(); ++j)
    if (is_numeric(j) && !is_missing_number(fields[j])) ++(is_any_number(fields[j]) ? numbers : words);
  return {numbers, words};
}

bool Excerpt::is_prose(const std::vector<std::string>& fields) const {
  // A row that is shifted, or has another separator, still has its numbers.
  std::string line = core::join(fields, " ");
  for (const char separator : {',', ';', '|', '\t'}) std::ranges::replace(line, separator, ' ');
  const auto anywhere = static_cast<std::size_t>(std::ranges::count_if(core::split(line, ' '), is_any_number));
  if (numeric_columns() > 0 && anywhere >= numeric_columns()) return false;
  const auto [numbers, words] = count(fields);
  if (words > 0) return words >= numbers;
  return extent(fields) == 1 && !is_any_number(fields[0]) && !is_missing_number(fields[0]);
}

std::size_t extent(const std::vector<std::string>& fields) {
  return fields.rend() - std::find_if(fields.rbegin(), fields.rend(), [](const auto& field) { return !field.empty(); });
}

}  // namespace skewbench::formats
