// What a user can say about a table: the flags of every command that reads one, and the keys of a study's data entry.
#pragma once

#include <map>
#include <span>

#include "formats/table_source.hpp"

namespace skewbench::data {

// How to read a file. An empty member is worked out from the content. A column is a name or a number from 1.
struct Options : formats::ReadOptions {
  std::string target;
  std::vector<std::string> positive;  // classes, or comparisons such as ">0"
  std::vector<std::string> negative;
  std::string multiclass;  // "yes" keeps every class
  std::string weights;
  std::string group;
  std::string fold;
  std::string time;     // a column, or `row_order`
  std::string dates;    // their order: "dmy", "mdy" or "ymd"
  std::string holdout;  // COLUMN=VALUE, or a file
  std::vector<std::string> drop;
  std::vector<std::string> categorical;  // columns to keep as categories, whatever they look like
  std::vector<std::string> one_hot;      // and those that keep their indicators, however many
  std::vector<std::string> numeric;      // columns to keep as numbers, whatever they look like
  std::vector<std::string> missing;      // further spellings of a missing value: VALUE or COLUMN=VALUE
  std::string partitions;                // "no" reads one of KEEL's partition files alone
  std::string gaps;                      // "fill" does not tell a method which numbers were missing
  std::vector<std::string> allow;        // the codes of doubts that do not stop a command, or "all"
  bool as_published = false;             // a catalogue set under its own options, whose numbers all stay as they are
  bool for_model = false;                // later tables will be held against this one

  bool keeps_classes() const { return multiclass == "yes"; }
  bool names_classes() const { return !positive.empty() || !negative.empty(); }
  bool allows(std::string_view code) const;
};

inline constexpr std::string_view row_order = "row-order";

// The values of --missing that hold for all columns, and those for one.
struct MissingValues {
  std::vector<std::string> everywhere;
  std::map<std::size_t, std::vector<std::string>> by_column;

  // Refuses a column that the table lacks.
  MissingValues(const std::vector<std::string>& given, const formats::TableSource& table);

  std::vector<std::string> own(std::size_t column) const;
};

// Whether a value of --holdout is a file's path, starting at `folder`. One that exists may have = in it.
bool is_holdout_file(const std::string& holdout, const std::filesystem::path& folder = {});

// Each option is both a flag (--target) and a key of a study's data entry.
struct OptionKey {
  std::string_view name;
  std::string_view value;  // its placeholder in help, such as COLUMN; none for a switch
  std::string_view help;
  std::string Options::*one = nullptr;  // the member that holds it
  std::vector<std::string> Options::*many = nullptr;
  bool repeatable = many != nullptr;
};
std::span<const OptionKey> option_keys();

// Refuses a bad value; the caller adds the place.
void set_option(Options& options, std::string_view key, const std::string& value);

// The keys and values that give these options again.
std::vector<std::pair<std::string, std::string>> given_options(const Options& options);

}  // namespace skewbench::data
