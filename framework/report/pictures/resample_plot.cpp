#include "report/resample_plot.hpp"

#include <fmt/core.h>

#include <map>

#include "core/text.hpp"

namespace skewbench::report {
namespace {

using render::Cloud;

// More rows of a class show nothing more, and open slowly.
std::size_t most_rows_drawn(const core::Dataset& dataset) { return 3000 / dataset.class_count() + 100; }

void visit_all_rows(const ResamplePlot& plot, const auto& visit) {
  std::ranges::for_each(plot.original, visit);
  for (const Resampling& panel : plot.panels) std::ranges::for_each(panel.added, visit);
}

void frame_axis(const ResamplePlot& plot, double render::Point::*coordinate, render::Axis& axis) {
  std::vector<double> values;
  visit_all_rows(plot, [&](const PlacedRow& row) { values.push_back(row.place.*coordinate); });
  std::ranges::sort(values);
  const std::size_t tail = values.size() / 100;
  const double low = values[tail];
  const double high = values[values.size() - 1 - tail];
  const double reach = high > low ? (high - low) / 2 : values.back() - values.front();
  const double first = *std::ranges::lower_bound(values, low - reach);
  const double last = *(std::ranges::upper_bound(values, high + reach) - 1);
  const double margin = last > first ? 0.04 * (last - first) : 0.05 * std::max(1.0, std::abs(first));
  axis.low = first - margin;
  axis.high = last + margin;
}

bool in_frame(const ResamplePlot& plot, render::Point at) {
  return at.x >= plot.x.low && at.x <= plot.x.high && at.y >= plot.y.low && at.y <= plot.y.high;
}

// A further copy of a row counts as a new one.
std::vector<Cloud> sort_into_clouds(const ResamplePlot& plot, const Resampling& panel) {
  std::map<std::pair<std::uint8_t, Cloud::Fate>, std::vector<render::Point>> groups;
  std::vector<std::size_t> times(plot.original.size());
  for (const std::uint32_t index : panel.kept) ++times[index];
  for (std::size_t i = 0; i < times.size(); ++i) {
    const auto [place, label] = plot.original[i];
    groups[{label, times[i] > 0 ? Cloud::Fate::kept : Cloud::Fate::removed}].push_back(place);
    for (std::size_t copy = 1; copy < times[i]; ++copy) groups[{label, Cloud::Fate::added}].push_back(place);
  }
  for (const auto& [place, label] : panel.added) groups[{label, Cloud::Fate::added}].push_back(place);
  std::vector<Cloud> clouds;
  clouds.reserve(groups.size());
  for (auto& [kind, points] : groups) clouds.push_back({kind.first, kind.second, std::move(points)});
  return clouds;
}

std::string count_changes(const std::vector<Cloud>& clouds) {
  std::vector<std::string> parts;
  for (const auto& [fate, word] : {std::pair(Cloud::Fate::added, "new"), {Cloud::Fate::removed, "removed"}}) {
    std::size_t count = 0;
    for (const Cloud& cloud : clouds) count += cloud.fate == fate ? cloud.points.size() : 0;
    if (count > 0) parts.push_back(fmt::format("{} {}", count, word));
  }
  return parts.empty() ? "rows as given" : core::join(parts, ", ");
}

void thin_for_drawing(const ResamplePlot& plot, std::vector<render::Point>& points) {
  std::erase_if(points, [&](render::Point at) { return !in_frame(plot, at); });
  const std::size_t shown = std::min(points.size(), most_rows_drawn(plot.dataset));
  for (std::size_t i = 0; i < shown; ++i) points[i] = points[i * points.size() / shown];
  points.resize(shown);
}

}  // namespace

void frame_rows(ResamplePlot& plot) {
  frame_axis(plot, &render::Point::x, plot.x);
  frame_axis(plot, &render::Point::y, plot.y);
}

std::string describe(const ResamplePlot& plot) {
  std::string text = fmt::format("The rows of {} after {}", plot.dataset.name,
                                 plot.panels.size() == 1 ? plot.panels.front().method : "each method");
  if (plot.projected) text += ", in the plane of their first two principal components";
  text += '.';
  if (!plot.classifier.empty()) {
    text += fmt::format(" The line is the decision boundary of {}", plot.classifier);
    if (plot.projected || plot.fitted > 0)
      text += fmt::format(", fitted to {}{}", plot.fitted > 0 ? fmt::format("{} of the rows", plot.fitted) : "the rows",
                          plot.projected ? " as they lie in that plane" : "");
    text += '.';
  }
  if (std::ranges::any_of(plot.panels, &Resampling::control)) text += " The control has a red frame.";
  std::size_t outside = 0;
  visit_all_rows(plot, [&](const PlacedRow& row) { outside += in_frame(plot, row.place) ? 0 : 1; });
  if (outside > 0) text += fmt::format(" The axes leave out {}.", core::counted(outside, "distant row"));
  const std::size_t most = most_rows_drawn(plot.dataset);
  const auto is_crowded = [&](const Resampling& panel) {
    return std::ranges::any_of(sort_into_clouds(plot, panel),
                               [&](const Cloud& one) { return one.points.size() > most; });
  };
  if (std::ranges::any_of(plot.panels, is_crowded)) text += fmt::format(" At most {} rows of a kind are drawn.", most);
  return text;
}

std::string draw(const ResamplePlot& plot) {
  const core::Dataset& dataset = plot.dataset;
  render::Scatter scatter{describe(plot), plot.x, plot.y, dataset.classes, {0, 1}, "", {}};
  if (dataset.class_count() > 2)
    scatter.order = core::largest_first(core::class_sizes(dataset.labels, dataset.class_count()));
  if (!plot.classifier.empty())
    scatter.boundary = fmt::format("boundary of {}{}", plot.classifier, plot.projected ? " in this plane" : "");
  for (const Resampling& panel : plot.panels) {
    std::vector<Cloud> clouds = sort_into_clouds(plot, panel);
    const std::string changes = count_changes(clouds);
    for (Cloud& cloud : clouds) thin_for_drawing(plot, cloud.points);
    scatter.panels.push_back({panel.method, changes, std::move(clouds), panel.regions, panel.control});
  }
  return render::draw_scatter(scatter);
}

}  // namespace skewbench::report
