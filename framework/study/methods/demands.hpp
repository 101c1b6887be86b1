// What a data set demands of a study: that its methods and metrics take its classes and its weights.
#pragma once

#include "study/study.hpp"

namespace skewbench::study {

// Before the methods start, since each is told then whether it will get weights.
void announce_weights(Study& study);

// Refuses a classifier that takes none, or one for each class only, where the rows have weights.
void demand_weights(const Study& study, const host::Code& code);

// Refuses a metric or a parameter that speaks of positives, where the data set has more than two classes.
void demand_classes(const Study& study, const DataEntry& entry, std::size_t classes);

// Refuses a classifier that gives an error when it is asked whether a setting takes more than two classes.
void ask_about_classes(const Study& study, const DataEntry& entry, const host::Code& code);

}  // namespace skewbench::study
