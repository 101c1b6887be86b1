// Each level of a study's conditions as a data set of its own.
#pragma once

#include "study/plan.hpp"

namespace skewbench::study {

// Puts "glass[noise=0]", "glass[noise=0.1]" and so on in the place of "glass". They share its table and its splits, and
// a level that alters nothing also has its cells. Refuses a level that leaves too little to tune on.
void add_levels(Plan& plan, const Tell& tell);

}  // namespace skewbench::study
