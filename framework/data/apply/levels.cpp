#include "data/apply/levels.hpp"

#include <algorithm>
#include <array>

#include "core/hash.hpp"
#include "core/text.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

// The same for two spellings of one value, also under two decimal marks.
std::string likeness(Field field, Notation notation) {
  const std::optional<double> number = read_number(field, notation);
  return number ? core::format_number(*number) : folded(unguarded(field.text));
}

// The spellings of a truth value, as `likeness` gives them. Empty for any other text.
std::span<const std::string_view> truth_spellings(const std::string& key) {
  static constexpr std::array<std::array<std::string_view, 5>, 2> spellings{
      {{"0", "false", "f", "no", "n"}, {"1", "true", "t", "yes", "y"}}};
  for (const auto& alike : spellings)
    if (std::ranges::count(alike, key) > 0) return alike;
  return {};
}

bool is_address(const std::string& level) { return level.find('.', level.find('@')) != std::string::npos; }

constexpr std::size_t hash_digits = 16;

std::string salted(std::string_view salt, std::string_view text) {
  return core::sha256({salt, text}).substr(0, hash_digits);
}

}  // namespace

// A level becomes the hash of its spelling, and then that of its likeness.
void hash_many_levels(TableSpec& spec) {
  for (FeatureSpec& feature : spec.features) {
    const bool personal =
        feature.levels.size() > core::most_indicators || std::ranges::any_of(feature.levels, is_address);
    if (!personal || !feature.salt.empty()) continue;
    // From all the levels, so that it is unknown beforehand and the same command still writes the same file.
    feature.salt = core::sha256(core::join(feature.levels, "\n"));
    for (std::string& level : feature.levels)
      level = salted(feature.salt, level) + salted(feature.salt + '~', likeness({level}, spec.layout.notation));
  }
}

Levels::Levels(std::span<const std::string> levels, Notation trained, CellParser parser, std::string salt)
    : parser_(std::move(parser)), salt_(std::move(salt)) {
  parser_.verbatim = true;
  for (const std::string& level : levels) {
    if (salt_.empty())
      parser_.add_word(level);
    else
      by_hash_.emplace(level.substr(0, hash_digits), count_);
    const std::string key = salt_.empty() ? likeness({level}, trained) : level.substr(level.size() / 2);
    const auto [entry, is_first] = alike_.emplace(key, count_++);
    if (!is_first) entry->second = new_level;
  }
  // In a column of truth values alone, 1 and Yes are the True of training.
  const auto is_truth = [](const auto& entry) { return entry.first.empty() || !truth_spellings(entry.first).empty(); };
  if (!std::ranges::all_of(alike_, is_truth)) return;
  for (const auto& [key, level] : std::vector(alike_.begin(), alike_.end()))
    for (const std::string_view spelling : truth_spellings(key)) alike_.emplace(spelling, level);
}

double Levels::find(Field field) {
  if (!salt_.empty()) return find_hashed(field);
  const double cell = parser_.parse(field);
  if (is_gap(cell)) return gap;
  if (code_of(cell) < count_) return static_cast<double>(code_of(cell));
  const auto found = alike_.find(likeness(field, parser_.style.notation));
  return found == alike_.end() ? new_level : found->second;
}

double Levels::find_hashed(Field field) {
  if (const auto known = found_.find(field.text); known != found_.end()) return known->second;
  const auto remember = [&](double level) { return found_.emplace(field.text, level).first->second; };
  if (const auto spelt = by_hash_.find(salted(salt_, composed(field.text))); spelt != by_hash_.end())
    return remember(spelt->second);
  if (is_gap(parser_.parse(field))) return remember(gap);
  const auto alike = alike_.find(salted(salt_ + '~', likeness(field, parser_.style.notation)));
  return alike == alike_.end() ? new_level : remember(alike->second);
}

}  // namespace skewbench::data
