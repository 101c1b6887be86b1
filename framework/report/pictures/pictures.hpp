// The figures of a report. One that a study has no use for is left out.
#pragma once

#include "render/chart.hpp"
#include "report/phrases.hpp"

namespace skewbench::report {

Document interval_figure(const Analysis& study);
Figure rank_figure(const Analysis& study, const Ranking& ranking, const std::string& name, const std::string& title);

// Reliability and costs.
Document decision_figures(const Analysis& study);

// The curves, and quality against time.
Document curve_figures(const Analysis& study);

// A metric against a parameter: one that is tuned on the test rows, or one that the study varies.
Document sweep_figures(const Analysis& study);
Document variation_figures(const Analysis& study);

// ---- What they share. A method's style is its place in the study, so it looks the same in all of them.

using Look = Trace::Look;

// Beyond this, a panel for each data set would be unreadable and the file huge.
constexpr std::size_t most_panels = 32;

// What one panel shows: some methods on one data set, or their mean over several.
struct View {
  std::string title;
  Indices datasets;
  Indices methods;
};

// One for each data set, of the methods that are complete on it.
inline std::vector<View> dataset_views(const Analysis& study) {
  std::vector<View> views;
  for (const std::size_t dataset : study.datasets())
    if (const Indices methods = study.complete_on(dataset); !methods.empty())
      views.push_back({study.dataset_info(dataset).name + optimism(study), {dataset}, methods});
  return views;
}

// Keeps as many as a figure can hold. If that is not all, it returns a sentence to end the caption.
inline std::string keep_first_views(std::vector<View>& views) {
  if (views.size() <= most_panels) return "";
  views.resize(most_panels);
  return fmt::format(" The first {} data sets.", most_panels);
}

// A copy of `blank` for each view, with a trace for each of its methods.
std::vector<Panel> fill(const Analysis& study, const std::vector<View>& views, const Panel& blank, Look look,
                        const auto& points) {
  std::vector<Panel> panels(views.size(), blank);
  for (std::size_t i = 0; i < views.size(); ++i) {
    panels[i].title = views[i].title;
    for (const std::size_t method : views[i].methods)
      panels[i].traces.push_back({study.method_name(method), method, look, points(views[i], method)});
  }
  return panels;
}

inline Panel unit_square(const std::string& x, const std::string& y) {
  return {.x = {x, false, 0, 1}, .y = {y, false, 0, 1}};
}

inline Panel roc_square() {
  Panel panel = unit_square("FP rate", "TP rate");
  panel.traces.push_back({.look = Look::guide, .points = {{0, 0}, {1, 1}}});
  return panel;
}

}  // namespace skewbench::report
