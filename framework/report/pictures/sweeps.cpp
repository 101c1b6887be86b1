// How a metric moves with a parameter that is tuned on the test rows.
#include <map>

#include "report/pictures/pictures.hpp"

namespace skewbench::report {
namespace {

// How many times over a setting counts the positives: ρ for a weight, and 1 + r for a rate.
double emphasis(const std::vector<core::Choice>& choices, const core::DatasetInfo& dataset) {
  double product = 1;
  for (const auto& [name, value, is_listed] : choices) {
    if (name == "weight")
      product = value == "balanced" ? imbalance(dataset) : product * core::parse_number(value).value_or(1);
    if (name != "rate" && name != "sampler.rate") continue;
    const std::vector<std::string> sides = core::split(value, value.ends_with('%') ? '%' : ':');
    const double first = core::parse_number(core::trim(sides.front())).value_or(0);
    const double last = core::parse_number(core::trim(sides.back())).value_or(1);
    product *= value.ends_with('%') ? 1 + first / 100 : std::max(1.0, imbalance(dataset) * first / last);
  }
  return product;
}

// The best of a method's settings at each place along an axis.
std::vector<Point> best_along(const std::vector<SweepPoint>& sweep, double SweepPoint::*value, const auto& place) {
  std::map<double, double> best;
  for (const SweepPoint& point : sweep) {
    double& highest = best[place(point)];
    highest = std::max(highest, point.*value);
  }
  return mapped(best, [](const auto& one) { return Point{one.first, one.second}; });
}

// A data set's panel against the weight or rate. A method that tunes neither is drawn against each of its own lists.
std::vector<Panel> sweep_panels(const Analysis& study, const View& view, double SweepPoint::*value, const Axis& y) {
  const std::vector<Outcome>& outcomes = study.outcomes[view.datasets[0]];
  const auto by_emphasis = [&](const SweepPoint& point) {
    return emphasis(point.choices, study.dataset_info(view.datasets[0]));
  };
  Panel usual{view.title, {"Weight ρ, or 1 + rate r", true}, y};
  bool moves = false;
  std::map<std::string, std::pair<Indices, std::vector<std::string>>> lists;  // the methods and values of each
  for (const std::size_t method : view.methods) {
    const std::vector<Point> points = best_along(outcomes[method].sweep, value, by_emphasis);
    usual.traces.push_back({study.method_name(method), method, Look::line, points});
    moves = moves || points.size() > 1;
    if (points.size() > 1) continue;
    for (const SweepPoint& point : outcomes[method].sweep) {
      for (const core::Choice& choice : where(point.choices, [](const core::Choice& one) { return one.listed; })) {
        add_once(lists[choice.name].first, method);
        add_once(lists[choice.name].second, choice.value);
      }
    }
  }
  std::vector<Panel> panels;
  if (moves || lists.empty()) panels.push_back(usual);
  for (const auto& list : lists) {
    const ValueAxis x(list.first, list.second.second);
    const auto place = [&](const SweepPoint& point) {
      return x.place(point.choices.at(place_of(point.choices, list.first, &core::Choice::name)).value);
    };
    Panel& panel = panels.emplace_back(Panel{view.title, x.axis, y});
    for (const std::size_t method : list.second.first)
      panel.traces.push_back(
          {study.method_name(method), method, Look::line, best_along(outcomes[method].sweep, value, place)});
  }
  return panels;
}

}  // namespace

// The three figures of Gao, Hong, Chen and Harris (2012).
Document sweep_figures(const Analysis& study) {
  std::vector<View> views = dataset_views(study);
  if (!study.outline.tune_on_test || views.empty() || study.has_more_classes()) return {};
  const std::string cut = keep_first_views(views);
  const auto rates = [&](const View& view, std::size_t method) {
    std::vector<Point> points{{0, 0}, {1, 1}};
    for (const SweepPoint& point : study.outcomes[view.datasets[0]][method].sweep)
      points.push_back({point.rates.fpr, point.rates.tpr});
    std::ranges::sort(points, {}, [](Point point) { return std::pair(stats::rounded(point.x), point.y); });
    return points;
  };
  Document document{
      Figure{"sweep-roc", "The mean FP and TP rates on the test rows at each setting (optimistic)." + cut,
             draw_methods(study, "ROC over the settings", fill(study, views, roc_square(), Look::line, rates))}};

  for (const auto& [metric, member] :
       {std::pair(stats::Metric::gmean, &SweepPoint::gmean), {stats::Metric::f1, &SweepPoint::f1}}) {
    const std::string title(stats::title(metric));
    std::vector<Panel> panels;
    for (const View& view : views)
      std::ranges::move(sweep_panels(study, view, member, {title}), std::back_inserter(panels));
    document.emplace_back(
        Figure{"sweep-" + stats::name(metric),
               fmt::format("{} on the test rows against a tuned parameter, with any other tuned parameter at its best "
                           "(optimistic). A sampler's rate of 300% is drawn at a weight of 4.{}",
                           title, cut),
               draw_methods(study, title + " over the settings", panels)});
  }
  return document;
}

}  // namespace skewbench::report
