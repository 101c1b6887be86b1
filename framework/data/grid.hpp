// Every cell of a file, before any column has a type, and the steps that make a data set of them.
// A table is read once into this form and then narrowed in place, so loading takes little more memory than the result.
#pragma once

#include "data/source.hpp"
#include "formats/cell_parser.hpp"

namespace skewbench::data {

// What the options ask of a column.
enum class Role { free, target, splits, dropped, categorical, one_hot, numeric };

// One of a column's different values.
struct Value {
  double cell = 0;
  std::size_t count = 0;
  std::size_t first_row = 0;
};

struct Profile {
  std::size_t numbers = 0;
  std::size_t words = 0;
  std::vector<std::size_t> word_counts;  // by code, for the words that the grid keeps
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
  std::size_t fractions = 0;

  std::size_t values() const { return numbers + words; }
};

class Grid {
 public:
  // Refuses options that name no column, or give one column two roles.
  Grid(const formats::TableSource& table, const Options& options);

  // Adds all the rows of a file with these columns.
  void append(formats::TableSource& table);

  // Keeps the rows for which `keep` is true.
  void filter(const std::vector<bool>& keep);

  std::size_t rows() const { return origins.size(); }
  std::size_t width() const { return roles.size(); }
  double& at(std::size_t row, std::size_t column) { return cells[row * width() + column]; }
  double at(std::size_t row, std::size_t column) const { return cells[row * width() + column]; }
  const std::string& name(std::size_t column) const { return header.columns[column].name; }
  std::string text(std::size_t column, double cell) const { return parsers[column].text(cell); }

  // As they first appear, gaps aside; it gives up once there are more than `most`. `indices` gets that of each row
  // with a value.
  std::vector<Value> values(std::size_t column, std::size_t most, core::Rows* indices = nullptr) const;

  std::size_t count_distinct(std::size_t column) const;
  std::vector<Profile> profile() const;  // of each column

  // The cells whose word passes `test`. Words that were not kept are taken to be like those that were.
  std::size_t count_words(std::size_t column, const Profile& profile, bool (*test)(std::string_view)) const;

  // `file:line: column "name"`, to start a refusal.
  std::string place(std::size_t row, std::size_t column) const;

  std::string listed(const std::vector<std::size_t>& columns) const;  // their names, for a message

  // The column as it can be typed after a flag.
  std::string argument(std::size_t column) const;

  struct RowOrigin {
    std::uint32_t file;
    std::uint32_t line;
  };

  formats::Header header;
  std::string source;  // names the whole in a refusal
  std::vector<std::string> files;
  std::vector<Role> roles;
  std::optional<std::size_t> target, group, fold, time,
      holdout;  // as the options name them; the last four may coincide
  std::vector<formats::CellParser> parsers;
  std::vector<double> cells;  // row-major
  std::vector<RowOrigin> origins;

 private:
  std::optional<std::size_t> assign(std::string_view reference, Role role, std::string_view flag);
  [[noreturn]] void refuse_size() const;
  void reserve(const formats::TableSource& table);
};

// label.cpp: fills in the labels, row numbers and class names, and takes rows without a label out of the grid.
void take_labels(Grid& grid, Loaded& loaded);

// times.cpp
void take_times(const Grid& grid, Loaded& loaded);
void advise_time(const Grid& grid, const std::vector<Profile>& profiles, Loaded& loaded);

// features.cpp: moves the cells of the columns that are features into the data set, as numbers or categories.
void take_features(Grid& grid, Loaded& loaded);

// Whether a column is meant as numbers, so that any other word in it is a fault.
bool holds_numbers(const Grid& grid, std::size_t column, const Profile& profile);

// amounts.cpp: turns the words of columns such as 17.5% or $1,187.69 into numbers. False if there are none.
bool read_amounts(Grid& grid, const std::vector<Profile>& profiles, Loaded& loaded);

// ids.cpp: why a column seems to name rows, entities or folds instead of describing them.
struct IdLike {
  std::string reason;  // to follow "Left out X: "
  bool repeats = false;
  bool usable = false;  // as a category, like a merchant's or a product's
};
std::optional<IdLike> find_id_like(const Grid& grid, std::size_t column, const Profile& profile);
IdLike repeating_id(const Grid& grid, std::size_t column, std::size_t distinct);

// Whether so many different values make a category that is target-encoded, and no id.
inline bool are_many_levels(std::size_t distinct, const Profile& profile) {
  return distinct > core::most_indicators && 10 * distinct <= 9 * profile.values();
}

// The words of patient_id, patientID or "Patient id", in lower case.
std::vector<std::string> words_of(std::string_view name);

// notices.cpp: says what looks wrong. Refuses a table in which nothing varies, naming `source`.
void add_notices(Loaded& loaded, const std::string& source);

// codes.cpp. The ranges are each feature's lowest and highest value.
void note_codes(core::Dataset& dataset, const std::vector<std::array<double, 2>>& ranges);

}  // namespace skewbench::data
