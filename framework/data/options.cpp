#include "data/options.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/spelling.hpp"

namespace skewbench::data {
namespace {

// An option, and the one member that holds it.
struct Binding {
  OptionKey key;
  std::string Options::*one = nullptr;
  std::vector<std::string> Options::*many = nullptr;
};

constexpr std::array bindings = std::to_array<Binding>({
    {{"target", "COLUMN", "The label's column, by name or by number from 1"}, &Options::target},
    {{"positive", "VALUE", "The positive class, against all others; by default the rare one"}, &Options::positive},
    {{"group", "COLUMN", "Keep rows with the same value here, such as a patient, in one fold"}, &Options::group},
    {{"fold", "COLUMN", "Take the folds from this column"}, &Options::fold},
    {{"drop", "COLUMN", "Leave a column out; repeatable", true}, nullptr, &Options::drop},
    {{"categorical", "COLUMN", "Use a column as a category; repeatable", true}, nullptr, &Options::categorical},
    {{"numeric", "COLUMN", "Use a column as a number, even if it looks like an id; repeatable", true},
     nullptr,
     &Options::numeric},
    {{"missing", "VALUE", "Another spelling of a missing value; repeatable", true}, nullptr, &Options::missing},
    {{"separator", "CHARACTER", "Between fields: comma, semicolon, tab, space or a character"}, &Options::separator},
    {{"decimal", "point|comma", "The decimal mark; thousands may then be separated"}, &Options::decimal},
    {{"header", "yes|no", "Whether the first row names the columns"}, &Options::header},
    {{"skip", "LINES", "Pass over this many lines above a table of delimited text"}, &Options::skip},
    {{"encoding", "NAME", "The character set, such as SHIFT_JIS"}, &Options::encoding},
    {{"partitions", "yes|no", "Whether one of KEEL's partition files stands for all"}, &Options::partitions},
});

// The value in its one spelling. A placeholder with a bar lists all that is allowed.
std::string checked(const OptionKey& key, const std::string& value) {
  if (value.empty()) throw core::Refusal("{} is empty. Give a value, or leave it out.", key.name);
  if (key.name == "separator" && !separator_named(value))
    throw core::Refusal("separator {}: give comma, semicolon, tab, space or one punctuation mark.", shown(value));
  if (key.name == "skip" && !read_count(value)) throw core::Refusal("skip {}: give a number of lines.", shown(value));
  const std::vector<std::string> choices = core::split(key.value, '|');
  if (choices.size() == 1) return value;
  const std::string word = core::lower(value);
  std::string choice = word == "true"    ? "yes"
                       : word == "false" ? "no"
                       : word == "."     ? "point"
                       : word == ","     ? "comma"
                                         : word;
  if (std::ranges::find(choices, choice) != choices.end()) return choice;
  throw core::Refusal("{} {}: give {}.", key.name, shown(value), core::join(choices, " or "));
}

}  // namespace

std::optional<char> separator_named(std::string_view name) {
  if (name == "comma") return ',';
  if (name == "semicolon") return ';';
  if (name == "tab" || name == "\\t" || name == "\t") return '\t';
  if (name == "space" || name == " ") return ' ';
  if (name.size() == 1 && std::ispunct(static_cast<unsigned char>(name[0])) != 0 && name != "\"") return name[0];
  return std::nullopt;
}

std::span<const OptionKey> option_keys() {
  static constexpr auto keys = [] {
    std::array<OptionKey, bindings.size()> all{};
    std::ranges::transform(bindings, all.begin(), &Binding::key);
    return all;
  }();
  return keys;
}

void set_option(Options& options, std::string_view key, const std::string& value) {
  std::vector<std::string> names;
  for (const Binding& binding : bindings) {
    names.emplace_back(binding.key.name);
    if (binding.key.name != key) continue;
    if (binding.key.repeatable)
      (options.*binding.many).push_back(checked(binding.key, value));
    else
      options.*binding.one = checked(binding.key, value);
    return;
  }
  throw core::Refusal("data has no option {}. {}", shown(key), core::suggest(key, names));
}

std::vector<std::pair<std::string, std::string>> given_options(const Options& options) {
  std::vector<std::pair<std::string, std::string>> given;
  for (const Binding& binding : bindings)
    for (const std::string& value : binding.key.repeatable ? options.*binding.many : std::vector{options.*binding.one})
      if (!value.empty()) given.emplace_back(binding.key.name, value);
  return given;
}

}  // namespace skewbench::data
