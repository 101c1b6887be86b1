// The values of a column as classes, and which of them --positive names.
#pragma once

#include <map>

#include "data/grid.hpp"

namespace skewbench::data {

struct Class : Value {
  std::string name;
  std::uint8_t label = 0;  // once the classes are settled
};
using Classes = std::vector<Class>;

// The commonest first. Gives up once there are more than `most`.
Classes classes_of(const Grid& grid, std::size_t column, std::size_t most);

// Whether it has one value, and more blanks.
bool is_ticked(const Grid& grid, std::size_t column);

// The first few with their counts, for a message.
std::string describe(const Classes& classes);

// The commonest spelling of each class, by what all its spellings share.
std::map<std::string, const Class*> by_meaning(const Classes& classes);

// By its exact name, or else by another spelling. Null if there is none.
const Class* find_class(const Classes& classes, const std::string& value);

// Adds a doubt if a far commoner class's name is a slip of the finger from this one's.
void doubt_slip(const Grid& grid, const Classes& classes, const Class& one, const std::string& column,
                core::Findings& findings);

std::optional<double> number_of(const Grid& grid, const Class& one);

// Whether they are whole numbers from 0, which is the commonest.
bool are_counts(const Classes& classes);

// Whether `number` satisfies a comparison such as ">0" or "<=2.5". None if `text` is no comparison.
std::optional<bool> satisfies(double number, std::string_view text);
inline bool is_comparison(std::string_view text) { return satisfies(0, text).has_value(); }

// None for a label that must be compared, and is no number.
std::optional<bool> is_positive(const LabelSpec& rule, std::string_view label, std::optional<double> number);

void note_unlabelled(core::Findings& findings, const LabelSpec& label, std::size_t rows, std::size_t first_line);

}  // namespace skewbench::data
