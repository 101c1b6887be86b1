#include "stats/metrics.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "stats/formulas.hpp"

namespace skewbench::stats {
namespace {

using namespace formulas;

struct Definition {
  using Function = double (*)(const MetricInputs&, Metric);

  std::string_view name;
  std::string_view title;  // the argument follows
  Input input;
  double direction;
  Function of_two;
  Function of_more = nullptr;
  bool one_sided = false;
  bool bounded = true;
  Budget budget = Budget::none;
  std::string_view example{};  // of its argument, if it takes one
};

constexpr auto table = std::to_array<Definition>({
    {"tpr", "TP rate", Input::counts, 1, of_counts<tpr>, nullptr, true},
    {"tnr", "TN rate", Input::counts, 1, of_counts<tnr>, nullptr, true},
    {"fpr", "FP rate", Input::counts, -1, of_counts<fpr>, nullptr, true},
    {"precision", "Precision", Input::counts, 1, of_counts<precision>, nullptr, true},
    {"gmean", "G-mean", Input::counts, 1, of_counts<gmean>, gmean_of_recalls},
    {"f1", "F-measure", Input::counts, 1, of_counts<f1>, macro<f1>},
    {"balanced_accuracy", "Balanced accuracy", Input::counts, 1, of_counts<balanced>, macro<tpr>},
    {"mcc", "MCC", Input::counts, 1, of_counts<mcc>, mcc_of_classes},
    {"cba", "Class-balance accuracy", Input::counts, 1, of_both<macro<class_balance>>, macro<class_balance>},
    {"auc", "AUC", Input::ranking, 1, of_cuts<auc>, macro_area<&ClassFigures::auc>},
    {"ap", "Average precision", Input::ranking, 1, of_cuts<average_precision>,
     macro_area<&ClassFigures::average_precision>},
    {"sweep_auc", "Sweep AUC", Input::sweep, 1, of_sweep},
    {"brier", "Brier score", Input::probabilities, -1, of_probabilities<brier>, of_probabilities<brier>, false, false},
    {"log_loss", "Log loss", Input::probabilities, -1, of_probabilities<log_loss>, of_probabilities<log_loss>, false,
     false},
    {.name = "gmean@",
     .title = "G-mean with 0 as ",
     .input = Input::counts,
     .direction = 1,
     .of_two = of_both<gmean_of_recalls>,
     .of_more = gmean_of_recalls,
     .example = "0.001"},
    {.name = "tpr@",
     .title = "TP rate at FP rate ",
     .input = Input::ranking,
     .direction = 1,
     .of_two = tpr_at,
     .budget = Budget::fp_rate,
     .example = "1%"},
    {.name = "precision@",
     .title = "Precision in the top ",
     .input = Input::ranking,
     .direction = 1,
     .of_two = precision_at_top,
     .budget = Budget::top_rows,
     .example = "100"},
    {.name = "recall@",
     .title = "Recall in the top ",
     .input = Input::ranking,
     .direction = 1,
     .of_two = recall_at_top,
     .budget = Budget::top_rows,
     .example = "5%"},
    {.name = "cost@",
     .title = "Cost at ratio ",
     .input = Input::counts,
     .direction = -1,
     .of_two = cost,
     .bounded = false,
     .budget = Budget::cost_ratio,
     .example = "50"},
});

constexpr Metric row_of(std::string_view name) {
  return {static_cast<std::uint8_t>(std::ranges::find(table, name, &Definition::name) - table.begin())};
}

// What other libraries call a metric.
constexpr auto other_names = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"recall", "tpr"},
    {"sensitivity", "tpr"},
    {"specificity", "tnr"},
    {"roc_auc", "auc"},
    {"auroc", "auc"},
    {"average_precision", "ap"},
    {"pr_auc", "ap"},
    {"auprc", "ap"},
    {"neg_brier_score", "brier"},
    {"neg_log_loss", "log_loss"},
});

// Up to and including any @.
std::string_view stem(std::string_view name) { return name.substr(0, std::min(name.find('@'), name.size()) + 1); }

bool takes_argument(Metric metric) { return !table[metric.row].example.empty(); }

bool is_valid(Metric metric) {
  const double value = metric.argument;
  const Budget kind = budget(metric);
  if (value <= 0) return false;
  if (metric.percent) return (kind == Budget::fp_rate || kind == Budget::top_rows) && value <= 100;
  if (kind == Budget::fp_rate || kind == Budget::none) return value < 1;
  return value < 1e15 && (kind != Budget::top_rows || value == std::floor(value));
}

std::string argument_text(Metric metric) {
  return takes_argument(metric) ? core::format_number(metric.argument) + (metric.percent ? "%" : "") : "";
}

// "13 of 20".
std::string found_text(const Confusion& counts) {
  const bool whole = counts.tp == std::floor(counts.tp) && counts.fn == std::floor(counts.fn);
  return fmt::format("{:.9g} of {:.9g}{}", counts.tp, counts.positives(), whole ? "" : " by weight");
}

}  // namespace

constinit const Metric Metric::tpr = row_of("tpr"), Metric::fpr = row_of("fpr"),
                       Metric::precision = row_of("precision"), Metric::gmean = row_of("gmean"),
                       Metric::f1 = row_of("f1"), Metric::mcc = row_of("mcc"), Metric::auc = row_of("auc"),
                       Metric::ap = row_of("ap"), Metric::sweep_auc = row_of("sweep_auc");

