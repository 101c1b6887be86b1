// What a data set demands of a study: that its methods and metrics take its classes and its weights.
#pragma once

#include "study/study.hpp"

namespace skewbench::study {

// Before the methods start, since each is told then whether it will get weights. Refuses a classifier that takes none.
void demand_weights(Study& study);

// Refuses a metric or a parameter that speaks of positives, where the data set has more than two classes.
void demand_classes(const Study& study, const DataEntry& entry, std::size_t classes);

}  // namespace skewbench::study
