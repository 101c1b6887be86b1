// skewbench time: how long each method takes, and how that grows with the rows.
#include <unistd.h>

#include <cmath>
#include <csignal>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/study_flags.hpp"
#include "jobs/time/bench.hpp"

namespace skewbench::cli {
namespace {

namespace fs = std::filesystem;

jobs::TimingOptions read_options(const Arguments& arguments) {
  jobs::TimingOptions options;
  options.runs = arguments.integer("runs", 2, study::most_repeats).value_or(options.runs);
  if (const auto list = arguments.text("rows")) {
    for (const std::string& item : core::split(*list, ',')) {
      const std::optional<double> rows = core::parse_number(core::trim(item));
      if (!rows || *rows < 2 || *rows > 1e15 || *rows != std::floor(*rows))
        throw core::Refusal("--rows {}: give whole numbers from 2, such as 500,1000,2000.", *list);
      options.rows.push_back(static_cast<std::size_t>(*rows));
    }
  }
  if (isatty(STDERR_FILENO) != 0) options.progress = [](const std::string& what) { tell("Timing " + what); };
  return options;
}

void check_outputs(const Arguments& arguments, const study::Plan& plan, const fs::path& folder) {
  const Claim claim(arguments, folder, inputs_of(plan.layout.outline));
  const bool ours = is_product(folder / "timing.csv", Product::timings);
  for (const fs::path& file : report::timing_files(folder, plan.datasets.size())) {
    claim.replace(file, ours);
    std::error_code told_below;
    fs::create_directories(file.parent_path(), told_below);
    const core::AtomicFile writable(file);
  }
}

int time_methods(const Arguments& arguments) {
  const jobs::TimingOptions options = read_options(arguments);
  const study::Plan plan = study::make_plan(read_study(arguments), study::Plan::Purpose::compare, tell);
  const fs::path folder = result_folder(arguments, plan.study);
  check_outputs(arguments, plan, folder);

  // Until the timing ends there is nothing to save, and the method's process ends with this one.
  const auto previous = std::signal(SIGINT, [](int) { _exit(interrupted); });
  const report::Timings timings = jobs::time_study(plan, options);
  std::signal(SIGINT, previous);

  print(report::write_timings(timings, folder, terminal_width()));
  for (const std::string& notice : timings.notices) tell(notice);
  tell(fmt::format("The tables and figures are in {}.", (folder / "timing.html").string()));
  return timings.complete && plan.has_all_public_data() ? done : failed;
}

}  // namespace

Command time_command() {
  std::vector<Flag> flags = study_flags({output_flag}, {"sampler", "classifier", "preset", "vary", "methods",
                                                        "datasets", "seed", "scale", "folds", "timeout", "memory"});
  flags.push_back({"rows", "N,N,...",
                   "The numbers of training rows (default: all, a half, a quarter, and so on, up to five sizes)"});
  flags.push_back({"runs", "N", "How often each call is timed (default 5)"});
  return {"time", "STUDY.toml|DATA...", "Time sampling, fitting and scoring on growing numbers of rows", flags,
          time_methods};
}

}  // namespace skewbench::cli
