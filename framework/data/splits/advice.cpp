#include "data/splits/advice.hpp"

#include "core/text.hpp"
#include "data/columns/ids.hpp"
#include "data/label/classes.hpp"
#include "data/splits/times.hpp"
#include "formats/date.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

bool seems_to_date_rows(const Grid& grid, std::size_t column, const Profile& profile) {
  const std::vector<std::string> name = words_of(grid.name(column));
  const auto has = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(name, [&](const std::string& word) { return among(word, words); });
  };
  if (has({"birth", "birthdate", "birthday", "born", "dob"})) return false;
  if (profile.words > profile.numbers)
    return profile.words - grid.count_words(column, profile, is_date) <= profile.words / 10;
  if (profile.lowest >= profile.highest) return false;
  const auto dates = [](double number) {
    return is_year_and_month(number) || (number > 19e6 && number < 21e6 && is_date(fmt::format("{}", number)));
  };
  if (dates(profile.lowest) && dates(profile.highest)) return true;
  if (has({"date", "datetime", "timestamp"})) return profile.lowest > 1000;  // and so no count of days to one
  if (name.size() != 1 || !has({"time", "step", "year", "month", "week", "day"})) return false;
  for (std::size_t row = 1; row < grid.rows(); ++row)
    if (grid.at(row, column) < grid.at(row - 1, column)) return false;
  return true;
}

bool names_training(std::string_view word) { return among(word, {"train", "training"}); }

}  // namespace

void advise_time(const Grid& grid, const std::vector<Profile>& profiles, Loaded& loaded) {
  if (grid.time || grid.fold || grid.files.size() > 1 || !loaded.origin.options.holdout.empty()) return;
  std::vector<std::size_t> columns;
  for (std::size_t j = 0; j < grid.width(); ++j)
    if (grid.roles[j] == Role::free && seems_to_date_rows(grid, j, profiles[j])) columns.push_back(j);
  if (columns.empty()) return;
  note(loaded.dataset.findings, "dependent", grid.names(columns),
       "{} {} seems to date the rows, and shuffled folds train on the future. If the model is meant for later rows, "
       "give "
       "--time {}.",
       columns.size() == 1 ? "Column" : "Each of", listed(grid.names(columns)), grid.argument(columns[0]))
      .level = core::Level::warning;
}

void advise_holdout(const Grid& grid, Loaded& loaded) {
  for (std::size_t j = 0; j < grid.width(); ++j) {
    const bool is_fold = j == grid.fold;
    const bool has_training = std::ranges::any_of(grid.parsers[j].words, names_training);
    if (!is_fold && !(grid.roles[j] == Role::free && has_training)) continue;
    Classes parts = classes_of(grid, j, 3);
    if (parts.size() > 3) continue;
    const bool two = parts.size() == 2;
    std::erase_if(parts, [](const Class& one) { return names_training(one.name); });
    const auto test =
        std::ranges::find_if(parts, [](const Class& one) { return core::lower(one.name).starts_with("test"); });
    const bool has_test = test != parts.end();
    if (parts.empty() || !(has_test || (is_fold && (has_training || two)))) continue;
    const std::string value = grid.name(j) + '=' + (has_test ? test->name : parts.back().name);
    core::Finding& advice = note(
        loaded.dataset.findings, "dependent", {grid.name(j)},
        "Column {} seems to set test rows apart, but each of its parts is trained on. To test on one and never train "
        "on it, give --holdout {}{}.",
        shown(grid.name(j)), core::shell_word(value), is_fold ? " in place of --fold" : "");
    if (has_training || has_test) advice.level = core::Level::warning;
  }
}

}  // namespace skewbench::data
