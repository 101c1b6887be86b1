#include "formats/delimited/sample.hpp"

#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/delimited/tokenizer.hpp"

namespace skewbench::formats {
namespace {

// The rarer a character is inside a value, the earlier it stands, since the first wins a tie.
constexpr std::string_view separators = "\t;|, ";

bool has_names(const std::vector<std::string>& fields, std::unordered_set<std::string> names) {
  for (const std::string& field : fields) names.erase(name_key(field));
  return names.empty();
}

Sample split_start(const TextFile& file, Sample sample, const Precedent& precedent, std::size_t most_rows) {
  Tokenizer tokenizer(file, sample.separator, sample.skipped);
  std::map<std::size_t, std::size_t> widths;
  std::size_t size = 0;
  const auto wants_more = [&] { return sample.rows.size() < 8 || (sample.rows.size() < most_rows && size < 4 << 20); };
  try {
    for (Row row; wants_more() && tokenizer.next(row);) {
      for (const std::string_view field : row.fields) size += field.size() + sizeof(std::string);
      sample.rows.push_back({row.copy(), tokenizer.lines().number(), tokenizer.split_comment()});
      const bool wide_enough = !precedent.names.empty() && row.fields.size() >= precedent.names.size();
      if (wide_enough && !sample.names_row && sample.rows.size() <= 100 &&
          has_names(sample.rows.back().fields, precedent.names)) {
        sample.names_row = sample.rows.size() - 1;
        widths.clear();
      }
      if (sample.names_row && !wide_enough) continue;
      if (++widths[row.fields.size()] >= widths[sample.width]) sample.width = row.fields.size();
    }
  } catch (const core::Refusal&) {
    // The separator may be the wrong one. If not, the reader meets the same fault in its turn.
    if (sample.rows.empty()) throw;
  }
  return sample;
}

// Other separators left inside a field, which suggest that it is several.
std::size_t count_strays(std::string_view field) {
  if (is_any_number(field) && field.back() != ',') return 0;
  const std::vector<std::string> words = core::split(field, ' ');
  const bool several_numbers = words.size() > 1 && is_any_number(words[0]);
  return std::ranges::count_if(field, [&](char letter) {
    return separators.find(letter) != std::string_view::npos && (letter != ' ' || several_numbers);
  });
}

// Of the separators that best fit the precedent and split most rows alike, the one that leaves the cleanest fields.
char find_separator(const TextFile& file, std::size_t skipped, const Precedent& precedent) {
  struct Vote {
    char separator;
    int fit = 0;
    double regular = 0;  // the share of rows with the usual width
    double strays = 0;   // in such a row
  };
  std::vector<Vote> votes;
  std::string candidates(separators);
  if (precedent.separator != 0) candidates.insert(0, 1, precedent.separator);
  for (const char separator : candidates) {
    Sample sample;
    try {
      sample = split_start(file, {separator, skipped}, precedent, 200);
    } catch (const core::Refusal&) {
      continue;
    }
    const int fit = sample.names_row ? 2 : std::ranges::count(precedent.widths, sample.width) > 0 ? 1 : 0;
    if (sample.width < 2 && fit == 0) continue;
    Vote& vote = votes.emplace_back(Vote{separator, fit});
    for (const SampleRow& row : sample.rows) {
      if (row.fields.size() != sample.width) continue;
      ++vote.regular;
      for (const std::string& field : row.fields) vote.strays += static_cast<double>(count_strays(field));
    }
    vote.strays /= vote.regular;
    vote.regular /= static_cast<double>(sample.rows.size());
  }
  if (votes.empty()) return ',';
  std::erase_if(votes,
                [fit = std::ranges::max(votes, {}, &Vote::fit).fit](const Vote& vote) { return vote.fit < fit; });
  const double best = std::ranges::max(votes, {}, &Vote::regular).regular;
  // Spaces are common inside values, so they get no allowance for irregular rows.
  std::erase_if(votes, [&](const Vote& vote) { return vote.regular < (vote.separator == ' ' ? 1 : 0.8) * best; });
  return std::ranges::min(votes, {}, &Vote::strays).separator;
}

// Excel's first line "sep=;".
std::optional<char> declared_separator(const TextFile& file) {
  Lines lines(file);
  std::string_view line;
  if (!lines.next(line)) return std::nullopt;
  if (line.starts_with('"')) line.remove_prefix(1);
  const bool hint = line.size() >= 5 && core::lower(line.substr(0, 4)) == "sep=" &&
                    line.find_first_not_of("\",;\t ", 5) == std::string_view::npos;
  return hint ? separator_named(line.substr(4, 1)) : std::nullopt;
}

}  // namespace

Sample take_sample(const TextFile& file, const ReadOptions& options, const Precedent& precedent) {
  std::optional<char> separator = declared_separator(file);
  const std::size_t skipped = std::max<std::size_t>(read_count(options.skip).value_or(0), separator ? 1 : 0);
  if (!options.separator.empty()) separator = separator_named(options.separator);
  Sample sample =
      split_start(file, {separator ? *separator : find_separator(file, skipped, precedent), skipped}, precedent, 2000);
  // The later half of the sample is clear of titles and names.
  const std::size_t first = std::max(sample.rows.size() / 2, sample.names_row ? *sample.names_row + 1 : 0);
  std::vector<int> balance(sample.width);
  for (const SampleRow& row : std::span(sample.rows).subspan(first))
    for (std::size_t j = 0; row.fields.size() == sample.width && j < sample.width; ++j)
      if (!is_missing_number(row.fields[j])) balance[j] += is_any_number(row.fields[j]) ? 1 : -1;
  for (const int votes : balance) sample.numeric.push_back(votes > 0);
  return sample;
}

}  // namespace skewbench::formats
