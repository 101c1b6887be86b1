// The type of each column, or the reason to leave it out.
#include "data/columns/columns.hpp"

#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/columns/ids.hpp"
#include "formats/date.hpp"
#include "formats/limits.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

// A month or a quarter may be a category.
bool is_day_or_time(std::string_view word) {
  return is_date_or_time(word) || (word.size() > 6 && !read_count(word) && is_day(word));
}

class Typing {
 public:
  Typing(Grid& grid, std::size_t column, const Profile& profile, Loaded& loaded)
      : grid_(grid), column_(column), profile_(profile), loaded_(loaded), role_(grid.roles[column]) {}

  // Leaves numbers or level indices in the column's cells. Otherwise gives the reason to leave it out.
  using Settled = std::variant<FeatureSpec, std::string>;
  Settled settle() {
    const ColumnType type = grid_.header.columns[column_].type;
    if (profile_.values() == 0) return "it has no values.";
    if (role_ == Role::categorical || role_ == Role::one_hot) return as_category();
    if (role_ == Role::numeric) return as_number();
    if (type == ColumnType::unused) return "it is not among the declared inputs.";
    if (type == ColumnType::text) return "it is declared as text or a date." + how_to_keep();
    const bool has_unit = !grid_.parsers[column_].style.unit.empty();
    if (const auto id = has_unit ? std::nullopt : find_id_like(grid_, column_, profile_)) {
      // Published results on a KEEL set use all the inputs that it declares.
      if (!id->repeats || grid_.header.format != "KEEL") return id->usable ? as_ids() : id->reason + how_to_keep();
    }
    const bool only_numbers = grid_.count_words(column_, profile_, is_missing_number) == profile_.words;
    if (type == ColumnType::undeclared && only_numbers && holds_padded_codes(grid_, column_, profile_))
      return as_padded_codes();
    if (profile_.words == 0 || type == ColumnType::number) return as_number();
    if (type != ColumnType::category) {
      if (2 * grid_.count_words(column_, profile_, is_day_or_time) > profile_.values())
        return "it holds dates or times. To use them, turn them into numbers.";
      if (holds_numbers(grid_, column_, profile_)) return as_number();
      if (holds_codes(grid_, column_, profile_)) grid_.parsers[column_].verbatim = true;
    }
    const std::size_t distinct = grid_.count_distinct(column_);
    if (distinct <= 10 || 2 * distinct <= profile_.values() || are_many_levels(distinct, profile_))
      return as_category();
    if (10 * distinct > 9 * profile_.values())
      return fmt::format("it looks like an id or free text, with {} values in {} rows.", distinct, grid_.rows());
    return repeating_id(grid_, column_, distinct).reason + how_to_keep();
  }

 private:
  Settled as_ids() {
    grid_.parsers[column_].verbatim = true;
    return as_category();
  }

  Settled as_padded_codes() {
    note(
        loaded_.dataset.findings, "codes", {name()},
        "Column {} is a category, since its numbers repeat and have leading zeros. --numeric {} keeps them as numbers.",
        shown(name()), grid_.argument(column_));
    grid_.parsers[column_].verbatim = true;
    return as_category();
  }

  // The grid keeps only so many of a column's words, and nothing of how a number is spelt.
  void recall_words() {
    CellParser& parser = grid_.parsers[column_];
    if (!parser.is_full() && (!parser.verbatim || profile_.numbers == 0)) return;
    if (const std::size_t count = grid_.count_distinct(column_); count > limits::levels)
      throw core::Refusal(
          "{0}: column {1} has {2} values, and so passes the limit of {3} categories. Leave it out with --drop {4}, or "
          "give --group {4} if it names entities.",
          grid_.source, shown(name()), count, limits::levels, grid_.argument(column_));
    parser.unlimited = true;
    parser.declared.clear();
    read_again(loaded_.dataset, loaded_.origin,
               [&](std::size_t index, const Row& row) { grid_.at(index, column_) = parser.parse(row[column_]); });
  }

  std::string how_to_keep() const {
    return fmt::format(" --{} {} keeps it.", profile_.words > 0 ? "categorical" : "numeric", grid_.argument(column_));
  }

  const std::string& name() const { return grid_.name(column_); }
  const std::vector<std::string>& words() const { return grid_.parsers[column_].words; }

  FeatureSpec as_number() {
    for (std::size_t row = 0; profile_.words > 0 && row < grid_.rows(); ++row) {
      double& cell = grid_.at(row, column_);
      if (!is_word(cell)) continue;
      if (!is_missing_number(grid_.text(column_, cell))) refuse_word(row);
      cell = gap;
    }
    // With one value, all that a column says is whether it is filled in.
    if (role_ == Role::free && profile_.lowest == profile_.highest && profile_.numbers < grid_.rows())
      return as_category();
    return {{name(), {}}, column_, grid_.parsers[column_].style};
  }

