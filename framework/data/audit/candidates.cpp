#include "data/audit/candidates.hpp"

#include "formats/cell_parser.hpp"
#include "formats/date.hpp"

namespace skewbench::data::audit {

Columns columns_but(const Excerpt& excerpt, std::optional<std::size_t> left_out) {
  Columns columns;
  for (std::size_t j = 0; j < excerpt.columns.size(); ++j)
    if (j != left_out && excerpt.columns[j].counts.size() > 2) columns.push_back(j);
  return columns;
}

Columns measurements_among(const Excerpt& excerpt, Columns columns) {
  std::erase_if(columns, [&](std::size_t j) {
    return excerpt.dataset->columns[j].categorical() || excerpt.columns[j].values.size() < 10;
  });
  return columns;
}

core::Rows order_of(const Ranked& key) {
  core::Rows order(key.codes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t place) { return key.codes[place]; });
  return order;
}

core::Rows groups_of(const Ranked& key) {
  core::Rows groups = key.codes;
  std::uint32_t next = key.gap();
  for (std::uint32_t& group : groups)
    if (group == key.gap() || 3 * (key.counts[group][0] + key.counts[group][1]) > static_cast<double>(groups.size()))
      group = next++;
  return groups;
}

std::size_t count_repeated(const Ranked& key) {
  return std::count_if(key.counts.begin(), key.counts.end() - 1,
                       [](const ByClass& count) { return count[0] + count[1] > 1; });
}

ValueOf values_of(std::vector<double> cells) {
  return [kept = std::move(cells)](std::uint32_t row) { return row < kept.size() ? kept[row] : formats::gap; };
}

ValueOf values_of(const Aside& aside) {
  return [&aside](std::uint32_t row) {
    const double cell = aside.cells[row];
    return formats::is_word(cell) ? -0.5 - static_cast<double>(formats::code_of(cell)) : cell;
  };
}

bool has_words(const Aside& aside) { return aside.is_dropped() || std::ranges::any_of(aside.cells, formats::is_word); }

bool holds_dates(const Aside& aside) {
  if (!has_words(aside)) return false;
  std::vector<std::string> texts = aside.texts(200);
  std::erase_if(texts, formats::is_missing);
  return 2 * std::ranges::count_if(texts, formats::is_date) > std::ssize(texts);
}

std::optional<Excerpt> head_of(const Excerpt& excerpt, const Context& context) {
  if (excerpt.source.back() < most_texts || std::ranges::none_of(context.asides, has_words)) return std::nullopt;
  return Excerpt(excerpt.contrast, {excerpt.source.begin(), std::ranges::lower_bound(excerpt.source, most_texts)});
}

std::string describe(const Fall& fall) {
  return fmt::format("a quick forest's AUC is {:.2f} when they are shuffled, and {:.2f} when they are kept apart",
                     fall.shuffled, fall.apart);
}

core::Finding dependent(std::vector<std::string> columns, const Fall& fall, std::string text) {
  return {"dependent",
          std::move(text),
          std::move(columns),
          core::Level::doubt,
          {{"shuffled", fall.shuffled}, {"apart", fall.apart}}};
}

Fall fall_by_key(const Excerpt& excerpt, const ValueOf& key, std::optional<std::size_t> left_out) {
  const auto measure = [&](const Excerpt& of) {
    const Ranked ranked = of.rank(key);
    return measure_fall(of, columns_but(of, left_out), groups_of(ranked), order_of(ranked));
  };
  // An excerpt has too few rows of each small group, unless it is drawn by these groups.
  if (excerpt.is_partial() && 4 * excerpt.rank(key).values.size() > excerpt.size())
    return measure(Excerpt(excerpt.contrast, excerpt.source, key));
  return measure(excerpt);
}

}  // namespace skewbench::data::audit
