// How a metric moves with a parameter: one that is tuned on the test rows, or one that the study varies.
#include <map>

#include "report/pictures/pictures.hpp"

namespace skewbench::report {
namespace {

// An axis for the written values of a parameter: to scale where all are numbers, and else in the order given.
class ValueAxis {
 public:
  ValueAxis(const std::string& parameter, const std::vector<std::string>& values) {
    const bool percent = std::ranges::all_of(values, [](const std::string& value) { return value.ends_with('%'); });
    axis.label = parameter + (percent ? ", %" : "");
    for (const std::string& value : values)
      if (const auto number = core::parse_number(value.substr(0, value.size() - (percent ? 1 : 0))))
        places_[value] = *number;
    if (places_.size() == values.size()) {
      const auto [least, most] = std::ranges::minmax(mapped(places_, [](const auto& one) { return one.second; }));
      axis.log = least > 0 && most >= 30 * least;
      return;
    }
    axis.names = values;
    for (std::size_t i = 0; i < values.size(); ++i) places_[values[i]] = i;
  }

  double place(const std::string& value) const { return places_.at(value); }

  Axis axis;

 private:
  std::map<std::string, double> places_;
};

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

// The methods that differ in one varied parameter of one sampler or classifier.
struct Variation {
  core::Part core::MethodInfo::*side;
  std::string entry;
  std::string parameter;

  bool operator==(const Variation&) const = default;
};

Figure variation_figure(const Analysis& study, const Variation& variation) {
  const auto part = [&](std::size_t method) -> const core::Part& { return study.method_info(method).*variation.side; };
  const Indices methods = where(study.pool().methods, [&](std::size_t method) {
    return part(method).varied_of == variation.entry && part(method).varied.name == variation.parameter;
  });
  std::vector<std::string> values;
  for (const std::size_t method : methods) add_once(values, part(method).varied.value);
  const ValueAxis x(variation.parameter, values);

  std::vector<Panel> panels;
  for (const std::size_t metric : lead_first(study)) {
    Panel& panel = panels.emplace_back(Panel{.x = x.axis, .y = {metric_title(study, metric)}});
    for (const std::size_t method : methods) {
      std::string label = study.method_name(method);
      if (const std::size_t at = label.rfind(part(method).name); at != std::string::npos)
        label.replace(at, part(method).name.size(), variation.entry);
      const std::size_t trace = place_of(panel.traces, label, &Trace::label);
      if (trace == panel.traces.size()) panel.traces.push_back({label, method});
      panel.traces[trace].points.push_back(
          {x.place(part(method).varied.value), Judge{study, metric, study.pool().datasets}.mean(method)});
    }
    for (Trace& trace : panel.traces) std::ranges::sort(trace.points, {}, &Point::x);
  }
  const std::string title = fmt::format("Sensitivity of {} to {}", variation.entry, variation.parameter);
  return {
      "vary-" + slug(variation.entry + '-' + variation.parameter),
      fmt::format("{}: means on {}. Each value is a method of its own, and is not tuned.", title, scope_name(study)),
      draw_chart(title, panels)};
}

}  // namespace

// The three figures of Gao, Hong, Chen and Harris (2012).
Document sweep_figures(const Analysis& study) {
  std::vector<View> views = dataset_views(study);
  if (!study.outline.tune_on_test || views.empty()) return {};
  const std::string cut = keep_first_views(views);
  const auto rates = [&](const View& view, std::size_t method) {
    std::vector<Point> points{{0, 0}, {1, 1}};
    for (const SweepPoint& point : study.outcomes[view.datasets[0]][method].sweep)
      points.push_back({point.rates.fpr, point.rates.tpr});
    std::ranges::sort(points, {}, [](Point point) { return std::pair(stats::rounded(point.x), point.y); });
    return points;
  };
  Document document{Figure{"sweep-roc", "The mean FP and TP rates on the test rows at each setting (optimistic)." + cut,
                           draw_chart("ROC over the settings", fill(study, views, roc_square(), Look::line, rates))}};

  for (const auto& [metric, member] :
       {std::pair(stats::Metric::gmean, &SweepPoint::gmean), {stats::Metric::f1, &SweepPoint::f1}}) {
    const std::string title(stats::title(metric));
    std::vector<Panel> panels;
    for (const View& view : views)
      std::ranges::move(sweep_panels(study, view, member, {title}), std::back_inserter(panels));
    document.emplace_back(
        Figure{"sweep-" + stats::name(metric),
               fmt::format("{} on the test rows against a tuned parameter, at the best of any other list (optimistic). "
                           "Beside weights, a rate of 300% stands at 4.{}",
                           title, cut),
               draw_chart(title + " over the settings", panels)});
  }
  return document;
}

Document variation_figures(const Analysis& study) {
  std::vector<Variation> all;
  for (const std::size_t method : study.pool().methods)
    for (const auto side : {&core::MethodInfo::sampler, &core::MethodInfo::classifier})
      if (const core::Part& part = study.method_info(method).*side; !part.varied_of.empty())
        add_once(all, Variation{side, part.varied_of, part.varied.name});
  return mapped(all, [&](const Variation& one) -> Block { return variation_figure(study, one); });
}

}  // namespace skewbench::report