std::optional<Metric> find_metric(std::string_view name) {
  Metric metric = row_of(stem(name));
  if (metric.row == table.size()) return std::nullopt;
  if (!takes_argument(metric)) return metric;
  name.remove_prefix(stem(name).size());
  metric.percent = name.ends_with('%');
  metric.argument = core::parse_number(name.substr(0, name.size() - (metric.percent ? 1 : 0))).value_or(0);
  return is_valid(metric) ? std::optional(metric) : std::nullopt;
}

Metric parse_metric(std::string_view name) {
  if (const auto metric = find_metric(name)) return *metric;
  if (row_of(stem(name)).row < table.size())
    throw core::Refusal(
        "\"{}\" has no valid number after its @. Give a false-alarm rate as in tpr@1%, a number or share of rows as in "
        "precision@100 or recall@5%, what a miss costs in false alarms as in cost@50, or what stands in for a recall "
        "of 0 as in gmean@0.001.",
        name);
  const std::string word = core::lower(name.substr(0, name.find('@')));
  for (const auto& [other, ours] : other_names)
    if (word == other)
      throw core::Refusal("there is no metric \"{}\". Here it is called {}{}.", name, ours, name.substr(word.size()));
  std::vector<std::string> names;
  names.reserve(table.size());
  for (const Definition& row : table) names.push_back(fmt::format("{}{}", row.name, row.example));
  throw core::Refusal("there is no metric \"{}\". {}", name, core::suggest(name, names));
}

Metric parse_tuning_metric(std::string_view name) {
  if (const Metric metric = parse_metric(name); input(metric) != Input::sweep) return metric;
  throw core::Refusal("{} spans all settings, so it cannot choose one. Tune on auc or gmean.", name);
}

std::string name(Metric metric) { return std::string(table[metric.row].name) + argument_text(metric); }
std::string title(Metric metric) { return std::string(table[metric.row].title) + argument_text(metric); }
Input input(Metric metric) { return table[metric.row].input; }
Budget budget(Metric metric) { return table[metric.row].budget; }
double direction(Metric metric) { return table[metric.row].direction; }
bool one_sided(Metric metric) { return table[metric.row].one_sided; }
bool bounded(Metric metric) { return table[metric.row].bounded; }

bool needs_two_classes(Metric metric) { return table[metric.row].of_more == nullptr; }

void require_classes(Metric metric, std::size_t classes, std::string_view dataset) {
  if (classes <= 2 || !needs_two_classes(metric)) return;
  std::vector<std::string> others;
  for (const Definition& row : table)
    if (row.of_more != nullptr) others.push_back(fmt::format("{}{}", row.name, row.example));
  throw core::Refusal("{} needs two classes, and {} has {}. These metrics take any number: {}.", name(metric), dataset,
                      classes, core::join(others, ", "));
}

Metric as_share_of(Metric metric, double rows) {
  if (budget(metric) != Budget::top_rows || metric.percent) return metric;
  return {metric.row, true, std::min(100 * metric.argument / rows, 100.0)};
}

double allowance(Metric metric, std::span<const Cut> cuts) {
  if (budget(metric) == Budget::fp_rate) return share(metric) * cuts.back().fp;
  const double all = cuts.back().tp + cuts.back().fp;
  if (!metric.percent) return std::min(metric.argument, all);
  // A share is rounded up to whole rows, unless weights have made fractions of them.
  const auto whole = [](const Cut& cut) { return cut.tp + cut.fp == std::floor(cut.tp + cut.fp); };
  const double rows = share(metric) * all;
  return std::ranges::all_of(cuts, whole) ? std::max(std::ceil(rows - 1e-9), 1.0) : rows;
}

std::string describe(const Confusion& counts) {
  const auto percent = [&](Metric metric) { return 100 * measure(metric, {.counts = counts}); };
  return fmt::format("a recall of {:.3g}% ({}), a precision of {:.3g}% and a false-alarm rate of {:.3g}%.",
                     percent(Metric::tpr), found_text(counts), percent(Metric::precision), percent(Metric::fpr));
}

std::string describe(const ConfusionMatrix& counts, std::span<const std::string> classes) {
  std::vector<ClassFigures> all;
  for (const Confusion& one : counts.by_class()) all.push_back({one});
  const auto recall = [](const ClassFigures& one) {
    return one.counts.positives() > 0 ? one.counts.tp / one.counts.positives() : HUGE_VAL;
  };
  const auto worst = std::ranges::min_element(all, {}, recall);
  return fmt::format("a G-mean of {:.3g}, and its lowest recall for \"{}\": {:.3g}% ({}).",
                     measure(Metric::gmean, {.classes = all}), classes[worst - all.begin()], 100 * recall(*worst),
                     found_text(worst->counts));
}

double measure(Metric metric, const MetricInputs& evidence) {
  if (evidence.classes.empty()) return table[metric.row].of_two(evidence, metric);
  require_classes(metric, evidence.classes.size(), "the table");
  return table[metric.row].of_more(evidence, metric);
}

}  // namespace skewbench::stats
