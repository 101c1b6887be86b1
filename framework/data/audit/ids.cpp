// Ids that repeat, whole or in part. They are no features, so the remedy is plain: their rows are kept together.
#include <cctype>
#include <utility>

#include "core/random.hpp"
#include "data/audit/candidates.hpp"
#include "data/audit/likeness.hpp"
#include "formats/cell_parser.hpp"

namespace skewbench::data::audit {
namespace {

// Some of the runs of letters or of digits in a text, counted from 0.
struct IdPart {
  std::size_t first = 0;
  std::size_t last = 0;
  bool all_but_last = false;
  bool whole = false;

  std::string_view of(std::string_view text) const {
    if (whole) return text;
    const auto kind = [&](std::size_t i) {
      const auto letter = static_cast<unsigned char>(i < text.size() ? text[i] : ' ');
      if (std::isdigit(letter) != 0) return 'd';
      return letter >= 0x80 || std::isalpha(letter) != 0 ? 'a' : ' ';
    };
    std::size_t start = 0;
    std::size_t previous_end = 0;
    std::size_t end = 0;
    for (std::size_t i = 0, run = 0; i < text.size(); ++i) {
      if (kind(i) == ' ') continue;
      if (run == first && kind(i - 1) != kind(i)) start = i;
      if (kind(i + 1) == kind(i)) continue;
      previous_end = std::exchange(end, i + 1);
      if (run++ == last && !all_but_last) return text.substr(start, end - start);
    }
    return all_but_last ? text.substr(0, previous_end) : std::string_view();
  }

  ValueOf keys(const std::vector<std::string>& texts) const {
    std::vector<double> hashes(texts.size());
    std::ranges::transform(texts, hashes.begin(), [&](const std::string& text) {
      if (formats::is_missing(text)) return formats::gap;
      std::uint64_t hash = 0;
      for (const unsigned char letter : of(text)) hash = core::Random(hash + letter).bits();
      return hash == 0 ? formats::gap : hash_value(hash);
    });
    return values_of(std::move(hashes));
  }
};

std::vector<IdPart> id_parts(std::string_view example) {
  constexpr std::size_t most_runs = 16;
  std::vector<IdPart> parts{{.whole = true}};
  if (formats::read_number(example)) return parts;
  parts.push_back({.all_but_last = true});
  for (std::size_t run = 0; run < most_runs && !IdPart{run, run}.of(example).empty(); ++run) {
    parts.push_back({0, run});
    if (run > 0) parts.push_back({run, run});
  }
  return parts;
}

// It does no harm to keep many small groups apart. Other candidates must be seen to raise the score.
std::optional<Fall> fall_by_id(const Excerpt& excerpt, const Aside& aside, const ValueOf& key) {
  constexpr std::size_t many_groups = 30;
  const Ranked ranked = excerpt.rank(key);
  const std::size_t groups = count_repeated(ranked);
  // A dropped column with few values, or with a common one, is more likely a category or the label's finer classes.
  const auto is_common = [&](const ByClass& count) { return 10 * total(count) > total(excerpt.sizes); };
  if (aside.is_dropped() &&
      (groups < many_groups || std::any_of(ranked.counts.begin(), ranked.counts.end() - 1, is_common)))
    return std::nullopt;
  const Fall fall = fall_by_key(excerpt, key);
  const bool counts =
      aside.is_dropped() ? fall.matters() : fall.size() > std::max(0.02, fall.chance) || groups >= many_groups;
  return counts ? std::optional(fall) : std::nullopt;
}

// Rows of one entity may differ in label, and still teach a model what that entity's labels look like.
std::optional<Link> link_by_whole_id(const Excerpt& excerpt, const Aside& aside) {
  if (aside.is_dropped()) return std::nullopt;
  const Ranked key = excerpt.rank(values_of(aside));
  if (count_repeated(key) < 4) return std::nullopt;
  const core::Rows groups = groups_of(key);
  const bool shares_labels = likeness_of_labels(excerpt, groups).z > 3;
  if (!shares_labels && !likeness_of_features(excerpt, columns_but(excerpt, {}), groups).passes(0.05, clear_z))
    return std::nullopt;
  const auto fall = fall_by_id(excerpt, aside, values_of(aside));
  if (!fall) return std::nullopt;
  return Link{
      values_of(aside), fmt::format("Rows with the same {} are alike", formats::shown(aside.name)), {aside.name}, fall};
}

std::optional<Link> link_by_part_of_id(const Excerpt& excerpt, const Aside& aside) {
  const std::vector<std::string> texts = aside.texts(most_texts);
  const auto example = std::ranges::find_if_not(texts, formats::is_missing);
  if (example == texts.end()) return std::nullopt;
  std::optional<IdPart> best;
  double clearest = 0;
  for (const IdPart& part : id_parts(*example)) {
    const Ranked key = excerpt.rank(part.keys(texts));
    if (count_repeated(key) < 6) continue;
    const core::Rows groups = groups_of(key);
    const Likeness labels = likeness_of_labels(excerpt, groups);
    const Likeness features = likeness_of_features(excerpt, columns_but(excerpt, {}), groups);
    if (!features.passes(labels.z > 3 ? 0.05 : 0.3, clear_z) || labels.z + features.z <= clearest) continue;
    clearest = labels.z + features.z;
    best = part;
  }
  const auto fall = best ? fall_by_id(excerpt, aside, best->keys(texts)) : std::nullopt;
  if (!fall) return std::nullopt;
  const std::string part = fmt::format("part of {}, such as {} in {},", formats::shown(aside.name),
                                       formats::shown(best->of(*example)), formats::shown(*example));
  return Link{best->keys(aside.texts(excerpt.dataset->rows())),
              fmt::format("Rows with the same {} are alike", best->whole ? formats::shown(aside.name) : part),
              {aside.name},
              fall};
}

}  // namespace

std::optional<Link> link_by_id(const Excerpt& excerpt, const Context& context) {
  std::optional<Link> best;
  const auto offer = [&](std::optional<Link> link) {
    if (link && (!best || link->fall->size() > best->fall->size())) best = std::move(link);
  };
  const std::optional<Excerpt> head = head_of(excerpt, context);
  for (const Aside& aside : context.asides) {
    if (holds_dates(aside)) continue;
    std::optional<Link> whole = link_by_whole_id(excerpt, aside);
    offer(whole || !has_words(aside) ? std::move(whole) : link_by_part_of_id(head ? *head : excerpt, aside));
  }
  return best;
}

}  // namespace skewbench::data::audit
