// The tables and words that only a data set of more than two classes has.
#pragma once

#include "report/phrases.hpp"

namespace skewbench::report {

constexpr std::size_t most_class_names = 4;

// `"a", "b" and "c"`.
std::string class_names(std::span<const std::string> names, const Indices& which);

// A row for each true class, and a column for each class that rows were called.
Table confusion_table(const stats::ConfusionMatrix& matrix, std::span<const std::string> names, std::string title);

// For each data set, the recall of each method by class, and then the confusion matrix of the best.
Document class_tables(const Analysis& study);

// What the metrics mean for more classes and under weights, if the study has either.
std::string measuring_sentences(const Analysis& study);

}  // namespace skewbench::report
