#include "jobs/resample.hpp"

#include "cli/apply_flags.hpp"
#include "cli/commands.hpp"
#include "cli/data_flags.hpp"
#include "jobs/plot.hpp"

namespace skewbench::cli {
namespace {

std::string summary(const study::Plan& plan, const jobs::Resampled& resampled) {
  const core::FitCost& cost = resampled.account.cost;
  std::string text = fmt::format(
      "Kept {} and added {}", core::counted(plan.split({0, 0}).train_rows - cost.rows_removed, "row"), cost.rows_added);
  for (const core::Fact& fact : resampled.account.facts) text += fmt::format("; {} = {:g}", fact.name, fact.value);
  return text + '.';
}

int resample(const Arguments& arguments) {
  arguments.required("sampler");
  arguments.required("output");
  const study::Plan plan = jobs::plan_resample(read_single_study(arguments), tell);
  TableAndPlot output(arguments, Product::rows, inputs_of(plan.layout.outline));

  const jobs::Resampled resampled = jobs::resample(plan);
  for (const std::string& notice : resampled.account.notices) tell("  notice: " + notice);
  for (const std::string& skip : resampled.account.skips) tell("  notice: " + skip);
  const auto write = [&](std::string_view text) { output.table.write(text); };
  for (const std::string& notice : jobs::write_rows(plan, resampled, write, arguments.has("raw")))
    tell("  notice: " + notice);
  if (output.plot) output.plot->write(jobs::plot_rows(plan, resampled));
  output.commit();
  tell(summary(plan, resampled));
  return done;
}

}  // namespace

Command resample_command() {
  std::vector<Flag> flags =
      single_method_flags({{"output,o", "OUT.csv", "The file to write, or - for standard output"}},
                          {"seed", "sampler", "scale", "timeout", "memory"});
  flags.push_back({"plot", "FILE.svg", "Draw the original rows and the new ones"});
  flags.push_back(raw_flag());
  return {"resample", "DATA", "Apply a sampler to the data, and write the resulting rows", flags, resample};
}

}  // namespace skewbench::cli
