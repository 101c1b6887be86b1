// Newton's method with conjugate gradients (Lin, Weng and Keerthi 2008), which need not form the Hessian.
#pragma once

#include <skewbench/sdk/types.hpp>
#include <utility>

namespace skewbench::logistic {

// Solves bent(d) = descent, until the preconditioned square of the residual has fallen to `share` of what it was.
template <class Bent, class Precondition>
Vector conjugate_gradients(const Vector& descent, double share, Bent bent, Precondition precondition) {
  Vector residual = descent;
  Vector solution = Vector::Zero(descent.size());
  Vector search = precondition(residual);
  double size = residual.dot(search);
  const double enough = share * size;
  for (Index step = 0; step < 10 * descent.size() && size > enough; ++step) {
    const Vector image = bent(search);
    const double bend = search.dot(image);
    if (bend <= 0) break;
    solution += size / bend * search;
    residual -= size / bend * image;
    const Vector scaled = precondition(residual);
    const double previous = std::exchange(size, residual.dot(scaled));
    search = scaled + size / previous * search;
  }
  return solution;
}

// Ends with the first step that promises less than this share of the value. False if it ran out of steps.
template <class Objective>
bool minimise(const Objective& objective, Vector& point, double tolerance) {
  auto local = objective.at(point);
  for (int iteration = 0; iteration < 200; ++iteration) {
    const Vector direction = objective.newton_step(local);
    const double gain = direction.dot(local.descent);  // twice the fall that the quadratic model promises
    if (gain <= tolerance * local.value) {
      point += direction;
      return true;
    }
    for (double length = 1;; length /= 2) {
      if (length < 1e-12) return false;
      auto reached = objective.at(point + length * direction);
      if (reached.value <= local.value - 1e-4 * length * gain) {
        point += length * direction;
        local = std::move(reached);
        break;
      }
    }
  }
  return false;
}

}  // namespace skewbench::logistic
