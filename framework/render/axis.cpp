#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "render/chart.hpp"

namespace skewbench::render {
namespace {

// The multiples of the smallest step of 1, 2 or 5 times a power of ten that gives at most `most` of them.
std::vector<Tick> linear_ticks(double low, double high, std::size_t most) {
  for (int power = static_cast<int>(std::floor(std::log10((high - low) / (most + 1))));; ++power) {
    for (const double factor : {1, 2, 5}) {
      const double step = factor * std::pow(10.0, power);
      const auto first = static_cast<long>(std::ceil(low / step - 1e-9));
      const auto last = static_cast<long>(std::floor(high / step + 1e-9));
      if (last - first >= static_cast<long>(most)) continue;
      std::vector<Tick> ticks;
      for (long i = first; i <= last; ++i)
        ticks.push_back({i * step, std::abs(power) > 5 ? fmt::format("{:.10g}", i * step)
                                                       : fmt::format("{:.{}f}", i * step, std::max(0, -power))});
      return ticks;
    }
  }
}

// Each of `factors` times every `stride`th power of ten, between two logarithms.
std::vector<Tick> decade_ticks(double low, double high, std::initializer_list<int> factors, int stride) {
  std::vector<Tick> ticks;
  for (int power = static_cast<int>(std::floor(low / stride)) * stride; power <= high; power += stride) {
    for (const int factor : factors) {
      const double value = factor * std::pow(10.0, power);
      if (std::log10(value) < low - 1e-9 || std::log10(value) > high + 1e-9) continue;
      ticks.push_back({value, power < -4 || power > 5 ? fmt::format("{}e{}", factor, power)
                                                      : fmt::format("{:.{}f}", value, std::max(0, -power))});
    }
  }
  return ticks;
}

}  // namespace

bool Axis::can_show(double value) const { return std::abs(value) < 1e300 && (!log || value > 1e-300); }

AxisScale::AxisScale(const Axis& axis, std::span<const double> values) : log_(axis.log), names_(axis.names) {
  const auto along = [&](double value) { return log_ ? std::log10(value) : value; };
  low_ = along(axis.low.value_or(values.empty() ? 1 : std::ranges::min(values)));
  high_ = along(axis.high.value_or(values.empty() ? 1 : std::ranges::max(values)));
  const double size = std::max({std::abs(low_), std::abs(high_), log_ ? 1 : 1e-280});
  const bool flat = high_ - low_ <= 1e-9 * size;
  const double margin = !flat ? 0.06 * (high_ - low_) : log_ ? 0.5 : 0.05 * std::max(size, 1.0);
  if (flat || !axis.low) low_ -= margin;
  if (flat || !axis.high) high_ += margin;
}

double AxisScale::share(double value) const { return ((log_ ? std::log10(value) : value) - low_) / (high_ - low_); }

std::vector<Tick> AxisScale::ticks(std::size_t most) const {
  if (!names_.empty()) {
    std::vector<Tick> named;
    for (std::size_t i = 0; i < names_.size(); i += (names_.size() + most - 1) / most)
      if (i >= low_ && i <= high_) named.push_back({static_cast<double>(i), elided(names_[i], 110)});
    return named;
  }
  if (!log_) return linear_ticks(low_, high_, most);
  std::vector<Tick> ticks = decade_ticks(low_, high_, {1, 2, 5}, 1);
  if (ticks.size() < 3) return linear_ticks(std::pow(10.0, low_), std::pow(10.0, high_), most);
  if (ticks.size() > most) ticks = decade_ticks(low_, high_, {1, 3}, 1);
  for (int stride = 1; ticks.size() > most; ++stride) ticks = decade_ticks(low_, high_, {1}, stride);
  return ticks;
}

}  // namespace skewbench::render
