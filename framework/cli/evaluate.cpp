#include "jobs/evaluate.hpp"

#include "cli/apply_flags.hpp"
#include "cli/commands.hpp"
#include "cli/data_flags.hpp"
#include "cli/study_flags.hpp"
#include "core/install.hpp"
#include "report/evaluation.hpp"

namespace skewbench::cli {
namespace {

std::vector<stats::Metric> metrics_of(const Arguments& arguments) {
  std::vector<stats::Metric> metrics;
  if (const auto names = arguments.text("metrics"))
    for (const std::string& name : core::split(*names, ','))
      analysis::add_once(metrics, core::at("--metrics", [&] { return stats::parse_metric(core::trim(name)); }));
  return metrics;
}

void claim_evaluation(const Arguments& arguments, const std::filesystem::path& folder, const Paths& inputs) {
  std::error_code absent;
  if (folder == "-" || (std::filesystem::exists(folder, absent) && !std::filesystem::is_directory(folder, absent)))
    throw core::Refusal("-o {}: this is not a folder. Name one for the three files, or leave out -o.", folder.string());
  const Claim claim(arguments, folder, inputs);
  for (const char* file : report::evaluation_files) claim.replace(folder / file, report::holds_evaluation(folder));
}

int evaluate_model(const Arguments& arguments) {
  data::Options options = data_options(arguments);
  const jobs::EvaluationRequest request{metrics_of(arguments), arguments.text("by").value_or(""), options.group};
  const pipeline::LiveModel live = pipeline::open_model(arguments.operands[0], find_methods());
  const Paths inputs{arguments.operands[0], data::locate(arguments.operands[1], options, tell)};
  const std::optional<std::string> folder = arguments.text("output");
  if (folder) claim_evaluation(arguments, *folder, inputs);

  host::allow_threads(core::usable_cores());
  data::SpecReader reader(inputs[1], live.saved.spec, options);
  core::Findings findings;
  const analysis::Evaluation evaluation = jobs::evaluate(live, reader, request, findings);
  const std::string title = fmt::format("{} on {}", inputs[0].filename().string(), inputs[1].filename().string());
  if (folder) report::write_evaluation(evaluation, title, findings, *folder);
  tell_findings(reader.name(), findings);
  print(report::evaluation_text(evaluation, terminal_width()));
  if (folder) tell(fmt::format("The whole report is {}.", (std::filesystem::path(*folder) / "report.html").string()));
  return done;
}

}  // namespace

Command evaluate_command() {
  std::vector<Flag> flags{
      {"output,o", "DIR", "Write metrics.csv, drift.csv and report.html to this folder"},
      {"by", "COLUMN", "Also give the metrics for each value of this column"},
      {"metrics", "NAME,...", "Report these metrics, in place of the usual ones"},
      {"group", "COLUMN",
       "Rows with the same value here count as one group in the intervals (default: as in training)"}};
  std::ranges::move(reading_flags({"target", "weights"}), std::back_inserter(flags));
  return {"evaluate", "MODEL DATA", "Measure how well a model does on new rows, and how far they have drifted", flags,
          evaluate_model};
}

}  // namespace skewbench::cli
