// How a table is read. It is inferred once from the training file, saved with the model, and from then on only applied.
#pragma once

#include "core/dataset.hpp"
#include "formats/amount.hpp"

namespace skewbench::data {

// What a feature was like in the training rows, to tell a broken feed by. It holds no text of theirs.
struct Usual {
  bool matters = false;    // it says something of the label
  double filled = 0;       // the share of rows with a number, or with a level that other rows have too
  bool has_zeros = false;  // otherwise a column of zeros is a blank one
  double lowest = 0;       // the range of a number
  double highest = 0;
  double small = 0;                             // few numbers but 0 are below this in size,
  double large = 0;                             // or above this
  double floor = -formats::limits::magnitude;   // drift seldom carries a number below this,
  double ceiling = formats::limits::magnitude;  // or above this
  bool is_count = false;         // whole numbers in a short range, of which a batch may well hold only the lowest
  std::vector<double> shares{};  // of each level, unless there are many
};

struct FeatureSpec : core::Column {
  std::uint64_t position = 0;                // among the file's columns, from 0
  formats::NumberStyle style{};              // counts only for amounts; plain numbers have the layout's notation
  std::optional<std::uint32_t> gap_level{};  // the level of a category that a missing value has
  std::vector<std::string> missing{};        // its own spellings and codes of a missing value
  std::optional<Usual> usual{};              // none for a constant, and in a model of format 1 or 2
  std::string salt{};                        // if not empty, `levels` holds hashes in place of the texts
};

// What a label is that none of the named classes has. The numbers are part of the model file.
enum class Rest { refused = 0, negative = 1, positive = 2, unlabelled = 3 };

struct LabelSpec {
  std::string name;
  std::uint64_t position = 0;
  std::vector<std::string> missing;

  // Where there are more than two classes, their names in text order. The members below are for two.
  std::vector<std::string> all_classes;

  std::string positive;
  std::string negative;
  Rest rest = Rest::refused;

  // What is positive, where that is more than the one class `positive`.
  std::vector<std::string> classes;
  std::vector<std::string> comparisons;  // such as ">0"

  std::vector<std::string> negatives;  // the classes of --negative

  // The name of each label.
  std::vector<std::string> names() const { return all_classes.empty() ? std::vector{negative, positive} : all_classes; }
};

// The column of --weights.
struct WeightSpec {
  std::string name;  // empty if there is none
  std::uint64_t position = 0;
  formats::NumberStyle style{};
  double factor = 1;  // from the file's weights to those that are used
};

// What a few later rows are too little to guess from.
struct Layout {
  bool named = true;       // false if the training file had no header row
  bool sparse = false;     // it was in LIBSVM's format
  bool from_zero = false;  // and had the index 0
  std::uint64_t width = 0;
  char separator = 0;
  formats::Notation notation;
  std::string encoding;
};

struct TableSpec {
  std::vector<FeatureSpec> features;
  LabelSpec label;
  WeightSpec weights;
  Layout layout;
  std::vector<std::string> missing;  // as given with --missing, for all columns
};

}  // namespace skewbench::data
