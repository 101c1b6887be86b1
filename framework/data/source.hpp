// From what a user calls a data set (a path, a pattern or a catalogue name) to the table.
#pragma once

#include <variant>

#include "data/options.hpp"
#include "data/spec.hpp"

namespace skewbench::data {

// For what a user should hear at once, such as a download.
using Tell = std::function<void(const std::string&)>;

struct Source {
  std::string name;            // a file's stem, or the catalogue name
  std::filesystem::path file;  // empty for a catalogue set
  Options options;
};

// The sets that `pattern` names, in a fixed order; a relative path starts at `folder`. Refuses one that names none.
std::vector<Source> resolve(std::string_view pattern, const std::filesystem::path& folder, const Options& options);

// The file that DATA names: a path, a catalogue name, or "-" for standard input. Refuses a name of several. For a set
// in an archive, `options` gets its member.
std::filesystem::path locate(const std::string& name, Options& options, const Tell& tell);

// How the table lies in its file: what it takes to write rows back, or to read more of them in the same way.
struct Origin {
  formats::Header header;
  TableSpec spec;
  std::vector<std::string> labels;           // what to write for a new row of each class
  Options options;                           // the user's, over the catalogue's
  std::size_t rows = 0;                      // of the data set, that `tables` hold
  std::vector<formats::TableOpener> tables;  // in order; a holdout's file is not among them
};

// Visits the file's row behind each of the data set's, in order, but for those of a holdout's file.
void read_again(const core::Dataset& dataset, const Origin& origin,
                const std::function<void(std::size_t index, const formats::Row& row)>& visit,
                std::size_t most = SIZE_MAX);

struct Loaded {
  core::Dataset dataset;
  Origin origin;
  std::vector<std::filesystem::path> files;  // all that was read, which no output may replace
  std::string credit;
  std::string time;     // the column that orders the rows, if one does
  std::string holdout;  // "split=test", or a file's name
};

// A catalogue set that is not at hand.
struct Absent {
  bool is_public = true;  // false where no public copy exists, which is no failure
  std::string reason;
};

// Downloads a catalogue set if need be, and says so through `tell`. Refuses a bad file, but leaves its doubts to
// the caller.
std::variant<Loaded, Absent> load(const Source& source, const Tell& tell);

// A file, or the set of KEEL's partition files that it stands for. Leaves the name and the credit empty.
Loaded read_table(const std::filesystem::path& file, const Options& options, const Tell& tell = {});

using formats::read_records;
using formats::Record;

}  // namespace skewbench::data
