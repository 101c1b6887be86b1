// The parts in which a classifier is shown the classes, and the rule that makes one score for each class of theirs.
#pragma once

#include "core/matrix.hpp"

namespace skewbench::pipeline {

enum class Scheme : std::uint8_t {
  whole,  // one part: the classes that have rows
  ovr,    // a part for each class, which is positive against the rest
  ovo     // a part for each pair: the larger class, and then the smaller as the positive one
};

// The classes of one problem for a method, in the order of the labels that it gives them. One stands against the rest.
using Part = core::Labels;

inline constexpr std::uint8_t not_shown = UINT8_MAX;

// Of the classes that have rows, and none if only one has. Two classes are the whole part {0, 1}.
std::vector<Part> parts_of(Scheme scheme, std::span<const std::size_t> sizes);

// The label that the part gives each class, or not_shown.
core::Labels labels_in(const Part& part, std::size_t classes);

inline std::size_t count_labels(const Part& part) { return std::max<std::size_t>(part.size(), 2); }

// The places of the rows that the part has, and those rows with the part's labels.
core::Rows places_in(const Part& part, const core::Samples& rows);
core::Samples rows_of_part(const Part& part, const core::Samples& rows);

struct Decomposition {
  std::size_t classes = 2;
  Scheme scheme = Scheme::whole;
  bool log_odds = false;  // of the parts' scores, and then of the classes' too
  std::vector<Part> parts{{0, 1}};
  core::Labels absent{};  // the classes that it has not learnt

  // Whether it fits together, as one from a file may not.
  bool is_sound() const;

  void fields(auto& visit) { visit(classes, scheme, log_odds, parts, absent); }
};

// An absent class's score. As log-odds, this is a probability below a double's rounding.
inline constexpr double below_the_lowest = 40;

// Adds up the parts' scores for some rows. With m a part's score for class k, which for its negative class is negated:
//
//   log-odds      −log(1 + Σ exp(−m)), over the parts of k. That is the logarithm of the class's probability against
//                 the rest, or of its pairwise probabilities coupled as by Price et al. (1995).
//   other, ovr    m
//   other, ovo    the pairs that k wins, plus S / (3 (|S| + 1)) to break ties, where S = Σ m; as scikit-learn has it
//
// An absent class scores far below the others.
class Tally {
 public:
  // The decomposition must outlive the tally, and may learn of absent classes until the end.
  Tally(const Decomposition& decomposition, std::size_t rows) : decomposition_(&decomposition), rows_(rows) {}

  void add(const Part& part, std::vector<double> scores);
  void clear() { *this = {*decomposition_, rows_}; }

  // score_width() for each row.
  std::vector<double> finish();

 private:
  void add_margin(std::size_t place, double margin, bool wins);

  const Decomposition* decomposition_;
  std::size_t rows_;
  std::vector<double> sums_;
  std::vector<std::uint8_t> wins_;
};

}  // namespace skewbench::pipeline
