#include "study/plan.hpp"

#include <cmath>

#include "core/hash.hpp"
#include "data/findings.hpp"
#include "study/cache_key.hpp"
#include "study/methods/demands.hpp"
#include "study/outline.hpp"

namespace skewbench::study {
namespace {

Partition partition_for(Plan::Purpose purpose, const core::Dataset& dataset, const core::Protocol& protocol,
                        const Seeds& seeds) {
  return purpose == Plan::Purpose::deploy ? Partition{training_rows(dataset), {}, {}}
                                          : outer_split(dataset, protocol, seeds);
}

bool takes_part(const Method& method, const core::DatasetInfo& info) {
  return info.state == core::DatasetInfo::State::present && info.rows <= method.max_rows;
}

std::size_t most_classes(const Plan& plan) {
  std::size_t most = 2;
  for (const core::Dataset& dataset : plan.datasets) most = std::max(most, dataset.class_count());
  return most;
}

// One small class that is never found makes a G-mean 0, and the mean of the recalls still tells the methods apart.
void add_metric_for_classes(Plan& plan) {
  const stats::Metric metric = stats::parse_metric("balanced_accuracy");
  if (plan.study.metrics_given || most_classes(plan) == 2 || std::ranges::count(plan.study.metrics, metric) > 0) return;
  plan.study.metrics.push_back(metric);
  plan.layout.outline.metrics.push_back(stats::name(metric));
}

// One that would sit out every data set is no part of the study.
void drop_idle_methods(Plan& plan) {
  core::Outline& outline = plan.layout.outline;
  std::vector<Method>& methods = plan.study.methods;
  for (std::size_t index = methods.size(); index-- > 0;) {
    const auto sits_out = [&](const core::DatasetInfo& info) { return info.rows > methods[index].max_rows; };
    const auto runs = [&](const core::DatasetInfo& info) { return takes_part(methods[index], info); };
    const bool has_rows =
        std::ranges::any_of(outline.datasets, runs) || std::ranges::none_of(outline.datasets, sits_out);
    if (has_rows && methods[index].min_classes <= most_classes(plan)) continue;
    methods.erase(methods.begin() + static_cast<std::ptrdiff_t>(index));
    outline.methods.erase(outline.methods.begin() + static_cast<std::ptrdiff_t>(index));
  }
  if (methods.empty())
    throw core::Refusal(
        "max_rows or min_classes leaves no method for this data. Raise max_rows, or lower min_classes.");
}

void add_series(Plan& plan, std::uint32_t dataset) {
  core::DatasetInfo& info = plan.layout.outline.datasets[dataset];
  if (info.state != core::DatasetInfo::State::present) return;
  for (std::uint32_t method = 0; method < plan.study.methods.size(); ++method) {
    if (!takes_part(plan.study.methods[method], info)) {
      info.sat_out.push_back(plan.study.methods[method].name);
      continue;
    }
    const Pairing pairing = plan.study.data[dataset].grid.pairing(plan.study.methods[method]);
    plan.layout.series.push_back({dataset,
                                  method,
                                  ingredients(plan.study, plan.code, info, plan.datasets[dataset], pairing),
                                  pairing.lists(),
                                  {}});
  }
}

void add_splits(Plan& plan, std::uint32_t index) {
  const core::Dataset& dataset = plan.datasets[index];
  const core::Protocol& protocol = plan.layout.outline.datasets[index].protocol;
  for (std::uint32_t repeat = 0; repeat < protocol.repeats; ++repeat) {
    for (std::uint32_t fold = 0; fold < protocol.folds; ++fold) {
      const Partition outer = partition_for(plan.purpose, dataset, protocol, {plan.study.seed, repeat, fold});
      core::Split split{repeat,
                        fold,
                        outer.train.size(),
                        outer.test,
                        labels_of(dataset, outer.test),
                        weights_of(dataset, outer.test)};
      for (std::uint32_t& row : split.row_numbers) row = dataset.row_numbers[row];
      if (protocol.kind == core::Protocol::Scheme::holdout && !dataset.groups.empty())
        for (const std::uint32_t row : outer.test) split.groups.push_back(dataset.groups[row]);
      plan.layout.splits[index].push_back(std::move(split));
      plan.inner_splits[index].push_back(count_inner_splits(dataset, outer, plan.study.tuning.folds));
    }
  }
}

void check_inner_splits(Plan& plan, std::uint32_t index) {
  const Study& study = plan.study;
  const Grid& grid = study.data[index].grid;
  const bool tunes = std::ranges::any_of(
      study.methods, [&](const Method& method) { return grid.pairing(method).tunes(study.tuning); });
  core::DatasetInfo& info = plan.layout.outline.datasets[index];
  const std::uint32_t fewest = std::ranges::min(plan.inner_splits[index]);
  if (!tunes || info.protocol.tune > 0 || fewest == study.tuning.folds) return;
  info.findings.push_back({"folds", explain_fewer_inner_splits(plan.datasets[index], fewest, study.tuning.folds)});
}

void add_dataset(Plan& plan, std::uint32_t index) {
  const core::Dataset& dataset = plan.datasets[index];
  core::DatasetInfo& info = plan.layout.outline.datasets[index];
  if (plan.purpose == Plan::Purpose::deploy) {
    info.protocol = {core::Protocol::Scheme::folds, 1, 1, 0, 0, 0, !dataset.groups.empty()};
  } else {
    info.protocol = settle_protocol(dataset, info.protocol);
    info.hash = core::content_hash(dataset);
  }
  for (const std::string& notice : protocol_notices(dataset, info.protocol)) info.findings.push_back({"folds", notice});
  add_splits(plan, index);
  check_inner_splits(plan, index);
  std::vector<std::string> idle;
  for (const Method& method : plan.study.methods)
    if (!takes_part(method, info)) idle.push_back(method.name);
  if (!idle.empty())
    info.findings.push_back(
        {"methods", fmt::format("These methods are left out, since the table has more rows than their max_rows: {}. To "
                                "run a preset's method at any size, name it with --methods.",
                                core::join(idle, ", "))});
}

host::Code start_methods(const Study& study) {
  std::vector<std::pair<const host::Use*, std::string>> uses;
  for (const Entry* entry : study.entries())
    for (const host::Use* use : entry->uses()) uses.emplace_back(use, entry->place);
  return {uses, study.limits.starting()};
}

void require_probabilities(const Study& study, const core::Outline& outline) {
  const std::optional<stats::Metric> needy = study.metric_of_probabilities();
  if (!needy) return;
  for (const DataEntry& data : study.data) {
    for (std::size_t method = 0; method < study.methods.size(); ++method) {
      const Entry& classifier = data.grid.classifiers[study.methods[method].classifier];
      if (!outline.methods[method].classifier.log_odds &&
          std::ranges::count(classifier.settings, stats::Calibration::none, &pipeline::Recipe::calibration) > 0)
        throw core::Refusal(
            "{}: {} needs probabilities, and {} gives only scores. Give it calibrate=sigmoid, or add --calibrate "
            "sigmoid for every classifier.",
            classifier.place, stats::name(*needy), classifier.name);
    }
  }
}

void warn_of_degenerate_threshold(const Study& study, const Tell& tell) {
  const auto tuned = [&](const Method& method) {
    return std::ranges::any_of(study.data.front().grid.classifiers[method.classifier].settings,
                               [](const pipeline::Recipe& recipe) { return !recipe.threshold; });
  };
  if (stats::one_sided(study.tuning.budget.value_or(study.tuning.metric)) && !study.tuning.recall &&
      std::ranges::any_of(study.methods, tuned))
    tell(fmt::format(
        "warning: a threshold tuned on {} alone is degenerate: it predicts one class for nearly every row. Tune "
        "on a budget, such as tpr@1%, precision@100 or cost@50.",
        stats::name(study.tuning.metric)));
}

}  // namespace

Pairing Plan::pairing(std::uint32_t series) const {
  return study.data[layout.series[series].dataset].grid.pairing(study.methods[layout.series[series].method]);
}

Partition Plan::partition(CellId cell) const {
  const std::uint32_t dataset = series(cell).dataset;
  return partition_for(purpose, table(dataset), layout.outline.datasets[dataset].protocol, seeds(cell));
}

tuning::Goal Plan::goal(CellId cell) const {
  tuning::Goal goal = study.tuning;
  const double rows = purpose == Purpose::deploy ? stats::total_weight(weights_of(dataset(cell), partition(cell).train),
                                                                       split(cell).train_rows)
                                                 : stats::total_weight(split(cell).weights, split(cell).labels.size());
  goal.metric = stats::as_share_of(goal.metric, rows);
  return goal;
}

std::uint32_t Plan::count_inner(CellId cell) const {
  return pairing(cell.series).tunes(study.tuning) ? inner_splits[series(cell).dataset][cell.split] : 0;
}

std::size_t Plan::count_fits(CellId cell) const {
  const std::size_t settings = pairing(cell.series).tried(study.tuning);
  return count_inner(cell) * settings + (study.tuning.on_test ? settings : 1);
}

double Plan::fit_cost(CellId cell) const {
  // Methods lie between linear and quadratic in the rows, and a sampler tends to add about half as many again.
  const double rows =
      static_cast<double>(split(cell).train_rows) * (pairing(cell.series).sampler.method != nullptr ? 1.5 : 1);
  return rows * std::sqrt(rows) * static_cast<double>(dataset(cell).columns.size() + 16);
}

std::vector<CellId> Plan::cells() const {
  std::vector<CellId> all;
  for (std::uint32_t s = 0; s < layout.series.size(); ++s)
    for (std::uint32_t split = 0; split < layout.splits[layout.series[s].dataset].size(); ++split)
      all.push_back({s, split});
  return all;
}

bool Plan::has_all_public_data() const {
  using Info = core::DatasetInfo;
  return std::ranges::count(layout.outline.datasets, Info::State::missing, &Info::state) == 0;
}

Plan make_plan(Study study, Plan::Purpose purpose, const Tell& tell) {
  announce_weights(study);
  host::Code code = start_methods(study);
  demand_weights(study, code);
  Plan plan{std::move(study), purpose, std::move(code), {}, {}, {}};
  const std::size_t count = plan.study.data.size();
  plan.datasets.resize(count);
  plan.inner_splits.resize(count);
  plan.layout.splits.resize(count);
  core::Outline& outline = plan.layout.outline = outline_study(plan.study, plan.code);
  require_probabilities(plan.study, outline);
  std::ranges::for_each(plan.study.notices, tell);
  warn_of_degenerate_threshold(plan.study, tell);

  std::vector<OwnFile> own_files = own_sources(plan.study, plan.code);
  bool asked_about_classes = false;
  for (std::uint32_t index = 0; index < count; ++index) {
    const DataEntry& entry = plan.study.data[index];
    data::Source source = entry.source;
    source.options.for_model = purpose == Plan::Purpose::deploy;
    std::variant<data::Loaded, data::Absent> found = data::load(source, tell);
    if (const auto* absent = std::get_if<data::Absent>(&found); absent != nullptr && purpose == Plan::Purpose::deploy)
      throw core::Refusal("{}: {}", entry.source.name, absent->reason);
    outline.datasets.push_back(outline_dataset(entry, found));
    if (auto* loaded = std::get_if<data::Loaded>(&found)) {
      const std::string place = entry.source.file.empty() ? entry.source.name : entry.source.file.string();
      demand_classes(plan.study, entry, loaded->dataset.class_count());
      if (loaded->dataset.class_count() > 2 && !std::exchange(asked_about_classes, true))
        ask_about_classes(plan.study, entry, plan.code);
      constexpr std::string_view for_one_set =
          "\nA flag applies to every data set. For this one alone, write it as a key of its data entry in a study "
          "file: --drop COLUMN becomes { file = \"FILE\", drop = \"COLUMN\" }.";
      data::stop_at_doubts(loaded->dataset.findings, place, count > 1 ? for_one_set : "");
      for (const std::filesystem::path& file : loaded->files) {
        outline.inputs.push_back(std::filesystem::absolute(file));
        if (purpose == Plan::Purpose::compare && !entry.source.file.empty())
          own_files.push_back({file, OwnFile::Role::data, core::file_sha256(file)});
      }
      plan.datasets[index] = std::move(loaded->dataset);
      if (purpose == Plan::Purpose::deploy) plan.origins.push_back(std::move(loaded->origin));
      core::at(place, [&] { add_dataset(plan, index); });
    }
    tell(introduce(outline.datasets.back()));
  }
  drop_idle_methods(plan);
  add_metric_for_classes(plan);
  for (std::uint32_t index = 0; index < count; ++index) add_series(plan, index);
  outline.request = write_record(plan.study.request, own_files);
  return plan;
}

}  // namespace skewbench::study
