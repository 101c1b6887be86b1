// The methods over the levels of a condition, and over the values of the parameters that a study varies.
#include "analysis/variation.hpp"
#include "report/lineups.hpp"
#include "report/pictures/pictures.hpp"
#include "report/sections/sections.hpp"

namespace skewbench::report {
namespace {

constexpr std::size_t most_trend_panels = 6;

// The means of some methods, each with its interval if there is one.
class Means {
 public:
  Means(Judge judge, Indices methods)
      : judge_(std::move(judge)), methods_(std::move(methods)), ranges_(judge_.intervals(methods_)) {}

  // Keeps the trace in the order of x.
  void add_point(Trace& trace, double x, std::size_t method) const {
    const auto place = std::ranges::count_if(trace.points, [&](Point point) { return point.x <= x; });
    trace.points.insert(trace.points.begin() + place, {x, judge_.mean(method)});
    if (ranges_.empty()) return;
    const auto [low, high] = ranges_[place_of(methods_, method)];
    trace.intervals.insert(trace.intervals.begin() + place, {low, high});
  }

 private:
  Judge judge_;
  Indices methods_;
  std::vector<stats::Range> ranges_;
};

// An entry of the study, and the one or two parameters that it varies.
struct Variation {
  Side side;
  std::string entry;
  std::string parameter;
  std::string second;

