#include <array>

#include "report/plot/chart.hpp"
#include "report/plot/projection.hpp"
#include "run/resample.hpp"

namespace skewbench::run {
namespace {

using report::Point;
using report::Series;

// Where an encoded row of a class is drawn.
using Place = std::function<Point(std::span<const double>, std::uint8_t)>;

// Names the panel's axes too.
Place choose_axes(const core::Dataset& dataset, const pipeline::Preparation& preparation, const core::Matrix& rows,
                  report::Panel& panel) {
  const std::vector<core::Column>& columns = dataset.columns;
  if (columns.size() <= 2 && std::ranges::none_of(columns, &core::Column::categorical)) {
    panel.x.label = columns[0].name;
    panel.y.label = columns.size() == 2 ? columns[1].name : "class (1 is positive)";
    return [&preparation](std::span<const double> row, std::uint8_t label) {
      const std::vector<double> values = preparation.decode(row);
      return Point{values[0], values.size() == 2 ? values[1] : label};
    };
  }
  const report::Projection projection(rows);
  panel.x.label = fmt::format("principal component 1 ({:.0f}% of the variance)", 100 * projection.share(0));
  panel.y.label = fmt::format("principal component 2 ({:.0f}%)", 100 * projection.share(1));
  return [projection](std::span<const double> row, std::uint8_t /*label*/) { return projection.place(row); };
}

// More markers than this show nothing more, and make a file that browsers open slowly.
void thin_and_count(Series& series) {
  constexpr std::size_t most = 5000;
  const std::size_t count = series.points.size();
  series.label += count > most ? fmt::format(" ({} of {})", most, count) : fmt::format(" ({})", count);
  if (count <= most) return;
  for (std::size_t i = 0; i < most; ++i) series.points[i] = series.points[i * count / most];
  series.points.resize(most);
}

}  // namespace

std::string plot_rows(const study::Plan& plan, const Resampled& resampled) {
  const core::Dataset& dataset = plan.datasets.front();
  const core::Samples original = resampled.preparation.encode(dataset, dataset.all_rows());
  const core::Samples& added = resampled.sample.added;
  report::Panel panel{.title = fmt::format("{} after {}", dataset.name, plan.pairing(0).sampler.name)};
  const Place place = choose_axes(dataset, resampled.preparation, original.x, panel);

  // For each class, in the order of drawing: the rare rows come last, and so on top.
  enum Fate : std::uint8_t { removed, created, kept };
  constexpr std::array<std::string_view, 3> endings{", removed", ", new", ""};
  constexpr std::array<std::array<std::size_t, 3>, 2> styles{{{3, 4, 0}, {5, 2, 1}}};
  std::array<std::array<std::vector<Point>, 3>, 2> points;
  std::vector<std::size_t> times(dataset.rows());
  for (const std::uint32_t index : resampled.sample.kept) ++times[index];
  for (std::size_t i = 0; i < dataset.rows(); ++i) {
    const Point point = place(original.x.row(i), original.y[i]);
    points[original.y[i]][times[i] > 0 ? kept : removed].push_back(point);
    for (std::size_t copy = 1; copy < times[i]; ++copy) points[original.y[i]][created].push_back(point);
  }
  for (std::size_t i = 0; i < added.y.size(); ++i)
    points[added.y[i]][created].push_back(place(added.x.row(i), added.y[i]));

  for (const std::size_t label : {0, 1}) {
    for (const Fate fate : {removed, created, kept}) {
      if (points[label][fate].empty()) continue;
      const bool few = label == 1 && points[label][fate].size() <= 60;
      const std::string& name = label == 1 ? dataset.positive : dataset.negative;
      panel.series.push_back({fmt::format("{} = {}{}", dataset.target, name, endings[fate]), styles[label][fate],
                              few ? Series::Kind::points : Series::Kind::cloud, std::move(points[label][fate])});
      thin_and_count(panel.series.back());
    }
  }
  return report::draw_chart(panel.title, {panel});
}

}  // namespace skewbench::run
