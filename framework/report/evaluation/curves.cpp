// The calibration curve and the gains of an evaluation.
#include "render/chart.hpp"
#include "report/evaluation.hpp"
#include "report/sections/sections.hpp"

namespace skewbench::report {
namespace {

Trace diagonal(double reach) { return {.look = Trace::Look::guide, .points = {{0, 0}, {reach, reach}}}; }

Panel class_panel(const Evaluation& evaluation, const ClassCurves& curves, const char* x, const char* y) {
  return {'"' + evaluation.seen.classes[curves.label] + '"', {x, false, 0}, {y, false, 0}};
}

Document calibration_part(const Evaluation& evaluation) {
  Table table{.id = "calibration",
              .title = "Calibration",
              .columns = {{"Class", false}, {"Mean probability"}, {"Share of rows"}, {"Intercept"}, {"Slope"}}};
  table.notes = {"Well-calibrated probabilities have an intercept of 0 and a slope of 1."};
  std::vector<Panel> panels;
  for (const ClassCurves& curves : evaluation.curves) {
    if (!curves.reliability) return {};
    const auto& [overall, bins, line, benefits] = *curves.reliability;
    table.rows.push_back({evaluation.seen.classes[curves.label], percent(overall.predicted), percent(overall.observed),
                          number(line.intercept, 2), number(line.slope, 2)});
    const auto points = mapped(bins, [](const Reliability::Bin& bin) { return Point{bin.predicted, bin.observed}; });
    double reach = 0;
    for (const Point point : points) reach = std::max({reach, point.x, point.y});
    panels.push_back(class_panel(evaluation, curves, "Predicted probability", "Share of the rows"));
    panels.back().traces = {diagonal(reach), {.look = Trace::Look::line, .points = points}};
  }
  return {Heading{"Calibration"},
          Figure{"calibration",
                 "The class's share among rows of similar probability, in up to ten bins. Below the dashed line the "
                 "probabilities are too high.",
                 draw_chart("Calibration curve", panels)},
          table};
}

Document gains_part(const Evaluation& evaluation) {
  Table table{.id = "gains",
              .title = "Gains: how much of a class is among the rows that score highest for it",
              .columns = {{"Class", false}}};
  table.notes = {"In brackets is the lift: that share divided by what rows picked at random would hold."};
  std::vector<Panel> panels;
  for (const ClassCurves& curves : evaluation.curves) {
    table.rows.push_back({evaluation.seen.classes[curves.label]});
    const auto points = mapped(up_to(gain_grid.size()), [&](std::size_t i) {
      return Point{gain_grid[i], curves.gains[i]};
    });
    panels.push_back(class_panel(evaluation, curves, "Share of rows, highest first", "Share of the class found"));
    panels.back().traces = {diagonal(1), {.look = Trace::Look::curve, .points = points}};
  }
  for (const std::size_t top : {1, 2, 5, 10, 20, 50})
    add_column(table, fmt::format("Top {}%", top), [&](std::size_t place) {
      const double gain = evaluation.curves[place].gains[top];
      return fmt::format("{} ({})", percent(gain), number(gain / gain_grid[top], 1));
    });
  return {Heading{"Gains"},
          Figure{"gains", "Cumulative gains. The dashed line is chance.", draw_chart("Gains", panels)}, table};
}

}  // namespace

Document evaluation_curves(const Evaluation& evaluation) {
  if (evaluation.curves.empty()) return {};
  Document document = calibration_part(evaluation);
  append(document, gains_part(evaluation));
  return document;
}

}  // namespace skewbench::report
