// From an axis's values to places along it, and the ticks that label it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace skewbench::report {

struct Axis {
  std::string label{};
  bool log = false;
  std::optional<double> low{};  // an end that is not given follows the data
  std::optional<double> high{};

  bool can_show(double value) const;
};

struct Tick {
  double value = 0;
  std::string label;
};

class Scale {
 public:
  // The values must be ones that the axis can show.
  Scale(const Axis& axis, std::span<const double> values);

  // 0 at the low end and 1 at the high end.
  double share(double value) const;

  // Round values, at most `most` of them.
  std::vector<Tick> ticks(std::size_t most) const;

 private:
  bool log_;
  double low_;  // as logarithms on a logarithmic axis
  double high_;
};

}  // namespace skewbench::report
