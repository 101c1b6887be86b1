#include "effects/coefficients.hpp"

#include <fmt/core.h>

#include <map>

namespace skewbench::effects {
namespace {

// On encoded rows.
struct Line {
  double intercept = 0;
  std::vector<double> slopes;
};

std::string name_of_sum(const pipeline::Decomposition& decomposition, const pipeline::Part& part, std::size_t sum,
                        const std::vector<std::string>& classes) {
  if (decomposition.scheme == pipeline::Scheme::whole) return classes[classes.size() == 2 ? 1 : part[sum]];
  return fmt::format("{} against {}", classes[part.back()], part.size() == 1 ? "the rest" : classes[part.front()]);
}

Equation in_source_units(const pipeline::SavedModel& model, std::string name, const Line& line) {
  const pipeline::Preparation& preparation = model.preparation;
  const std::vector<std::string> classes = model.spec.label.names();
  Equation equation{std::move(name), line.intercept, {}};
  auto slope = line.slopes.begin();
  auto slope_of_gap = line.slopes.end() - std::ranges::count_if(preparation.features, &pipeline::Feature::shows_gaps);
  for (std::size_t k = 0; k < preparation.features.size(); ++k) {
    const data::FeatureSpec& source = model.spec.features[k];
    const pipeline::Feature& feature = preparation.features[k];
    const auto add = [&](Term::Kind kind, std::string level, double value) {
      equation.terms.push_back({source.name, kind, std::move(level), value});
    };
    if (preparation.target_encoded(k)) {
      for (std::size_t code = 0; code < preparation.width_of(k); ++code)
        add(Term::Kind::code, classes.size() == 2 ? "" : classes[code], *slope++);
    } else if (source.categorical()) {
      for (const std::uint32_t level : feature.levels)
        add(Term::Kind::level, source.salt.empty() ? source.levels[level] : fmt::format("hashed level {}", level + 1),
            *slope++);
    } else {
      const double per_unit = feature.spread > 0 ? *slope / feature.spread : 0;
      ++slope;
      equation.intercept -= per_unit * feature.offset;
      add(Term::Kind::unit, "", per_unit);
      if (feature.shows_gaps) add(Term::Kind::gap, "", per_unit * feature.fill + *slope_of_gap++);
    }
  }
  return equation;
}

}  // namespace

std::vector<Equation> equations(const pipeline::LiveModel& live) {
  if (!live.method.exports || live.saved.preparation.raw) return {};
  const std::size_t width = live.saved.preparation.width();
  const auto bags = static_cast<double>(live.bags.size());
  std::map<std::string, Line> lines;
  for (const pipeline::Bag& bag : live.bags) {
    const std::vector<host::Parts> described = bag.describe(width);
    for (std::size_t index = 0; index < described.size(); ++index) {
      const host::Parts& parts = described[index];
      if (!parts.is_linear()) return {};
      for (std::size_t sum = 0; sum < parts.slopes.rows; ++sum) {
        Line& line =
            lines[name_of_sum(bag.decomposition, bag.decomposition.parts[index], sum, live.saved.spec.label.names())];
        line.intercept += parts.intercepts[sum] / bags;
        line.slopes.resize(width);
        for (std::size_t j = 0; j < width; ++j) line.slopes[j] += parts.slopes.row(sum)[j] / bags;
      }
    }
  }
  std::vector<Equation> all;
  all.reserve(lines.size());
  for (const auto& [name, line] : lines) all.push_back(in_source_units(live.saved, name, line));
  return all;
}

}  // namespace skewbench::effects
