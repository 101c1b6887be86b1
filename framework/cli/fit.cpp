#include "jobs/fit.hpp"

#include "cli/apply_flags.hpp"
#include "cli/commands.hpp"
#include "cli/study_flags.hpp"
#include "jobs/evaluate.hpp"
#include "report/evaluation.hpp"
#include "store/folder.hpp"

namespace skewbench::cli {
namespace {

double read_recall(const std::string& text) {
  const bool percent = text.ends_with('%');
  const double recall = core::parse_number(text.substr(0, text.size() - (percent ? 1 : 0))).value_or(0);
  if (recall <= 0 || recall > (percent ? 100 : 1))
    throw core::Refusal("--recall {}: give a share above 0 and at most 1, such as 0.9 or 90%.", text);
  return percent ? recall / 100 : recall;
}

study::Study study_of_data(Arguments arguments) {
  for (const char* flag : {"method", "dataset"})
    if (arguments.has(flag))
      throw core::Refusal("--{} picks from a result folder, and {} is not one.", flag, arguments.operands[0]);
  arguments.flags.try_emplace("classifier", std::vector<std::string>{"boosted-trees"});
  return read_single_study(arguments);
}

study::Study study_of_results(const Arguments& arguments) {
  const std::string& folder = arguments.operands[0];
  if (arguments.has("sampler") || arguments.has("classifier"))
    throw core::Refusal("{}: choose among the study's methods with --method, or give its data in its place.", folder);
  if (!std::filesystem::exists(store::store_file(folder)))
    throw core::Refusal("{}: the shards are not joined yet. Run skewbench report {} first.", folder,
                        core::shell_word(folder));
  study::Study study = read_study(arguments);
  const store::Store results(store::store_file(folder), false);
  core::at(folder,
           [&] { jobs::pick_from_results(study, results, arguments.text("dataset"), arguments.text("method")); });
  if (arguments.has("tune-metric")) study.tuning.budget.reset();
  return study;
}

std::string describe_rule(const pipeline::SavedModel& model) {
  const std::string tuned = model.tuned_for.empty() ? "" : ", as tuned for " + model.tuned_for;
  if (model.class_count() == 2)
    return fmt::format("A score above {} means \"{}\"{}", model.threshold, model.spec.label.positive, tuned);
  return fmt::format("Of its {} classes it predicts the one with the highest score{}{}", model.class_count(),
                     model.offsets.empty() ? "" : " plus offset", tuned);
}

int fit(const Arguments& arguments) {
  const std::string path = arguments.required("output");
  const unsigned workers = job_count(arguments);
  const bool from_results = store::has_results(arguments.operands[0]);
  study::Study study = from_results ? study_of_results(arguments) : study_of_data(arguments);
  if (const auto recall = arguments.text("recall")) study.tuning.recall = read_recall(*recall);
  study::Entry& classifier = study.data.front().grid.classifiers[study.methods.front().classifier];
  if (const auto threshold = arguments.text("threshold"))
    classifier = study::with_parameter(classifier, "threshold", *threshold);
  const study::Plan plan = jobs::plan_fit(std::move(study), tell);
  // A data flag beside the folder asks for other data than was measured.
  const auto given = [&](const data::OptionKey& key) { return arguments.has(key.name); };
  if (from_results && std::ranges::none_of(data::option_keys(), given))
    jobs::compare_with_results(plan, store::Store(store::store_file(arguments.operands[0]), false), tell);
  Output output(arguments, path, Product::model, inputs_of(plan.layout.outline));

  const std::optional<pipeline::SavedModel> model = jobs::fit(plan, workers, tell);
  if (!model) return interrupted;
  output.write(pipeline::model_bytes(*model));
  output.commit();
  const std::string summary = fmt::format("Wrote {}: {}{}{}, trained on {}. {}.", path, plan.study.methods.front().name,
                                          model->parameters.empty() ? "" : " with ", model->parameters,
                                          core::counted(model->rows, "row"), describe_rule(*model));
  std::string text = core::printable(summary);
  if (const core::Dataset& dataset = plan.datasets.front(); !dataset.held_out.empty()) {
    const pipeline::LiveModel live = pipeline::load_model(*model, *plan.pairing(0).classifier.method);
    text +=
        "\n\nOn the holdout:\n\n" + report::evaluation_text(jobs::evaluate_holdout(live, dataset), terminal_width());
    text.pop_back();
  }
  if (path == "-")
    tell(text);
  else
    print(text + '\n');
  return done;
}

}  // namespace

Command fit_command() {
  const std::vector<Flag> flags =
      single_method_flags({{"output,o", "MODEL", "The model file to write"},
                           jobs_flag,
                           {"method", "NAME", "With a result folder: the method to fit (default: its best)"},
                           {"dataset", "NAME", "With a result folder: the data set, if it has several"},
                           {"threshold", "SCORE", "Predict positive above this score, in place of a tuned threshold"},
                           {"recall", "SHARE", "Tune the threshold to find this share of the positives, such as 90%"}},
                          {"seed", "sampler", "classifier", "calibrate", "scale", "tune-folds", "tune-metric",
                           "tune-trials", "timeout", "memory"});
  return {"fit", "DATA|DIR", "Tune a method, train it on all rows and save the model", flags, fit};
}

}  // namespace skewbench::cli
