#include "jobs/fit.hpp"

#include "cli/apply_flags.hpp"
#include "cli/commands.hpp"
#include "cli/study_flags.hpp"

namespace skewbench::cli {
namespace {

double read_recall(const std::string& text) {
  const bool percent = text.ends_with('%');
  const double recall = core::parse_number(text.substr(0, text.size() - (percent ? 1 : 0))).value_or(0);
  if (recall <= 0 || recall > (percent ? 100 : 1))
    throw core::Refusal("--recall {}: give a share above 0 and at most 1, such as 0.9 or 90%.", text);
  return percent ? recall / 100 : recall;
}

int fit(const Arguments& arguments) {
  arguments.required("classifier");
  const std::string path = arguments.required("output");
  const unsigned workers = job_count(arguments);
  study::Study study = read_single_study(arguments);
  if (const auto recall = arguments.text("recall")) jobs::require_recall(study, read_recall(*recall));
  const study::Plan plan = jobs::plan_fit(std::move(study), tell);
  Output output(arguments, path, Product::model, inputs_of(plan.layout.outline));

  const std::optional<pipeline::SavedModel> model = jobs::fit(plan, workers, tell);
  if (!model) return interrupted;
  output.write(pipeline::model_bytes(*model));
  output.commit();
  const std::string summary =
      fmt::format("Wrote {}: {}{}{}, trained on {}. A score above {} means \"{}\".", path,
                  plan.study.methods.front().name, model->parameters.empty() ? "" : " with ", model->parameters,
                  core::counted(model->rows, "row"), model->threshold, model->spec.label.positive);
  if (path == "-")
    tell(summary);
  else
    print(core::printable(summary) + '\n');
  return done;
}

}  // namespace

Command fit_command() {
  const std::vector<Flag> flags = single_method_flags(
      {{"output,o", "MODEL", "The model file to write"},
       jobs_flag,
       {"recall", "SHARE", "Set the threshold to find this share of the positives on inner folds"}},
      {"seed", "sampler", "classifier", "scale", "tune-folds", "tune-metric", "tune-trials", "timeout", "memory"});
  return {"fit", "DATA", "Tune a method, train it on all rows and save the model", flags, fit};
}

}  // namespace skewbench::cli
