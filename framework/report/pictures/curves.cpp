// The curves, and quality against time.
#include "report/pictures/pictures.hpp"

namespace skewbench::report {
namespace {

// Beyond these, a panel for each data set would be unreadable and the file huge.
constexpr std::size_t most_curves = 320;
constexpr std::size_t most_in_a_panel = 12;

// Cuts each view into one for each classifier, where a grid has too many methods for one panel.
std::vector<View> by_classifier(const Analysis& study, const std::vector<View>& views) {
  const std::vector<Family> all = families(study.outline);
  const std::size_t methods = study.outline.methods.size();
  if (methods <= most_in_a_panel || all.size() == 1 || methods < 3 * all.size()) return views;
  std::vector<View> parts;
  for (const View& view : views) {
    for (const Family& family : all) {
      View part{family.name + " on " + view.title, view.datasets, {}};
      std::ranges::set_intersection(view.methods, family.members, std::back_inserter(part.methods));
      if (!part.methods.empty()) parts.push_back(std::move(part));
    }
  }
  return parts;
}

// Those of each data set if they fit, or else of the mean over the data sets that are ranked.
std::vector<View> curve_views(const Analysis& study, const std::vector<View>& datasets, const Pool& pool) {
  std::vector<View> views = by_classifier(study, datasets);
  if (datasets.size() == 1) return views;
  if (views.size() <= most_panels && datasets.size() * study.outline.methods.size() <= most_curves) return views;
  if (pool.datasets.empty()) return {};
  return by_classifier(study, {{scope_name(study, pool.datasets) + optimism(study), pool.datasets, pool.methods}});
}

std::vector<Point> mean_curve(const Analysis& study, const View& view, std::size_t method,
                              const std::vector<double>& grid, std::vector<double> Outcome::*curve) {
  std::vector<Point> points(grid.size());
  for (std::size_t i = 0; i < grid.size(); ++i) {
    points[i].x = grid[i];
    for (const std::size_t dataset : view.datasets)
      points[i].y += (study.outcomes[dataset][method].*curve)[i] / view.datasets.size();
  }
  return points;
}

void add_curves(Document& document, const Analysis& study, const std::vector<View>& views) {
  if (views.empty()) return;
  std::string how =
      fmt::format("averaged over {}s{}.", split_noun(study), views[0].datasets.size() > 1 ? " and then data sets" : "");
  if (study.outline.tune_on_test) how += " Each is at the best setting for " + metric_phrase(study, study.lead) + '.';
  const auto roc = [&](const View& view, std::size_t method) {
    std::vector<Point> points = mean_curve(study, view, method, fp_rate_grid, &Outcome::roc);
    points.insert(points.begin(), Point());
    return points;
  };
  const auto precision = [&](const View& view, std::size_t method) {
    return mean_curve(study, view, method, recall_grid, &Outcome::precision);
  };
  document.emplace_back(Figure{"roc", "ROC curves, " + how,
                               draw_chart("ROC curves", fill(study, views, roc_square(), Look::curve, roc))});
  document.emplace_back(
      Figure{"precision-recall", "Precision-recall curves, " + how,
             draw_chart("Precision-recall curves",
                        fill(study, views, unit_square("Recall", "Precision"), Look::curve, precision))});
}

Figure quality_against_time(const Analysis& study) {
  const auto point = [&](const View& view, std::size_t method) {
    const auto seconds = mapped(view.datasets, [&](std::size_t one) { return study.outcomes[one][method].seconds; });
    return std::vector<Point>{{std::max(1e-6, stats::mean(seconds)), study.judge().mean(method)}};
  };
  const Panel blank{.x = {"Seconds for one " + split_noun(study), true}, .y = {metric_title(study, study.lead)}};
  const View view{scope_name(study), study.pool().datasets, study.pool().methods};
  return {"quality-time",
          "Quality against the time that one " + split_noun(study) + " took, tuning included; both are means.",
          draw_chart("Quality against time", fill(study, {view}, blank, Look::points, point))};
}

}  // namespace

Document curve_figures(const Analysis& study) {
  Document document;
  const std::vector<View> views = dataset_views(study);
  if (!views.empty()) add_curves(document, study, curve_views(study, views, study.pool()));
  if (!study.pool().datasets.empty()) document.emplace_back(quality_against_time(study));
  return document;
}

}  // namespace skewbench::report
