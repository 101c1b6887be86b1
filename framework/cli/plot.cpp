#include "jobs/plot.hpp"

#include "cli/apply_flags.hpp"
#include "cli/commands.hpp"
#include "cli/study_flags.hpp"

namespace skewbench::cli {
namespace {

int plot(const Arguments& arguments) {
  const std::string file = arguments.required("output");
  Arguments given = arguments;
  given.flags.try_emplace("sampler", std::vector<std::string>{"none"});  // or a preset would take its place
  const study::Plan plan = jobs::plan_plot(read_single_study(given), tell);
  Output output(arguments, file, Product::plot, inputs_of(plan.layout.outline));
  output.write(jobs::plot_methods(plan, tell));
  output.commit();
  return done;
}

}  // namespace

Command plot_command() {
  const std::vector<Flag> flags =
      study_flags({{"output,o", "FILE.svg", "The file to write, or - for standard output"}},
                  {"sampler", "classifier", "control", "vary", "name", "seed", "scale", "timeout", "memory"});
  return {"plot", "DATA", "Draw samplers side by side, each with a classifier's decision boundary", flags, plot};
}

}  // namespace skewbench::cli