  bool operator==(const Variation&) const = default;
  const core::Part& part(const Analysis& study, std::size_t method) const { return study.method_info(method).*side; }
};

// In the study's order.
std::vector<std::string> values_of(const Analysis& study, Side side, const std::string& parameter,
                                   const Indices& methods) {
  std::vector<std::string> values;
  for (const std::size_t method : methods) add_once(values, varied_value(study.method_info(method).*side, parameter));
  std::erase(values, "");
  return values;
}

// Like with like: a varied sampler is drawn among the methods of each of its classifiers.
std::vector<View> variation_views(const Analysis& study, const Variation& variation, const Indices& varied) {
  const Pool& pool = study.pool();
  if (variation.side != &core::MethodInfo::sampler) return {{"", pool.datasets, pool.methods}};
  std::vector<View> views;
  for (const Lineup& lineup : lineups(study))
    if (std::ranges::find_first_of(lineup.methods, varied) != lineup.methods.end())
      views.push_back({shown_name(study.outline, lineup.classifier), pool.datasets,
                       where(lineup.methods, [&](std::size_t method) { return contains(pool.methods, method); })});
  return views;
}

// A method that varies the parameter is a point of its entry's line. Any other is a level line.
Panel variation_panel(const Analysis& study, const Variation& variation, const View& view, std::size_t metric,
                      const std::vector<std::string>& values, const Lineup* brief) {
  const ValueAxis x(variation.parameter, values);
  const Means means({study, metric, view.datasets}, view.methods);
  Panel panel{view.title, x.axis, {metric_title(study, metric)}};
  for (const std::size_t method : view.methods) {
    const std::string own = varied_value(variation.part(study, method), variation.parameter);
    const core::MethodInfo stem = without_varied(study.method_info(method), variation.side, variation.parameter);
    std::string label = shown_name(study.outline, stem);
    if (brief != nullptr) label = own.empty() ? brief->label(method) : shown_name(study.outline, stem.sampler);
    const std::size_t place = place_of(panel.traces, label, &Trace::label);
    if (place == panel.traces.size()) panel.traces.push_back({label, method});
    for (const std::string& value : own.empty() ? values : std::vector{own})
      means.add_point(panel.traces[place], x.place(value), method);
  }
  return panel;
}

Figure line_figure(const Analysis& study, const Variation& variation) {
  const Indices varied = where(study.pool().methods, [&](std::size_t method) {
    return !varied_value(variation.part(study, method), variation.parameter).empty();
  });
  const std::vector<std::string> values = values_of(study, variation.side, variation.parameter, varied);
  const std::vector<View> views = variation_views(study, variation, varied);
  const bool every_metric = views.size() * study.metrics.size() <= most_trend_panels;
  const std::vector<Lineup> all = lineups(study);
  std::vector<Panel> panels;
  for (const std::size_t metric : every_metric ? lead_first(study) : Indices{study.lead}) {
    for (const View& view : views) {
      const auto lineup = std::ranges::find(
          all, view.title, [&](const Lineup& one) { return shown_name(study.outline, one.classifier); });
      panels.push_back(variation_panel(study, variation, view, metric, values, views.size() > 1 ? &*lineup : nullptr));
    }
  }
  std::vector<std::string> entries;
  for (const std::size_t method : varied)
    add_once(entries, shown_name(study.outline, variation.part(study, method).varied_of));
  const std::string title = fmt::format("Sensitivity of {} to {}", listed(entries, 3), variation.parameter);
  return {
      "vary-" + slug(variation.entry + '-' + variation.parameter),
      prose({fmt::format(
                 "{}: means on {}. The parameter is not tuned. A method that does not vary it is a horizontal line.",
                 title, scope_name(study)),
             interval_note(study, study.judge())}),
      draw_methods(study, title, panels, varied), "how the results depend on " + variation.parameter};
}

Figure heat_figure(const Analysis& study, const Variation& variation) {
  const auto ours = [&](std::size_t method) { return variation.part(study, method).varied_of == variation.entry; };
  const Indices methods = where(study.methods(), ours);
  const std::string both = variation.parameter + " and " + variation.second;
  HeatMap map{fmt::format("Sensitivity of {} to {}", shown_name(study.outline, variation.entry), both),
              {.label = variation.parameter, .names = values_of(study, variation.side, variation.parameter, methods)},
              {.label = variation.second, .names = values_of(study, variation.side, variation.second, methods)}};
  const auto styles = row_styles(study, methods);
  if (std::ranges::all_of(styles, [](Style one) { return one.emphasis == Style::Emphasis::strong; }))
    map.style = styles[0];

  const Judge judge = study.judge();
  const int decimals = decimals_of(study, study.lead);
  for (const std::size_t method : where(study.pool().methods, ours)) {
    const core::Part& part = variation.part(study, method);
    const core::MethodInfo stem = without_varied(study.method_info(method), variation.side, "");
    const std::string title = shown_name(study.outline, stem);
    const std::size_t grid = place_of(map.grids, title, &HeatMap::Grid::title);
    if (grid == map.grids.size())
      map.grids.push_back({title, std::vector(map.x.names.size() * map.y.names.size(), HeatMap::Cell{NAN, "–"})});
    const std::size_t row = place_of(map.y.names, part.also_varied.value);
    map.grids[grid].cells[row * map.x.names.size() + place_of(map.x.names, part.varied.value)] = {
        judge.mean_merit(method), number(judge.mean(method), decimals)};
  }
  const Indices others = where(study.ranking().order, std::not_fn(ours));
  std::string caption = fmt::format("{}: mean {} on {}. Darker is better, and neither parameter is tuned.", map.title,
                                    metric_phrase(study, study.lead), scope_name(study));
  if (!others.empty()) {
    const std::size_t best = std::ranges::max(others, {}, [&](std::size_t one) { return judge.mean_merit(one); });
    caption +=
        fmt::format(" The best other method, {}, has {}.", study.method_name(best), number(judge.mean(best), decimals));
  }
  return {"vary-" + slug(variation.entry + '-' + variation.parameter + '-' + variation.second), caption,
          draw_heat_map(map), "how the results depend on " + both};
}

}  // namespace

Figure condition_figure(const Condition& condition) {
  const Analysis& first = *condition.levels[0];
  const ConditionWords words = condition_words(condition.name);
  std::vector<Panel> panels;
  for (const View& view : by_classifier(first, {"", {}, condition.methods})) {
    Panel& panel = panels.emplace_back(Panel{view.title, {words.axis}, {metric_title(first, first.lead)}});
    for (const std::size_t i : up_to(view.methods.size()))
      panel.traces.push_back({view.label(first, i), view.methods[i]});
    for (const std::size_t level : up_to(condition.levels.size())) {
      const Means means(condition.judge(level), view.methods);
      const double x = core::parse_number(condition.levels[level]->condition().value).value_or(0);
      for (const std::size_t i : up_to(view.methods.size())) means.add_point(panel.traces[i], x, view.methods[i]);
    }
  }
  const std::string title = condition_title(condition);
  return {"condition-" + condition.name, prose({title + '.', interval_note(first, condition.judge(0))}),
          draw_methods(first, title, panels), fmt::format("the methods under {}", words.noun)};
}

Document variation_figures(const Analysis& study) {
  std::vector<Variation> all;
  for (const std::size_t method : study.pool().methods)
    for (const Side side : both_sides)
      if (const core::Part& part = study.method_info(method).*side; !part.varied_of.empty())
        add_once(all, Variation{side, part.varied_of, part.varied.name, part.also_varied.name});
  return mapped(all, [&](const Variation& one) -> Block {
    return one.second.empty() ? line_figure(study, one) : heat_figure(study, one);
  });
}

}  // namespace skewbench::report
