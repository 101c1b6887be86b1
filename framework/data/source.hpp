// From what a user calls a data set (a path, a pattern or a catalogue name) to the table.
#pragma once

#include <array>
#include <variant>

#include "core/dataset.hpp"
#include "formats/amount.hpp"
#include "formats/table_source.hpp"

namespace skewbench::data {

// How to read a file. An empty member is worked out from the content. A column is a name or a number from 1.
struct Options : formats::ReadOptions {
  std::string target;
  std::vector<std::string> positive;  // classes, or comparisons such as ">0"
  std::string group;
  std::string fold;
  std::string time;
  std::string dates;    // their order: "dmy", "mdy" or "ymd"
  std::string holdout;  // COLUMN=VALUE, or a file
  std::vector<std::string> drop;
  std::vector<std::string> categorical;  // columns to keep as categories, whatever they look like
  std::vector<std::string> one_hot;      // and those that keep their indicators, however many
  std::vector<std::string> numeric;      // columns to keep as numbers, whatever they look like
  std::vector<std::string> missing;      // further spellings of a missing value
  std::string partitions;                // "no" reads one of KEEL's partition files alone
};

// Whether a value of --holdout is a file's path, starting at `folder`. One that exists may have = in it.
bool is_holdout_file(const std::string& holdout, const std::filesystem::path& folder = {});

// Each option is both a flag (--target) and a key of a study's data entry.
struct OptionKey {
  std::string_view name;
  std::string_view value;  // its placeholder in help, such as COLUMN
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

struct Source {
  std::string name;            // a file's stem, or the catalogue name
  std::filesystem::path file;  // empty for a catalogue set
  Options options;
};

// The sets that `pattern` names, in a fixed order; a relative path starts at `folder`. Refuses one that names none.
std::vector<Source> resolve(std::string_view pattern, const std::filesystem::path& folder, const Options& options);

// The file that DATA names: a path, a catalogue name, or "-" for standard input. Refuses a name of several.
std::filesystem::path locate(const std::string& name, const std::function<void(const std::string&)>& tell);

// How one feature's fields are read.
struct Reading {
  formats::NumberStyle style;
  std::optional<std::uint32_t> gap_level{};  // the level of a category that a missing value has
};

// Both are empty where one class is positive.
struct PositiveRule {
  std::vector<std::string> classes;
  std::vector<std::string> comparisons;

  bool empty() const { return classes.empty() && comparisons.empty(); }
};

// How the table lies in its file: what it takes to write rows back, or to read more of them in the same way.
struct Origin {
  formats::Header header;
  std::vector<std::size_t> features;  // the file's column, from 0, behind each of the data set's
  std::vector<Reading> readings;      // of the same
  std::size_t target = 0;
  PositiveRule rule;
  std::array<std::string, 2> labels;         // what to write for a new negative and a new positive
  bool against_rest = false;                 // the negative class stands for several
  Options options;                           // the user's, over the catalogue's
  std::vector<formats::TableOpener> tables;  // hold the rows, in order
};

// Visits the file's row behind each of the data set's, in order.
void read_again(const core::Dataset& dataset, const Origin& origin,
                const std::function<void(std::size_t index, const formats::Row& row)>& visit);

struct Loaded {
  core::Dataset dataset;
  Origin origin;
  std::vector<std::filesystem::path> files;  // all that was read, which no output may replace
  std::string credit;
  std::string time;     // the column that orders the rows, if one does
  std::string holdout;  // "split=test", or a file's name

  void warn(std::string code, std::string text) {
    dataset.findings.push_back({.code = std::move(code), .text = std::move(text), .level = core::Level::warning});
  }
};

// A catalogue set that is not at hand.
struct Absent {
  bool is_public = true;  // false where no public copy exists, which is no failure
  std::string reason;
};

// Downloads a catalogue set if need be, and says so through `tell`. Refuses a bad file.
std::variant<Loaded, Absent> load(const Source& source, const std::function<void(const std::string&)>& tell);

// A file, or the set of KEEL's partition files that it stands for. Leaves the name and the credit empty.
Loaded read_table(const std::filesystem::path& file, const Options& options);

using formats::read_records;
using formats::Record;

}  // namespace skewbench::data
