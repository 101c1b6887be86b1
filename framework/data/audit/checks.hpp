// The audit's checks, by file.
#pragma once

#include <fmt/core.h>

#include <optional>

#include "data/audit/audit.hpp"
#include "data/audit/forest.hpp"

namespace skewbench::data::audit {

// Something that several rows have in common, and that is plainly to be kept on one side of a split.
struct Link {
  ValueOf key;
  std::string text;  // a sentence without its full stop
  std::vector<std::string> columns{};
  std::optional<Fall> fall{};
};

// copies.cpp: the rows of each class that repeat an earlier one, and how many would by chance.
struct Copies {
  ByClass seen{};
  ByClass by_chance{};
};
Copies count_copies(const Excerpt& excerpt);
bool are_beyond_chance(const Excerpt& excerpt, const Copies& copies);
std::optional<Link> link_copies(const Excerpt& excerpt);  // of the whole data set

// candidates.cpp. Rows with no key are in no group.
Fall fall_by_key(const Excerpt& excerpt, const ValueOf& key, std::optional<std::size_t> left_out = {});
std::string describe(const Fall& fall);
core::Finding dependent(std::vector<std::string> columns, const Fall& fall, std::string text);

// ids.cpp: the id, or the part of one, that raises the score most.
std::optional<Link> link_by_id(const Excerpt& excerpt, const Context& context);

// entities.cpp
std::optional<core::Finding> find_entities(const Excerpt& excerpt, const Context& context);

// sequences.cpp
std::optional<core::Finding> find_sequence_in_time(const Excerpt& excerpt, const Context& context);
std::optional<core::Finding> find_sequence_in_rows(const Excerpt& excerpt, const Context& context);

// neighbours.cpp. Whether many of `rows`, and few of `others`, are on a line between two of their class.
bool lie_on_lines(const Excerpt& excerpt, const core::Rows& rows, const core::Rows& others);
std::optional<core::Finding> find_near_copies(const Excerpt& excerpt);

// oversampled.cpp
std::optional<core::Finding> find_oversampling(const Excerpt& excerpt, const Copies& copies);

// A column that gives a side away. Among many classes, two kinds count only in company or only without it.
struct Leak {
  enum class Kind {
    plain,
    filling,  // of gaps by class
    symptom   // a few grades that go with one class, but not without exception
  };
  core::Finding finding;
  Kind kind = Kind::plain;
};

// leaks/leaks.cpp. `excerpt` may have several rows of an entity, and `entities` has one; `leaders` gives each row that
// one.
std::vector<Leak> find_leaks(const Excerpt& excerpt, const Excerpt& entities, const core::Rows& leaders,
                             bool has_unknown_entities);
core::Finding leak(const std::vector<std::string>& columns, const std::string& evidence);

// leaks/many_classes.cpp. The second takes the leaks of each class against the rest, and tells of a column once.
core::Findings find_recoded_labels(const Excerpt& excerpt);
void add_class_leaks(const core::Dataset& dataset, const std::vector<Leak>& leaks, core::Findings& findings);

// leaks/formula.cpp
std::optional<core::Finding> find_formula(const Excerpt& excerpt, const std::vector<double>& label_numbers);

}  // namespace skewbench::data::audit
