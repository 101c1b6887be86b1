// Rows that are like their neighbours, in time or in the file.
#include "core/text.hpp"
#include "data/audit/candidates.hpp"
#include "data/audit/likeness.hpp"
#include "data/findings.hpp"
#include "formats/cell_parser.hpp"
#include "formats/date.hpp"

namespace skewbench::data::audit {
namespace {

// A column that the rows are sorted by, or partly so, is alike among neighbours in any table.
Columns unsorted_columns(const Excerpt& excerpt, const core::Rows& order) {
  Columns columns = columns_but(excerpt, {});
  std::erase_if(columns, [&](std::size_t j) {
    const core::Rows& codes = excerpt.columns[j].codes;
    double rises = 0;
    double falls = 0;
    for (std::size_t i = 1; i < order.size(); ++i) {
      rises += codes[order[i]] > codes[order[i - 1]] ? 1 : 0;
      falls += codes[order[i]] < codes[order[i - 1]] ? 1 : 0;
    }
    return std::min(rises, falls) < 0.25 * (rises + falls);
  });
  return columns;
}

// Each class has half of the weight, so that a rare one is in several blocks even if its rows stand together.
core::Rows blocks_of(const Excerpt& excerpt, const Ranked& key) {
  const double count = std::clamp(static_cast<double>(excerpt.size()) / 40, 10.0, 20.0);
  core::Rows block_of_code;
  double weight = 0;
  for (const ByClass& rows : key.counts) {
    block_of_code.push_back(static_cast<std::uint32_t>(weight * count));
    weight += (rows[0] / excerpt.sizes[0] + rows[1] / excerpt.sizes[1]) / 2;
  }
  core::Rows blocks = key.codes;
  for (std::uint32_t& block : blocks) block = block_of_code[block];
  return blocks;
}

bool is_sorted_by_class(const Excerpt& excerpt, const core::Rows& order) {
  std::size_t changes = 0;
  for (std::size_t i = 1; i < order.size(); ++i)
    changes += excerpt.labels[order[i]] != excerpt.labels[order[i - 1]] ? 1 : 0;
  return changes <= 4;
}

// A feature that orders the rows. A model can recall a stretch of time by a date alone.
struct Clock {
  std::size_t column = 0;
  bool is_date = false;  // otherwise it may be a measurement
};

Fall fall_by_order(const Excerpt& excerpt, const Ranked& key, std::optional<Clock> clock = {}) {
  constexpr std::size_t run_length = 4;
  if (key.values.size() < 8) return {};
  const core::Rows order = order_of(key);
  core::Rows runs(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) runs[order[i]] = i / run_length;
  if (!likeness_of_labels(excerpt, runs).passes(0.02, 3)) return {};

  Columns columns = unsorted_columns(excerpt, order);
  const core::Rows blocks = blocks_of(excerpt, key);
  if (!clock || !clock->is_date) {
    const Columns measurements = measurements_among(excerpt, columns);
    const Likeness near = likeness_of_features(excerpt, measurements, runs);
    if (!near.passes(0.15, clear_z)) return {};
    // Rows are alike over whole blocks too where they are sorted by a measurement, or by the kinds within a class.
    if ((clock || is_sorted_by_class(excerpt, order)) &&
        1 - near.correlation > 0.5 * (1 - likeness_of_features(excerpt, measurements, blocks).correlation))
      return {};
  }
  if (clock) columns.push_back(clock->column);
  return measure_fall(excerpt, columns, blocks, order);
}

std::optional<core::Finding> find_sequence(const Excerpt& excerpt, const std::string& name, const Ranked& key,
                                           std::optional<Clock> clock = {}) {
  const Fall fall = fall_by_order(excerpt, key, clock);
  if (!fall.matters()) return std::nullopt;

  const std::string as_group =
      2 * key.values.size() > excerpt.size()
          ? "If they belong to one patient or other entity, name it in a column for --group."
          : fmt::format("If only rows with the same value belong together, give {}.", flag("group", name));
  return dependent({name}, fall,
                   fmt::format("Rows that are neighbours by {} are alike: {}. If the model is for later rows, give "
                               "{}. {}",
                               formats::shown(name), describe(fall), flag("time", name), as_group));
}

std::optional<core::Finding> find_sequence_in_file(const Excerpt& excerpt) {
  const Fall fall = fall_by_order(excerpt, excerpt.rank([](std::uint32_t row) { return row; }));
  if (!fall.matters()) return std::nullopt;
  return dependent({}, fall,
                   fmt::format("Rows that are neighbours in the file are alike: {}. If they follow each other in time, "
                               "give --time row-order. If they belong to one patient or other entity, name it in a "
                               "column for --group.",
                               describe(fall)));
}

// In the order of day, month and year that reads most of them.
ValueOf moments_of(const Aside& aside) {
  std::array<std::vector<double>, formats::date_orders.size()> readings;
  for (const std::string& text : aside.texts(most_texts)) {
    const formats::Moments moments = formats::read_date(text);
    for (std::size_t k = 0; k < readings.size(); ++k) readings[k].push_back(moments[k].value_or(formats::gap));
  }
  return values_of(std::move(*std::ranges::max_element(
      readings, {}, [](const std::vector<double>& one) { return std::ranges::count_if(one, formats::is_number); })));
}

// Only its name, or values such as 20240131 or seconds since 1970, tell a date from a measurement.
bool seems_a_date(const core::Column& column, const Ranked& ranked) {
  const auto within = [&](double low, double high) {
    return ranked.values.front() > low && ranked.values.back() < high;
  };
  if (ranked.is_whole() &&
      (within(195001, 205001) || within(19.5e6, 20.5e6) || within(6e8, 2.5e9) || within(6e11, 2.5e12)))
    return true;
  const std::string name = core::lower(column.name);
  return name.starts_with("date") || name.ends_with("date") || name.ends_with("timestamp");
}

}  // namespace

std::optional<core::Finding> find_sequence_in_time(const Excerpt& excerpt, const Context& context) {
  constexpr std::size_t most_clocks = 6;
  const std::vector<core::Column>& columns = excerpt.dataset->columns;
  const std::optional<Excerpt> head = head_of(excerpt, context);
  const Excerpt& dated = head ? *head : excerpt;
  for (const Aside& aside : context.asides)
    if (holds_dates(aside))
      if (auto found = find_sequence(dated, aside.name, dated.rank(moments_of(aside)))) return found;
  // A clock under any name is spread evenly.
  for (std::size_t j = 0, tried = 0; j < excerpt.columns.size() && tried < most_clocks; ++j) {
    const Ranked& key = excerpt.columns[j];
    if (columns[j].categorical() || key.values.size() < 30 || std::ranges::count(context.declared, columns[j].name) > 0)
      continue;
    const Clock clock{j, seems_a_date(columns[j], key)};
    if (!clock.is_date && !key.is_even(1 - excerpt.rare())) continue;
    if (auto found = find_sequence(excerpt, columns[j].name, key, clock)) return found;
    ++tried;
  }
  return std::nullopt;
}

// A column that numbers the rows gives their order even where the file does not.
std::optional<core::Finding> find_sequence_in_rows(const Excerpt& excerpt, const Context& context) {
  for (const Aside& aside : context.asides)
    if (!has_words(aside))
      if (auto found = find_sequence(excerpt, aside.name, excerpt.rank(values_of(aside)))) return found;
  return find_sequence_in_file(excerpt);
}

}  // namespace skewbench::data::audit
