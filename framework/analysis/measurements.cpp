#include "analysis/measurements.hpp"

#include "core/error.hpp"
#include "data/catalogue/catalogue.hpp"

namespace skewbench::analysis {
namespace {

using core::Status;

void choose_metrics(Measurements& study) {
  for (const std::string& name : study.outline.metrics) {
    const std::optional<stats::Metric> metric = stats::find_metric(name);
    if (!metric) throw core::Refusal("The results name the unknown metric \"{}\". Use a newer Skewbench.", name);
    for (const core::DatasetInfo& dataset : study.outline.datasets)
      stats::require_classes(*metric, class_count(dataset), dataset.name);
    study.metrics.push_back(*metric);
  }
  if (std::ranges::all_of(study.metrics, stats::one_sided)) study.metrics.push_back(stats::Metric::gmean);
  study.lead = place_of(study.metrics, study.outline.tune_metric, stats::name);
  if (study.lead == study.metrics.size()) study.lead = place_of(study.metrics, false, stats::one_sided);
}

// Tiny classes can make the G-mean 0 in most splits for every method. The few others would then choose among the
// methods by luck, so another metric does.
void pass_over_zero_gmean(Measurements& study) {
  if (study.metrics[study.lead] != stats::Metric::gmean || !study.has_more_classes()) return;
  const auto tells = [&](const Outcome& one) {
    return one.complete() && (one.classes.empty() || stats::median(one.estimates[study.lead].folds) > 0);
  };
  for (const std::vector<Outcome>& outcomes : study.outcomes)
    if (std::ranges::any_of(outcomes, tells)) return;
  for (const char* other : {"gmean@", "balanced_accuracy", "f1", "cba", "mcc"}) {
    const auto is_it = [&](stats::Metric metric) { return name(metric).starts_with(other); };
    if (const std::size_t place = place_of(study.metrics, true, is_it); place < study.metrics.size()) {
      study.lead = place;
      return;
    }
  }
}

// A set of the catalogue has a credit, which a file of the same name lacks.
std::string source_name(const core::DatasetInfo& dataset) {
  if (!dataset.source.empty()) return dataset.source;
  if (!dataset.credit.empty())
    for (const data::CatalogueEntry& entry : data::catalogue())
      if (entry.name == dataset.table() && !entry.source.empty()) return entry.source;
  return dataset.table();
}

void note_tuning(Measurements& study, const core::Trial& trial) {
  for (const core::Choice& choice : trial.choices) {
    if (choice.listed) add_once(study.tuned, choice.name);
    if (choice.name.ends_with("threshold") && choice.value == "tuned") study.tuned_threshold = true;
  }
}

double test_share(const std::vector<core::Split>& splits) {
  double test = 0;
  double train = 0;
  for (const core::Split& split : splits) {
    test += split.labels.size();
    train += split.train_rows;
  }
  return train > 0 ? test / train : 0;
}

bool matches(const core::Trial& trial, const core::Split& split, std::size_t classes) {
  return trial.scores.size() == split.labels.size() * core::score_width(classes) &&
         (trial.offsets.empty() || trial.offsets.size() == classes) &&
         (split.labels.empty() || std::ranges::max(split.labels) < classes);
}

// A reason is its cause, perhaps a traceback, and then its place in brackets.
std::string kind_of_failure(std::string_view reason) {
  const std::size_t line_end = reason.find('\n');
  std::string kind(reason.substr(0, line_end == std::string_view::npos ? reason.rfind(" (") : line_end));
  std::erase_if(kind, [](char letter) { return (letter >= '0' && letter <= '9') || letter == '.'; });
  return kind;
}

}  // namespace

std::string parameter(const core::Part& part, std::string_view name, const std::string& otherwise) {
  const auto found = std::ranges::find(part.parameters, name, &core::Named::name);
  return found == part.parameters.end() ? otherwise : found->value;
}

Indices Measurements::complete_on(std::size_t dataset) const {
  return where(methods(), [&](std::size_t method) { return outcomes[dataset][method].complete(); });
}

Indices Measurements::present() const {
  return where(datasets(),
               [&](std::size_t one) { return dataset_info(one).state == core::DatasetInfo::State::present; });
}

std::vector<Indices> Measurements::by_source(const Indices& sets) const {
  std::map<std::size_t, Indices> groups;
  for (const std::size_t dataset : sets) groups[source[dataset]].push_back(dataset);
  return mapped(groups, [](const auto& group) { return group.second; });
}

const FactValues* Measurements::find_fact(std::size_t dataset, const std::string& owner,
                                          const std::string& name) const {
  for (const std::size_t method : methods()) {
    const core::MethodInfo& info = outline.methods[method];
    for (const FactValues& fact : outcomes[dataset][method].facts)
      if (fact.name == name && (owner == info.name || owner == (fact.of_sampler ? info.sampler : info.classifier).name))
        return &fact;
  }
  return nullptr;
}

void read_cells(const store::Results& results, const VisitCells& visit) {
  for (const std::size_t dataset : up_to(results.outline().datasets.size())) {
    const std::vector<core::Split> splits = results.splits(dataset);
    const std::size_t classes = class_count(results.outline().datasets[dataset]);
    for (const std::size_t method : up_to(splits.empty() ? 0 : results.outline().methods.size())) {
      if (contains(results.outline().datasets[dataset].sat_out, results.outline().methods[method].name)) continue;
      MethodCells given{dataset, method, splits, results.cells(dataset, method)};
      for (std::size_t i = 0; i < splits.size(); ++i) {
        core::Cell& cell = given.cells[i];
        const auto fits = [&](const core::Trial& trial) { return matches(trial, splits[i], classes); };
        if (cell.status == Status::ok && (cell.trials.empty() || !std::ranges::all_of(cell.trials, fits)))
          cell = {Status::error, "the stored scores do not match the test rows", {}, {}, 0};
      }
      visit(given);
    }
  }
}

Measurements measure(const store::Results& results, const VisitCells& visit) {
  Measurements study{results.outline()};
  choose_metrics(study);
  const std::vector<std::string> tables = mapped(study.outline.datasets, &core::DatasetInfo::table);
  const bool one_table = std::ranges::adjacent_find(tables, std::not_equal_to()) == tables.end();
  study.looks_at_probabilities = one_table || uses_probabilities(study.outline);
  study.outcomes.assign(study.outline.datasets.size(), std::vector<Outcome>(study.outline.methods.size()));
  const std::vector<std::string> sources = mapped(study.outline.datasets, source_name);
  study.source = mapped(sources, [&](const std::string& name) { return place_of(sources, name); });
  study.test_share.resize(study.outcomes.size());
  std::map<std::pair<Status, std::string>, std::size_t> places;  // of the remarks, which may be thousands
  read_cells(results, [&](MethodCells& given) {
    Indices of_cell;
    const auto note = [&](Status status, const std::string& text, bool failed) {
      const auto [place, fresh] = places.try_emplace({status, failed ? kind_of_failure(text) : text}, places.size());
      Remark& remark = fresh ? study.remarks.emplace_back(Remark{status, text}) : study.remarks[place->second];
      remark.cells += contains(of_cell, place->second) ? 0 : 1;
      add_once(of_cell, place->second);
      add_once(remark.datasets, given.dataset);
      add_once(remark.methods, given.method);
    };
    for (const core::Cell& cell : given.cells) {
      of_cell.clear();
      if (cell.status != Status::ok) note(cell.status, cell.reason, true);
      for (const std::string& notice : cell.notices) note(Status::ok, notice, false);
      for (const std::string& skip : cell.skips) note(Status::ok, skip, true);
      for (const core::Trial& trial : cell.trials) note_tuning(study, trial);
    }
    if (study.held_out(given.dataset) && study.dataset_info(given.dataset).protocol.grouped &&
        given.splits[0].groups.empty())
      note(Status::ok, "These results lack the holdout's groups, so the intervals are too narrow. Run the study again.",
           false);
    study.test_share[given.dataset] = test_share(given.splits);
    study.outcomes[given.dataset][given.method] = measure(study, given);
    if (visit) visit(given);
  });
  pass_over_zero_gmean(study);
  return study;
}

}  // namespace skewbench::analysis
