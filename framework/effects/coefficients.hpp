// A linear model in the units of its training file.
#pragma once

#include "pipeline/model_file.hpp"

namespace skewbench::effects {

struct Term {
  enum class Kind {
    unit,   // times the number
    gap,    // in place of that, where the number is missing
    level,  // where the category has this level
    code    // times the target code of the category's level, for this class
  };

  std::string feature;
  Kind kind = Kind::unit;
  std::string level;  // or the class of a code, where there are more than two
  double value = 0;
};

// The intercept and the terms sum to a score, which with bags is their mean.
struct Equation {
  std::string name;  // of the class, or as in "A against B"
  double intercept = 0;
  std::vector<Term> terms;
};

// One for two classes, and otherwise one for each class or pair. None unless the model is linear.
std::vector<Equation> equations(const pipeline::LiveModel& live);

}  // namespace skewbench::effects
