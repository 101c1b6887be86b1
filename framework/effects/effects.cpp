#include "effects/effects.hpp"

#include <fmt/core.h>

#include "effects/sampled.hpp"

namespace skewbench::effects {

Explainer::Explainer(const pipeline::LiveModel& live) : live_(live), exact_(ExactEffects::of(live)) {}

std::string Explainer::method() const {
  if (exact()) return "The effects are exact.";
  return fmt::format("The effects are sampled, against {}; effects_error is their largest standard error.",
                     name_of_background(live_.saved));
}

Effects Explainer::operator()(const core::Matrix& rows) const {
  const core::Labels scores =
      live_.saved.class_count() == 2 ? core::Labels(rows.rows) : live_.predict(live_.score(rows));
  return exact_ ? (*exact_)(rows, scores) : sampled_effects(live_, rows, scores);
}

std::vector<std::size_t> reasons(std::span<const double> effects, std::size_t count) {
  constexpr double rounding = 1e-12;
  std::vector<std::size_t> raising;
  for (std::size_t k = 0; k < effects.size(); ++k)
    if (effects[k] > rounding) raising.push_back(k);
  std::ranges::stable_sort(raising, std::greater(), [&](std::size_t k) { return effects[k]; });
  raising.resize(std::min(count, raising.size()));
  return raising;
}

}  // namespace skewbench::effects
