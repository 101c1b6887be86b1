// What each source column adds to one row's score: its Shapley value. docs/deploy.md gives the definitions.
#pragma once

#include "effects/exact.hpp"

namespace skewbench::effects {

// With more than two classes, the score in question is that of the predicted class.
class Explainer {
 public:
  // The model must outlive it.
  explicit Explainer(const pipeline::LiveModel& live);

  bool exact() const { return exact_.has_value(); }

  // One sentence on how the effects are found.
  std::string method() const;

  // Of encoded rows. A row's effects do not depend on the rows beside it.
  Effects operator()(const core::Matrix& rows) const;

 private:
  const pipeline::LiveModel& live_;
  std::optional<ExactEffects> exact_;
};

// The features that raise this row's score, the strongest first, and at most `count`.
std::vector<std::size_t> reasons(std::span<const double> effects, std::size_t count);

}  // namespace skewbench::effects
