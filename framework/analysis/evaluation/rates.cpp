#include <unordered_map>

#include "analysis/evaluation.hpp"

namespace skewbench::analysis {
namespace {

// Of the rows that `counts` admits, the share that are a `hit`.
Rate rate_of(const LabelledRows& rows, const auto& counts, const auto& hit) {
  Rate rate;
  std::unordered_map<std::uint32_t, double> by_group;
  for (std::size_t row = 0; row < rows.labels.size(); ++row) {
    if (!counts(row)) continue;
    const double weight = stats::weight_of(rows.weights, row);
    const double before = rows.groups.empty() ? 0 : by_group[rows.groups[row]];
    if (!rows.groups.empty()) by_group[rows.groups[row]] += weight;
    rate.squares += weight * (weight + 2 * before);
    rate.whole += weight;
    if (hit(row)) rate.part += weight;
  }
  return rate;
}

}  // namespace

stats::Range Rate::interval(double errors) const {
  const double added = errors * errors / rows();
  const double middle = (value() + added / 2) / (1 + added);
  const double reach = std::sqrt(added * value() * (1 - value()) + added * added / 4) / (1 + added);
  return {std::clamp(middle - reach, 0.0, value()), std::clamp(middle + reach, value(), 1.0)};
}

std::vector<ClassRates> class_rates(const LabelledRows& rows) {
  const std::size_t classes = rows.scored().classes();
  const core::Labels called = stats::predictions(rows.scores, classes, rows.threshold, rows.offsets);
  return mapped(classes == 2 ? Indices{1} : up_to(classes), [&](std::size_t k) {
    const auto is_member = [&](std::size_t row) { return rows.labels[row] == k; };
    const auto is_called = [&](std::size_t row) { return called[row] == k; };
    const auto any = [](std::size_t /*row*/) { return true; };
    return ClassRates{rate_of(rows, is_member, is_called), rate_of(rows, is_called, is_member),
                      rate_of(rows, std::not_fn(is_member), is_called), rate_of(rows, any, is_member)};
  });
}

}  // namespace skewbench::analysis
