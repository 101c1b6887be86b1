// A step is two passes: one finds the partner, and one updates the gradient while it finds the next variable to raise.
#include "classifiers/svm/smo.hpp"
#include <algorithm>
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

constexpr std::int32_t index_bits = most_smo_variables - 1;

// Neighbouring rows pull the same way, so a step beyond the pair's own optimum saves about a sixth of the steps.
// Any factor below 2 still gains.
constexpr double overshoot = 1.3;

// The variable with the largest score, among those that are allowed. Positive floats are ordered as their bits are, and
// the lowest bits can carry the index. A variable's ticket has its index there and ones above, or is 0 to bar it.
class Contest {
 public:
  HWY_INLINE Contest() : best_(hn::Zero(IntTag())) {}

  static std::int32_t ticket(std::size_t index, bool allowed) {
    return (static_cast<std::int32_t>(index) | ~index_bits) & -static_cast<std::int32_t>(allowed);
  }

  HWY_INLINE void enter(IntVector scores, const std::int32_t* tickets) {
    best_ = hn::Max(best_, hn::And(hn::Or(scores, hn::Set(IntTag(), index_bits)), hn::LoadU(IntTag(), tickets)));
  }

  HWY_INLINE std::size_t winner() const { return hn::GetLane(hn::MaxOfLanes(IntTag(), best_)) & index_bits; }

 private:
  IntVector best_;
};

HWY_INLINE IntVector bits(FloatVector values) { return hn::BitCast(IntTag(), values); }

class Stepper {
 public:
  Stepper(const float* kernel, std::span<Variable> variables, float* gradient)
      : kernel_(kernel),
        variables_(variables),
        gradient_(gradient),
        stride_(padded(variables.size())),
        rising_(stride_),
        falling_(stride_) {
    for (std::size_t i = 0; i < variables.size(); ++i) mark(i);
  }

  std::size_t run(float tolerance, std::size_t most_steps) {
    const auto riser = std::ranges::find_if(variables_, &Variable::can_rise);
    if (riser == variables_.end()) return 0;
    std::size_t i = riser - variables_.begin();
    i = update_and_choose(i, i, 0);
    std::size_t steps = 0;
    for (; steps < most_steps && variables_[i].can_rise(); ++steps) {
      std::size_t j = choose_partner(i);
      if (gap(i, j) < tolerance) {  // the best partner need not be the lowest
        const std::size_t lowest = lowest_below(i);
        if (gap(i, lowest) < tolerance) break;
        if (gap(i, j) <= 0) j = lowest;
      }
      i = update_and_choose(i, j, move(i, j));
    }
    return steps;
  }

 private:
  const float* row(std::size_t i) const { return kernel_ + i * stride_; }
  float gap(std::size_t i, std::size_t j) const { return falling_[j] != 0 ? gradient_[i] - gradient_[j] : 0; }

  void mark(std::size_t i) {
    rising_[i] = Contest::ticket(i, variables_[i].can_rise());
    falling_[i] = Contest::ticket(i, variables_[i].can_fall());
  }

  // A partner gains difference^2 / (1 - K). The bits of a float are close to its logarithm, which ranks the gains well
  // enough with no division.
  HWY_INLINE std::size_t choose_partner(std::size_t i) const {
    const float* const kernel = row(i);
    const FloatVector own = splat(gradient_[i]);
    Contest contest;
#pragma GCC unroll 2
    for (std::size_t k = 0; k < stride_; k += lanes) {
      const FloatVector difference = hn::Max(own - load(gradient_ + k), splat(0));
      const FloatVector curvature = splat(1 + 0x1p-23F) - load(kernel + k);
      contest.enter(bits(difference) - hn::ShiftRight<1>(bits(curvature)), &falling_[k]);
    }
    return contest.winner();
  }

  std::size_t lowest_below(std::size_t i) const {
    const FloatVector own = splat(gradient_[i]);
    Contest contest;
    for (std::size_t k = 0; k < stride_; k += lanes) contest.enter(bits(own - load(gradient_ + k)), &falling_[k]);
    return contest.winner();
  }

  // Raises i and lowers j within their bounds. One that reaches its bound gets exactly that.
  HWY_INLINE float move(std::size_t i, std::size_t j) {
    Variable& up = variables_[i];
    Variable& down = variables_[j];
    const double curvature = std::max(static_cast<double>(row(i)[i]) + row(j)[j] - 2.0 * row(i)[j], 1e-12);
    const double headroom = up.upper - up.value;
    const double legroom = down.value - down.lower;
    const double amount = std::min({overshoot * (gradient_[i] - gradient_[j]) / curvature, headroom, legroom});
    up.value = amount == headroom ? up.upper : up.value + amount;
    down.value = amount == legroom ? down.lower : down.value - amount;
    mark(i);
    mark(j);
    return static_cast<float>(amount);
  }

  // Now that j can rise, the highest gradient of those that can is no lower than its own.
  HWY_INLINE std::size_t update_and_choose(std::size_t i, std::size_t j, float amount) {
    const float* const raised = row(i);
    const float* const lowered = row(j);
    const std::int32_t* const tickets = rising_.data();
    float* const gradient = gradient_;
    const FloatVector floor = hn::MulAdd(splat(amount), splat(lowered[j] - raised[j]), splat(gradient[j]));
    Contest contest;
#pragma GCC unroll 2
    for (std::size_t k = 0, end = stride_; k < end; k += lanes) {
      const FloatVector updated = hn::MulAdd(splat(amount), load(lowered + k) - load(raised + k), load(gradient + k));
      store(updated, gradient + k);
      contest.enter(bits(updated - floor), tickets + k);
    }
    return contest.winner();
  }

  const float* kernel_;
  std::span<Variable> variables_;
  float* gradient_;
  std::size_t stride_;
  std::vector<std::int32_t, Aligned<std::int32_t>> rising_;  // tickets
  std::vector<std::int32_t, Aligned<std::int32_t>> falling_;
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
