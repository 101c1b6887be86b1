#include "data/columns/ids.hpp"

#include <algorithm>
#include <cctype>

#include "core/text.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

enum class Naming { plain, serial, id, entity, fold };

Naming naming_of(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  if (words.empty()) return Naming::plain;
  const std::string whole = core::join(words, "");
  if (among(whole, {"fold", "kfold", "cvfold", "foldid"})) return Naming::fold;
  for (const std::string_view entity :
       {"patient", "subject",  "participant", "person",   "customer", "client",  "user",
        "account", "donor",    "animal",      "speaker",  "device",   "machine", "household",
        "member",  "employee", "student",     "borrower", "cust",     "pat",     "subj"})
    if (whole.starts_with(entity) &&
        among(whole.substr(entity.size()), {"", "id", "no", "nr", "nbr", "num", "number", "code", "name", "key"}))
      return Naming::entity;
  if (among(words.back(), {"id", "uuid", "guid", "identifier"}) || words.front() == "id") return Naming::id;
  if (among(whole, {"index", "idx", "row", "rowid", "rownames", "key", "case", "record", "sample", "serial", "obs"}) ||
      among(words.back(), {"no", "nr", "number"}))
    return Naming::serial;
  return Naming::plain;
}

// Long whole numbers of one length. Amounts and coordinates may be such too, so these need a telling name.
bool are_long_numbers(std::string_view name, const Profile& profile) {
  if (profile.words > 0 || profile.lowest < 1e6 ||
      std::floor(std::log10(profile.lowest)) != std::floor(std::log10(profile.highest)))
    return false;
  return std::ranges::any_of(words_of(name), [](const std::string& word) {
    return among(word, {"id", "no", "nr", "nbr", "num", "number", "code", "key", "ref"});
  });
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  std::string spaced;
  unsigned char before = ' ';
  for (const unsigned char letter : name) {
    if (std::islower(before) != 0 && std::isupper(letter) != 0) spaced += ' ';
    spaced += letter >= 0x80 || std::isalnum(letter) != 0 ? static_cast<char>(letter) : ' ';
    before = letter;
  }
  std::vector<std::string> words = core::split(core::lower(spaced), ' ');
  std::erase(words, "");
  return words;
}

std::optional<IdLike> find_id_like(const Grid& grid, std::size_t column, const Profile& profile) {
  if (profile.fractions > 0) return std::nullopt;
  if (grid.header.columns[column].type == ColumnType::index) return IdLike{"it is the unnamed index of the rows."};

  const Naming naming = naming_of(grid.name(column));
  const std::size_t rows = grid.rows();
  const bool unbroken = profile.numbers == rows && profile.highest - profile.lowest + 1 == static_cast<double>(rows);
  if (naming == Naming::plain && !unbroken && !are_long_numbers(grid.name(column), profile)) return std::nullopt;

  const std::size_t distinct = grid.count_distinct(column);
  const bool named_id = naming == Naming::id || naming == Naming::entity;
  if (naming == Naming::fold && distinct >= 2 && distinct <= 20)
    return IdLike{fmt::format("it seems to number folds, which --fold {} would use.", grid.argument(column))};
  if (distinct == profile.values() && distinct >= (named_id ? 3 : 20))
    return IdLike{"it looks like an id, with a different value in each row."};
  if (!named_id || distinct < (naming == Naming::entity ? 5 : 10)) return std::nullopt;
  IdLike id = repeating_id(grid, column, distinct);
  // merchant_id and admission_type_id name kinds of rows, of which there are very many or each is common.
  const bool kinds = are_many_levels(distinct, profile) || profile.values() >= 100 * distinct;
  id.usable = naming == Naming::id && words_of(grid.name(column)).size() > 1 && kinds;
  return id;
}

IdLike repeating_id(const Grid& grid, std::size_t column, std::size_t distinct) {
  return {
      fmt::format("it looks like an id, and its {} values repeat over {} rows. --group {} keeps each in one fold, and",
                  distinct, grid.rows(), grid.argument(column)),
      true};
}

}  // namespace skewbench::data