  [[noreturn]] void refuse_word(std::size_t row) const {
    const std::string word = grid_.text(column_, grid_.at(row, column_));
    std::string other = fmt::format("or use the column as a category with --categorical {}", grid_.argument(column_));
    if (row == 0 && !grid_.header.named)
      other = "or give --header yes if this line names the columns, or --skip LINES if it is a title";
    else if (word.size() <= 20 && word.find_first_of("0123456789\n") == std::string::npos)
      other = fmt::format("or count it as missing with --missing={}", core::shell_word(word));
    throw core::Refusal("{}: {} {} Correct it, leave the column out with --drop {}, {}.", grid_.place(row, column_),
                        shown(word), grid_.parsers[column_].style.why_not(word), grid_.argument(column_), other);
  }

  // A missing value becomes a level. Among other codes in capitals, NA is one too: North America, or Namibia.
  std::optional<double> name_gaps() {
    const bool codes =
        profile_.numbers == 0 && std::ranges::all_of(words(), [](const std::string& word) {
          return word.size() <= 6 && word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") == std::string::npos;
        });
    std::optional<double> blank;
    std::optional<double> code;
    for (std::size_t row = 0; row < grid_.rows(); ++row) {
      double& cell = grid_.at(row, column_);
      if (!is_gap(cell)) continue;
      const bool is_code = codes && bits_of(cell) == bits_of(na_gap);
      std::optional<double>& word = is_code ? code : blank;
      if (!word) word = grid_.parsers[column_].add_word(is_code ? "NA" : "");
      cell = *word;
    }
    return blank ? blank : code;
  }

  // Levels are numbered as they first appear, so that neither their spelling nor a declaration affects a result.
  FeatureSpec as_category() {
    FeatureSpec category{{name(), {}, role_ == Role::one_hot}, column_};
    recall_words();
    const std::optional<double> missing = name_gaps();
    core::Rows indices;
    for (const auto& [cell, count, first_row] : grid_.values(column_, grid_.rows(), &indices)) {
      if (missing && bits_of(cell) == bits_of(*missing)) category.gap_level = category.levels.size();
      category.levels.push_back(grid_.text(column_, cell));
    }
    for (std::size_t row = 0; row < grid_.rows(); ++row) grid_.at(row, column_) = indices[row];
    return category;
  }

  Grid& grid_;
  std::size_t column_;
  const Profile& profile_;
  Loaded& loaded_;
  Role role_;
};

void check_encoded_size(const Grid& grid, const core::Dataset& dataset) {
  if (dataset.encoded_width() * grid.rows() <= limits::cells) return;
  const core::Column& widest = *std::ranges::max_element(
      dataset.columns, {}, [](const core::Column& one) { return one.target_encoded() ? 0 : one.levels.size(); });
  throw core::Refusal(
      "{}: with an indicator for each value of a category, {} rows of {} columns pass the limit of {} values. {} has "
      "{} "
      "values: {}.",
      grid.source, grid.rows(), dataset.encoded_width(), limits::cells, shown(widest.name), widest.levels.size(),
      widest.levels.size() > core::most_indicators ? "do without --one-hot for it" : "leave it out with --drop");
}

}  // namespace

void infer_features(Grid& grid, Loaded& loaded) {
  core::Dataset& dataset = loaded.dataset;
  std::vector<Profile> profiles = grid.profile();
  if (read_amounts(grid, profiles, {Role::free, Role::numeric}, loaded)) profiles = grid.profile();
  const std::size_t told = dataset.findings.size();
  std::map<std::string, Names> left_out;  // by reason
  for (std::size_t j = 0; j < grid.width(); ++j) {
    const Role role = grid.roles[j];
    if (role == Role::target || role == Role::splits || role == Role::weights || role == Role::dropped) continue;
    Typing typing(grid, j, profiles[j], loaded);
    Typing::Settled settled = typing.settle();
    if (auto* feature = std::get_if<FeatureSpec>(&settled)) {
      feature->missing = grid.missing.own(j);
      dataset.columns.push_back({feature->name, feature->levels, feature->one_hot});
      loaded.origin.spec.features.push_back(std::move(*feature));
      continue;
    }
    grid.roles[j] = Role::left_out;
    left_out[std::get<std::string>(settled)].push_back(grid.name(j));
  }
  for (const auto& [reason, names] : left_out)
    note(dataset.findings, "unused", names, "Left out {} {}: {}", names.size() == 1 ? "column" : "each of",
         listed(names), reason);
  if (dataset.columns.empty())
    throw core::Refusal("{}: there is no feature column beside the label. {}", grid.source,
                        dataset.findings.size() == told ? "Drop fewer columns." : dataset.findings.back().text);
}

void move_features(Grid& grid, Loaded& loaded) {
  check_encoded_size(grid, loaded.dataset);
  std::size_t size = 0;
  for (std::size_t row = 0; row < grid.rows(); ++row) {
    for (const FeatureSpec& feature : loaded.origin.spec.features) {
      const double cell = grid.at(row, feature.position);
      grid.cells[size++] = is_number(cell) ? cell : gap;
    }
  }
  grid.cells.resize(size);
  loaded.dataset.values = std::move(grid.cells);
}

}  // namespace skewbench::data
