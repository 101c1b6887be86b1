// A step is two passes: one finds the partner, and one updates the gradient while it finds the next variable to raise.
#include "classifiers/svm/smo.hpp"
#include <algorithm>
#include <limits>
#include <stdexcept>

#include "dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "classifiers/svm/simd/smo.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace skewbench::numerics::HWY_NAMESPACE {
namespace {

constexpr float barred = -std::numeric_limits<float>::infinity();
constexpr std::int32_t index_bits = most_smo_variables - 1;

HWY_INLINE IntVector integers(std::size_t value) { return hn::Set(IntTag(), static_cast<std::int32_t>(value)); }

class Stepper {
 public:
  Stepper(const float* kernel, std::span<Variable> variables, float* gradient)
      : kernel_(kernel),
        variables_(variables),
        gradient_(gradient),
        stride_(padded(variables.size())),
        rising_(stride_, barred),
        falling_(stride_, barred) {
    for (std::size_t i = 0; i < variables.size(); ++i) mark(i);
  }

  std::size_t run(float tolerance, std::size_t most_steps) {
    std::size_t i = update_and_choose(0, 0, 0);
    std::size_t steps = 0;
    for (; steps < most_steps && variables_[i].can_rise(); ++steps) {
      std::size_t j = 0;
      if (!choose_partner(i, tolerance, j)) break;
      i = update_and_choose(i, j, move(i, j));
    }
    return steps;
  }

 private:
  const float* row(std::size_t i) const { return kernel_ + i * stride_; }

  void mark(std::size_t i) {
    rising_[i] = variables_[i].can_rise() ? 0 : barred;
    falling_[i] = variables_[i].can_fall() ? 0 : barred;
  }

  // A partner gains difference^2 / (1 - K). The bits of a float are close to its logarithm, which ranks the gains well
  // enough with no division, and leaves room to carry the index along in the lowest bits.
  HWY_INLINE bool choose_partner(std::size_t i, float tolerance, std::size_t& partner) const {
    const IntTag d;
    const float* const kernel = row(i);
    const FloatVector own = splat(gradient_[i]);
    FloatVector widest = splat(0);
    IntVector best = integers(0);
    IntVector index = hn::Iota(d, 0);
    for (std::size_t k = 0; k < stride_; k += lanes, index = index + integers(lanes)) {
      const FloatVector difference = hn::Max(own - load(gradient_ + k) + load(&falling_[k]), splat(0));
      const FloatVector curvature = hn::Max(splat(1) - load(kernel + k), splat(1e-7F));
      const IntVector rank = hn::BitCast(d, difference) - hn::ShiftRight<1>(hn::BitCast(d, curvature));
      best = hn::Max(best, hn::OrAnd(index, rank, hn::Set(d, ~index_bits)));
      widest = hn::Max(widest, difference);
    }
    partner = hn::GetLane(hn::MaxOfLanes(d, best)) & index_bits;
    return !hn::AllTrue(FloatTag(), widest < splat(tolerance));
  }

  // Raises i and lowers j by the best amount within their bounds. One that reaches its bound gets exactly that.
  HWY_INLINE float move(std::size_t i, std::size_t j) {
    Variable& up = variables_[i];
    Variable& down = variables_[j];
    const double curvature = std::max(static_cast<double>(row(i)[i]) + row(j)[j] - 2.0 * row(i)[j], 1e-12);
    const double headroom = up.upper - up.value;
    const double legroom = down.value - down.lower;
    const double amount = std::min({(gradient_[i] - gradient_[j]) / curvature, headroom, legroom});
    up.value = amount == headroom ? up.upper : up.value + amount;
    down.value = amount == legroom ? down.lower : down.value - amount;
    mark(i);
    mark(j);
    return static_cast<float>(amount);
  }

  HWY_INLINE std::size_t update_and_choose(std::size_t i, std::size_t j, float amount) {
    const IntTag d;
    const float* const raised = row(i);
    const float* const lowered = row(j);
    const float* const rising = rising_.data();
    float* const gradient = gradient_;
    FloatVector highest = splat(barred);
    IntVector best = integers(0);
    IntVector index = hn::Iota(d, 0);
    for (std::size_t k = 0, end = stride_; k < end; k += lanes, index = index + integers(lanes)) {
      const FloatVector updated = hn::MulAdd(splat(amount), load(lowered + k) - load(raised + k), load(gradient + k));
      store(updated, gradient + k);
      const FloatVector candidate = updated + load(rising + k);
      best = hn::IfThenElse(hn::RebindMask(d, candidate > highest), index, best);
      highest = hn::Max(highest, candidate);
    }
    const auto winners = hn::RebindMask(d, highest == hn::MaxOfLanes(FloatTag(), highest));
    HWY_ALIGN std::int32_t indices[lanes];
    hn::Store(best, d, indices);
    return indices[std::max<std::intptr_t>(hn::FindFirstTrue(d, winners), 0)];
  }

  const float* kernel_;
  std::span<Variable> variables_;
  float* gradient_;
  std::size_t stride_;
  Floats rising_;  // 0 for a variable that can, and otherwise `barred`
  Floats falling_;
};

std::size_t take_steps(const float* kernel, std::span<Variable> variables, float* gradient, float tolerance,
                       std::size_t most_steps) {
  return Stepper(kernel, variables, gradient).run(tolerance, most_steps);
}

}  // namespace
}  // namespace skewbench::numerics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skewbench::numerics {
namespace {
SKEWBENCH_EXPORT(take_steps);
}

std::size_t smo(std::span<const float> kernel, std::span<Variable> variables, std::span<float> gradient,
                float tolerance, std::size_t most_steps) {
  const std::size_t count = variables.size();
  if (count > most_smo_variables || gradient.size() < padded(count) || kernel.size() < count * padded(count))
    throw std::invalid_argument("the variables do not fit their kernel or their gradient");
  if (count < 2) return 0;
  return SKEWBENCH_DISPATCH(take_steps)(kernel.data(), variables, gradient.data(), tolerance, most_steps);
}

}  // namespace skewbench::numerics
#endif
