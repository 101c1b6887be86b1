#include "report/resample_plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "render/chart.hpp"

namespace skewbench::report {
namespace {

using namespace render;

// The original rows and then the added ones. Names the panel's axes too.
std::vector<Point> place_rows(const Resampling& given, Panel& panel) {
  const std::vector<core::Column>& columns = given.dataset.columns;
  if (columns.size() > 2 || std::ranges::any_of(columns, &core::Column::categorical))
    return principal_plane(given.original.x, given.added.x, panel);
  panel.x.label = columns[0].name;
  panel.y.label = columns.size() == 2 ? columns[1].name : "class (1 is positive)";
  std::vector<Point> points;
  for (const core::Samples* rows : {&given.original, &given.added}) {
    for (std::size_t i = 0; i < rows->y.size(); ++i) {
      const std::vector<double> values = given.decode(rows->x.row(i));
      points.push_back({values[0], values.size() == 2 ? values[1] : rows->y[i]});
    }
  }
  return points;
}

}  // namespace

std::string plot(const Resampling& resampling) {
  const auto& [dataset, sampler, original, kept_rows, added, decode] = resampling;
  Panel panel{.title = fmt::format("{} after {}", dataset.name, sampler)};
  const std::vector<Point> places = place_rows(resampling, panel);

  // By class and fate, in the order of drawing: the rare rows come last, and so on top.
  enum Fate : std::uint8_t { removed, created, kept };
  constexpr const char* endings[]{", removed", ", new", ""};
  constexpr std::size_t styles[2][3]{{3, 4, 0}, {5, 2, 1}};
  std::map<std::pair<std::uint8_t, Fate>, std::vector<Point>> groups;
  std::vector<std::size_t> times(original.y.size());
  for (const std::uint32_t index : kept_rows) ++times[index];
  for (std::size_t i = 0; i < times.size(); ++i) {
    groups[{original.y[i], times[i] > 0 ? kept : removed}].push_back(places[i]);
    for (std::size_t copy = 1; copy < times[i]; ++copy) groups[{original.y[i], created}].push_back(places[i]);
  }
  for (std::size_t i = 0; i < added.y.size(); ++i) groups[{added.y[i], created}].push_back(places[times.size() + i]);

  for (const auto& [group, points] : groups) {
    const auto [label, fate] = group;
    std::vector<Point> shown(std::min<std::size_t>(points.size(), 5000));  // more show nothing more, and open slowly
    for (std::size_t i = 0; i < shown.size(); ++i) shown[i] = points[i * points.size() / shown.size()];
    const std::string part = shown.size() < points.size() ? fmt::format("{} of ", shown.size()) : "";
    panel.traces.push_back(
        {fmt::format("{} = {}{} ({}{})", dataset.target, dataset.classes[label], endings[fate], part, points.size()),
         styles[label][fate], label == 1 && shown.size() <= 60 ? Trace::Look::points : Trace::Look::cloud, shown});
  }
  return draw_chart(panel.title, {panel});
}

}  // namespace skewbench::report
