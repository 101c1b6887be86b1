// The curves, and quality against time.
#include "report/pictures/pictures.hpp"

namespace skewbench::report {
namespace {

// Beyond this, the file would be huge.
constexpr std::size_t most_curves = 320;

// Those of each data set if they fit, or else of the mean over the data sets that are ranked.
std::vector<View> curve_views(const Analysis& study, const std::vector<View>& datasets, const Pool& pool) {
  if (datasets.size() == 1) return by_classifier(study, datasets[0]);
  std::vector<View> views;
  if (datasets.size() * study.outline.methods.size() <= most_curves)
    for (const View& whole : datasets)
      for (View& part : by_classifier(study, whole)) {
        if (part.title != whole.title) part.title += " on " + whole.title;
        views.push_back(std::move(part));
      }
  if (!views.empty() && views.size() <= most_panels) return views;
  if (pool.datasets.empty()) return {};
  return by_classifier(study, {sets_name(study, pool.datasets) + optimism(study), pool.datasets, pool.methods});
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
  std::string how = fmt::format("averaged over {}s{}{}.", split_noun(study),
                                views[0].datasets.size() > 1 ? " and then data sets" : "", at_level(study));
  if (study.has_more_classes())
    how += " With more than two classes, a curve is the mean of each class against the rest.";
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
                               draw_methods(study, "ROC curves", fill(study, views, roc_square(), Look::curve, roc))});
  document.emplace_back(
      Figure{"precision-recall", "Precision-recall curves, " + how,
             draw_methods(study, "Precision-recall curves",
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
          draw_methods(study, "Quality against time", fill(study, {view}, blank, Look::points, point))};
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
