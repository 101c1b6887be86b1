// How far the probabilities can be trusted, and what the predictions cost.
#include "report/pictures/pictures.hpp"

namespace skewbench::report {
namespace {

Figure reliability_figure(const Analysis& study, const Indices& methods) {
  std::vector<View> views =
      where(dataset_views(study), [&](const View& view) { return contains(study.pool().datasets, view.datasets[0]); });
  const std::string cut = keep_first_views(views);
  for (View& view : views) view.methods = methods;
  const auto bins = [&](const View& view, std::size_t method) {
    return mapped(study.outcomes[view.datasets[0]][method].reliability->bins, [](const auto& bin) {
      return Point{bin.predicted, bin.observed};
    });
  };
  std::vector<Panel> panels =
      fill(study, views, {.x = {"Predicted probability", false, 0}, .y = {"Share of positives", false, 0}}, Look::line,
           bins);
  for (Panel& panel : panels) {
    double reach = 0;
    for (Trace& trace : panel.traces) {
      const auto [intercept, slope] = study.mean_reliability(trace.style.number).line;
      trace.aside = fmt::format("intercept {}, slope {}", number(intercept, 2), number(slope, 2));
      for (const Point point : trace.points) reach = std::max({reach, point.x, point.y});
    }
    panel.traces.insert(panel.traces.begin(), {.look = Look::guide, .points = {{0, 0}, {reach, reach}}});
  }
  return {"reliability",
          "The share of positives among test rows of similar probability, in up to ten bins. Below the dashed line the "
          "probabilities are "
          "too high." +
              only_if(study.has_more_classes(), " The positives are the rows of every class but the largest.") +
              only_if(views.size() > 1, " The intercepts and slopes are medians over the data sets.") + cut,
          draw_methods(study, "Reliability of the probabilities", panels)};
}

// Harm has no lower bound, and would flatten the rest.
constexpr double most_harm = -0.1;

// `benefit` is given an outcome and the place of a cost ratio.
Panel benefit_panel(const Analysis& study, const std::string& title, const Indices& methods, const auto& benefit) {
  const Indices& datasets = study.pool().datasets;
  const auto curve = [&](std::size_t method, const auto& of) {
    return mapped(up_to(cost_ratios.size()), [&](std::size_t i) {
      const auto each = mapped(datasets, [&](std::size_t one) { return of(study.outcomes[one][method], i); });
      return Point{cost_ratios[i], std::max(stats::mean(each), most_harm)};
    });
  };
  const auto call_all = [](const Outcome& outcome, std::size_t i) {
    const auto [tp, fp, tn, fn] = outcome.counts;
    return std::max(0.0, net_benefit({tp + fn, fp + tn, 0, 0}, cost_ratios[i]));
  };
  Panel panel{
      title,
      {"Cost of a miss, in false alarms", true, cost_ratios.front(), cost_ratios.back()},
      {"Net benefit", false, most_harm, 1},
      {{"flagging every row, or none", study.outline.methods.size(), Look::guide, curve(methods[0], call_all)}}};
  for (const std::size_t method : methods)
    panel.traces.push_back({study.method_name(method), method, Look::curve, curve(method, benefit)});
  return panel;
}

Figure cost_figure(const Analysis& study, const Indices& probable) {
  std::vector<Panel> panels{
      benefit_panel(study, "At each method's own threshold", study.pool().methods,
                    [](const Outcome& outcome, std::size_t i) { return net_benefit(outcome.counts, cost_ratios[i]); })};
  if (!probable.empty())
    panels.push_back(
        benefit_panel(study, "At a probability of 1 / (1 + cost)", probable,
                      [](const Outcome& outcome, std::size_t i) { return outcome.reliability->net_benefits[i]; }));
  return {"cost",
          fmt::format("Net benefit across cost ratios on {}: the share of the cost of missing every positive that a "
                      "method saves. Higher is better, and a method is of use where it is above the dashed line. "
                      "Values below −0.1 are drawn at −0.1.",
                      scope_name(study)),
          draw_methods(study, "Net benefit across cost ratios", panels)};
}

}  // namespace

Document decision_figures(const Analysis& study) {
  const bool budgets = std::ranges::any_of(
      study.metrics, [](stats::Metric metric) { return stats::budget(metric) != stats::Budget::none; });
  if (study.pool().datasets.empty() || !(study.looks_at_probabilities || budgets)) return {};
  const Indices methods = study.methods_with_probabilities();
  Document document;
  if (!methods.empty()) document.emplace_back(reliability_figure(study, methods));
  if (!study.has_more_classes()) document.emplace_back(cost_figure(study, methods));
  return document;
}

}  // namespace skewbench::report
