// Every cell of a file, before any column has a type.
// A table is read once into this form and then narrowed in place, so loading takes little more memory than the result.
#pragma once

#include "data/findings.hpp"
#include "data/source.hpp"
#include "formats/cell_parser.hpp"

namespace skewbench::data {

// What the options ask of a column. One that they leave free may prove to be the label, or be left out.
enum class Role { free, target, splits, weights, dropped, categorical, one_hot, numeric, left_out };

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

  // Makes room for a file, whose rows are then added one by one with a gap in each cell.
  void start_file(const formats::TableSource& table);
  std::span<double> add_row(std::size_t line);

  // Keeps the rows for which `keep` is true.
  void filter(const std::vector<bool>& keep);

  std::size_t rows() const { return origins.size(); }
  std::size_t width() const { return roles.size(); }
  double& at(std::size_t row, std::size_t column) { return cells[row * width() + column]; }
  double at(std::size_t row, std::size_t column) const { return cells[row * width() + column]; }
  std::span<const double> row(std::size_t index) const { return std::span(cells).subspan(index * width(), width()); }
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

  Names names(const std::vector<std::size_t>& columns) const;

  // The column as it can be typed after a flag.
  std::string argument(std::size_t column) const;

  struct RowOrigin {
    std::uint32_t line = 0;
    std::uint16_t file = 0;
    bool held_out = false;
  };

  formats::Header header;
  std::string source;  // names the whole in a refusal
  std::vector<std::string> files;
  std::vector<Role> roles;
  MissingValues missing;
  // As the options name them; the last four may coincide.
  std::optional<std::size_t> target, weights, group, fold, time, holdout;
  std::vector<formats::CellParser> parsers;
  std::vector<double> cells;  // row-major
  std::vector<RowOrigin> origins;
  Tell tell;                  // if set, hears of a large table before it is read
  std::size_t rows_read = 0;  // with those that were taken out since

 private:
  std::optional<std::size_t> assign(std::string_view reference, Role role, std::string_view flag);
  [[noreturn]] void refuse_size() const;
};

// Filters the grid and the data set's row numbers together, so that `read_again` still finds each row.
void keep_rows(Grid& grid, Loaded& loaded, const std::vector<bool>& keep);

}  // namespace skewbench::data
