// The figures of a report. One that a study has no use for is left out.
#pragma once

#include <map>

#include "render/chart.hpp"
#include "report/phrases.hpp"

namespace skewbench::report {

Document interval_figure(const Analysis& study);
Figure rank_figure(const Analysis& study, const Ranking& ranking, const std::string& name, const std::string& title);

// What the intervals of this judge are; empty if it has none.
std::string interval_note(const Analysis& study, const Judge& judge);

// Reliability and costs.
Document decision_figures(const Analysis& study);

// The curves, and quality against time.
Document curve_figures(const Analysis& study);

// A metric against a parameter: one that is tuned on the test rows, or one that the study varies.
Document sweep_figures(const Analysis& study);
Document variation_figures(const Analysis& study);

Figure condition_figure(const Condition& condition);

// ---- What they share

using Look = Trace::Look;

// Beyond this, a panel for each data set would be unreadable and the file huge.
constexpr std::size_t most_panels = 32;

// Beyond this, methods cannot be told apart by their colours and markers.
constexpr std::size_t most_in_a_panel = 12;

// For a figure that names each method on a row of its own.
std::vector<Style> row_styles(const Analysis& study, const Indices& methods);

// Draws traces whose style is their method. The control's stand out. If there are too many to name, those of the
// `foremost` methods and then the best are named, and the rest are grey.
std::string draw_methods(const Analysis& study, const std::string& title, std::vector<Panel> panels,
                         const Indices& foremost = {});

// An axis for the written values of a parameter: to scale where all are numbers, and else in the order given.
class ValueAxis {
 public:
  ValueAxis(const std::string& parameter, const std::vector<std::string>& values);

  double place(const std::string& value) const { return places_.at(value); }

  Axis axis;

 private:
  std::map<std::string, double> places_;
};

// What one panel shows: some methods on one data set, or their mean over several.
struct View {
  std::string title;
  Indices datasets;
  Indices methods;
  std::vector<std::string> labels{};  // none for the methods' own names

  std::string label(const Analysis& study, std::size_t place) const {
    return labels.empty() ? study.method_name(methods[place]) : labels[place];
  }
};

// A view of too many methods, as one for each classifier with its samplers.
std::vector<View> by_classifier(const Analysis& study, const View& view);

// One for each data set, of the methods that are complete on it.
inline std::vector<View> dataset_views(const Analysis& study) {
  std::vector<View> views;
  for (const std::size_t dataset : study.datasets())
    if (const Indices methods = study.complete_on(dataset); !methods.empty())
      views.push_back({study.dataset_name(dataset) + optimism(study), {dataset}, methods});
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
    for (const std::size_t place : up_to(views[i].methods.size())) {
      const std::size_t method = views[i].methods[place];
      panels[i].traces.push_back({views[i].label(study, place), method, look, points(views[i], method)});
    }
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
