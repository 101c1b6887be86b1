#include "jobs/plot.hpp"

#include "analysis/comparison.hpp"
#include "core/bytes.hpp"
#include "core/install.hpp"
#include "core/random.hpp"
#include "jobs/plot/plane.hpp"
#include "report/resample_plot.hpp"
#include "run/task.hpp"

namespace skewbench::jobs {
namespace {

constexpr std::size_t most_panels = 36;
constexpr std::size_t grid_side = 120;
constexpr std::size_t most_rows_fitted = 10'000;  // more would hardly move a line in a plane

report::ResamplePlot place_table(const study::Plan& plan, const core::Rows& train, const Plane& plane) {
  const core::Dataset& dataset = plan.datasets.front();
  report::ResamplePlot plot{dataset, {plane.axis_label(0)}, {plane.axis_label(1)}, {}, {}};
  plot.projected = plane.projected();
  if (plane.dimensions() == 1) plot.y.names = dataset.classes;
  for (const std::uint32_t row : train)
    plot.original.push_back({plane.place(dataset.row(row), dataset.labels[row]), dataset.labels[row]});
  return plot;
}

report::Resampling place_sample(const Resampled& rows, const core::Rows& train, const Plane& plane, std::string title) {
  report::Resampling panel{std::move(title), rows.kept, {}};
  for (std::uint32_t& row : panel.kept) row = std::ranges::lower_bound(train, row) - train.begin();
  for (std::size_t i = 0; i < rows.added.y.size(); ++i)
    panel.added.push_back({plane.place(rows.added.x.row(i), rows.added.y[i]), rows.added.y[i]});
  return panel;
}

// A panel's rows as a table of their own, followed by the points of the grid.
core::Dataset table_in_plane(const report::ResamplePlot& plot, const report::Resampling& panel, const Plane& plane) {
  core::Dataset table;
  table.columns = {{"x", {}}, {"y", {}}};
  table.columns.resize(plane.dimensions());
  table.classes = plot.dataset.classes;
  const auto add = [&](const report::PlacedRow& row) {
    plane.append_scaled(row.place, table.values);
    table.labels.push_back(row.label);
  };
  for (const std::uint32_t index : panel.kept) add(plot.original[index]);
  std::ranges::for_each(panel.added, add);
  const auto along = [](const render::Axis& axis, std::size_t step) {
    return std::lerp(axis.low.value(), axis.high.value(), static_cast<double>(step) / (grid_side - 1));
  };
  for (std::size_t i = 0; i < grid_side * grid_side; ++i)
    add({{along(plot.x, i % grid_side), along(plot.y, i / grid_side)}});
  return table;
}

// Of the first `count` rows: all, or the same share of each class.
core::Rows rows_to_fit(const core::Dataset& table, std::size_t count) {
  std::vector<core::Rows> classes(table.class_count());
  for (std::uint32_t row = 0; row < count; ++row) classes[table.labels[row]].push_back(row);
  core::Random random(0);
  core::Rows chosen;
  for (core::Rows& members : classes) {
    random.shuffle(members);
    const std::size_t share = (members.size() * most_rows_fitted + count - 1) / count;
    std::copy_n(members.begin(), std::min(share, members.size()), std::back_inserter(chosen));
  }
  std::ranges::sort(chosen);
  return chosen;
}

render::Regions decide_grid(const study::Plan& plan, std::uint32_t series, const core::Dataset& table,
                            process::Activity& activity) {
  const std::size_t count = table.rows() - grid_side * grid_side;
  core::Rows grid(grid_side * grid_side);
  std::iota(grid.begin(), grid.end(), count);
  pipeline::Pipeline pipeline(table, rows_to_fit(table, count), grid,
                              {core::Scale::none, plan.code, plan.seeds({}).outer_fit()},
                              [&](auto stage) { run::announce(activity, stage); });
  const study::Pairing pairing = plan.pairing(series);
  const pipeline::Recipe& recipe = pairing.classifier.settings.front();
  const pipeline::Fitted fitted = pipeline.run(recipe, pipeline::Stage::score);
  const double threshold = pairing.candidate(0).leaves_it() ? fitted.own_threshold : recipe.threshold.value();

  const std::size_t width = core::score_width(table.class_count());
  render::Regions regions{grid_side};
  for (auto first = fitted.scores.begin(); first != fitted.scores.end(); first += static_cast<std::ptrdiff_t>(width)) {
    std::vector<double> scores(first, first + static_cast<std::ptrdiff_t>(width));
    if (width == 1) scores.insert(scores.begin(), threshold);
    const auto winner = std::ranges::max_element(scores);
    const double best = std::exchange(*winner, -HUGE_VAL);
    regions.winners.push_back(static_cast<std::uint8_t>(winner - scores.begin()));
    regions.leads.push_back(best - std::ranges::max(scores));
  }
  return regions;
}

render::Regions find_regions(const study::Plan& plan, std::uint32_t series, const core::Dataset& table) {
  const auto serve = [&](std::string_view /*request*/, process::Activity& activity) {
    return core::pack(decide_grid(plan, series, table, activity));
  };
  process::Supervisor supervisor(serve, plan.study.limits);
  supervisor.lend(core::usable_cores());
  supervisor.ask("");
  const process::Reply reply = supervisor.await();
  if (reply.status != core::Status::ok)
    throw std::runtime_error(fmt::format("Nothing is drawn: {}: {}: {}", plan.study.methods[series].name,
                                         core::name(reply.status), reply.reason()));
  return core::unpack<render::Regions>(reply.text);
}

std::string shown_name(const study::Study& study, const std::string& name) {
  const auto found = std::ranges::find(study.names, name, &core::Named::name);
  return found != study.names.end() ? found->value : name;
}

}  // namespace

study::Plan plan_plot(study::Study study, const study::Tell& tell) {
  if (study.methods.size() > most_panels)
    throw core::Refusal("That makes {} panels, and a picture has room for {}. Name fewer methods.",
                        study.methods.size(), most_panels);
  for (const study::Method& method : study.methods) {
    const study::Pairing pairing = study.data.front().grid.pairing(method);
    const pipeline::Recipe recipe = pairing.recipe(0);
    if (pairing.settings() > 1 || !recipe.threshold)
      throw core::Refusal(
          "{}: plot tunes nothing. Give each parameter one value, or draw a panel for each value with --vary "
          "NAME.PARAMETER.",
          method.name);
    if (!recipe.samplers.empty() && (recipe.bags > 0 || recipe.decompose))
      throw core::Refusal(
          "{}: with bags or decompose the sampler runs many times, so there is no single picture of it. Remove that "
          "parameter.",
          method.name);
  }
  return study::make_plan(std::move(study), study::Plan::Purpose::deploy, tell);
}

std::string plot_methods(const study::Plan& plan, const study::Tell& tell) {
  const study::Study& study = plan.study;
  const core::Dataset& dataset = plan.datasets.front();
  const core::Rows train = plan.partition({0, 0}).train;
  const Plane plane(dataset, train, study.scale);
  report::ResamplePlot plot = place_table(plan, train, plane);
  const bool one_classifier = study.grid.classifiers.size() == 1;
  plot.classifier = one_classifier ? shown_name(study, study.grid.classifiers.front().name) : "each classifier";

  std::vector<std::vector<double>> weights;  // of each panel's rows
  for (std::uint32_t series = 0; series < plan.layout.series.size(); ++series) {
    const std::string& name = one_classifier ? plan.pairing(series).sampler.name : study.methods[series].name;
    const Resampled rows = sample_rows(plan, series);
    for (const auto* remarks : {&rows.account.notices, &rows.account.skips})
      for (const std::string& remark : *remarks) tell("  notice: " + remark);
    plot.panels.push_back(place_sample(rows, train, plane, shown_name(study, name)));
    std::vector<double>& own = weights.emplace_back(study::weights_of(dataset, rows.kept));
    own.insert(own.end(), rows.weights.begin(), rows.weights.end());
    if (rows.kept.size() + rows.added.y.size() > most_rows_fitted) plot.fitted = most_rows_fitted;
  }
  for (const auto& entrant : analysis::find_control(plan.layout.outline).entrants)
    plot.panels.at(entrant.method).control = true;
  report::frame_rows(plot);
  for (std::uint32_t series = 0; series < plot.panels.size(); ++series) {
    core::Dataset table = table_in_plane(plot, plot.panels[series], plane);
    table.weights = std::move(weights[series]);
    if (!table.weights.empty()) table.weights.resize(table.rows(), 1);
    plot.panels[series].regions = find_regions(plan, series, table);
  }
  tell(report::describe(plot));
  return report::draw(plot);
}

std::string plot_rows(const study::Plan& plan, const Resampled& resampled) {
  const core::Rows train = plan.partition({0, 0}).train;
  const Plane plane(plan.datasets.front(), train, plan.study.scale);
  report::ResamplePlot plot = place_table(plan, train, plane);
  plot.panels.push_back(place_sample(resampled, train, plane, plan.pairing(0).sampler.name));
  report::frame_rows(plot);
  return report::draw(plot);
}

}  // namespace skewbench::jobs
