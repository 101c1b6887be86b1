#include "data/options.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/field.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

constexpr std::array keys = std::to_array<OptionKey>({
    {"target", "COLUMN", "The label's column, by name or by number from 1", &Options::target},
    {"positive", "VALUE", "The class to find, or a comparison such as '>0' (default: the rare class); repeatable",
     nullptr, &Options::positive},
    {"negative", "VALUE", "A negative class; repeatable. With --positive, rows of any other class are left out",
     nullptr, &Options::negative},
    {"multiclass", "", "Keep every class of a label that has more than two", &Options::multiclass},
    {"weights", "COLUMN", "The column that says how much each row counts, in fitting and in every metric",
     &Options::weights},
    {"group", "COLUMN", "Keep rows with the same value here, such as a patient, in one fold", &Options::group},
    {"fold", "COLUMN", "Take the folds from this column", &Options::fold},
    {"time", "COLUMN", "Train on earlier rows and test on later ones, by this column; row-order uses the file's order",
     &Options::time},
    {"dates", "dmy|mdy|ymd", "The order of day, month and year in the --time column", &Options::dates},
    {"holdout", "COLUMN=VALUE",
     "Test on the rows with this value, and never train on them; or give a file of test rows", &Options::holdout},
    {"drop", "COLUMN", "Leave a column out; repeatable", nullptr, &Options::drop},
    {"categorical", "COLUMN", "Use a column as a category; repeatable", nullptr, &Options::categorical},
    {"one-hot", "COLUMN", "Give each value a 0/1 column, even if there are over 100 values; repeatable", nullptr,
     &Options::one_hot},
    {"numeric", "COLUMN", "Use a column as a number, even if it looks like an id; repeatable", nullptr,
     &Options::numeric},
    {"missing", "[COLUMN=]VALUE", "Another spelling of a missing value; repeatable", nullptr, &Options::missing},
    {"gaps", "keep|fill", "keep (the default) lets a method see which numbers were missing; fill hides that",
     &Options::gaps},
    {"allow", "CODE", "Go on despite a doubt: leak, dependent, resampled, label, shift or all; repeatable", nullptr,
     &Options::allow},
    {"separator", "CHARACTER", "What separates the fields: comma, semicolon, tab, space or a character",
     &Options::separator},
    {"decimal", "point|comma", "The decimal mark; the other one may then separate thousands", &Options::decimal},
    {"header", "yes|no", "Whether the first row names the columns", &Options::header},
    {"skip", "LINES", "Skip this many lines at the top of a text file", &Options::skip},
    {"encoding", "NAME", "The character set, such as SHIFT_JIS", &Options::encoding},
    {"sheet", "NAME", "The sheet to read from a workbook, or the file from an archive", &Options::sheet},
    {"partitions", "yes|no", "Whether naming one of KEEL's partition files reads all the folds", &Options::partitions},
});

constexpr std::string_view doubt_codes = "leak|dependent|resampled|label|shift|all";

// The value in its one spelling. A placeholder with a bar lists all that is allowed.
std::string checked(const OptionKey& key, const std::string& value) {
  if (key.value.empty()) return value.empty() ? "yes" : checked({key.name, "yes|no", {}}, value);
  if (value.empty()) throw core::Refusal("{} is empty. Give a value, or leave it out.", key.name);
  if (key.name == "separator" && !separator_named(value))
    throw core::Refusal("separator {}: give comma, semicolon, tab, space or one punctuation mark.", shown(value));
  if (key.name == "skip" && !read_count(value)) throw core::Refusal("skip {}: give a number of lines.", shown(value));
  if (key.name == "holdout" && value.starts_with('='))
    throw core::Refusal("holdout {}: give COLUMN=VALUE, or a file.", shown(value));
  const std::vector<std::string> choices = core::split(key.name == "allow" ? doubt_codes : key.value, '|');
  if (choices.size() == 1) return value;
  std::string choice = core::lower(value);
  for (const auto& [other, usual] : {std::pair{"true", "yes"}, {"false", "no"}, {".", "point"}, {",", "comma"}})
    if (choice == other) choice = usual;
  if (std::ranges::count(choices, choice) > 0) return choice;
  throw core::Refusal("{} {}: give {}.", key.name, shown(value), core::join(choices, " or "));
}

}  // namespace

std::span<const OptionKey> option_keys() { return keys; }

void set_option(Options& options, std::string_view key, const std::string& value) {
  std::vector<std::string> names;
  for (const OptionKey& known : keys) {
    names.emplace_back(known.name);
    if (known.name != key) continue;
    (known.repeatable ? (options.*known.many).emplace_back() : options.*known.one) = checked(known, value);
    return;
  }
  throw core::Refusal("data has no option {}. {}", shown(key), core::suggest(key, names));
}

bool Options::allows(std::string_view code) const {
  return std::ranges::any_of(allow, [&](const std::string& allowed) { return allowed == code || allowed == "all"; });
}

MissingValues::MissingValues(const std::vector<std::string>& given, const TableSource& table) {
  for (const std::string& text : given) {
    // A name may have = in it, and so may a value such as <=0.
    std::size_t end = text.find('=');
    const bool named = end != npos && text.find_first_not_of("<>!~ ") < end;
    if (!named) {
      everywhere.push_back(text);
      continue;
    }
    if (table.header.find(text.substr(0, text.rfind('=')))) end = text.rfind('=');
    const std::size_t column = table.header.column(core::trim(text.substr(0, end)), table.name, "missing");
    by_column[column].emplace_back(core::trim(text.substr(end + 1)));
  }
}

std::vector<std::string> MissingValues::own(std::size_t column) const {
  const auto found = by_column.find(column);
  return found == by_column.end() ? std::vector<std::string>() : found->second;
}

bool is_holdout_file(const std::string& holdout, const std::filesystem::path& folder) {
  std::error_code absent;
  return !holdout.empty() &&
         (holdout.find('=') == std::string::npos || std::filesystem::exists(folder / holdout, absent));
}

std::vector<std::pair<std::string, std::string>> given_options(const Options& options) {
  std::vector<std::pair<std::string, std::string>> given;
  for (const OptionKey& key : keys)
    for (const std::string& value : key.repeatable ? options.*key.many : std::vector{options.*key.one})
      if (!value.empty()) given.emplace_back(key.name, value);
  return given;
}

}  // namespace skewbench::data
