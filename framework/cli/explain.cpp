#include "jobs/explain.hpp"

#include "cli/apply_flags.hpp"
#include "cli/commands.hpp"
#include "cli/data_flags.hpp"
#include "cli/study_flags.hpp"
#include "core/install.hpp"
#include "run/forecast.hpp"

namespace skewbench::cli {
namespace {

// A line after 3 seconds of a step, and another each time that the wait has doubled.
class SparseProgress {
 public:
  void operator()(std::string_view step, double done_share) {
    if (done_share == 0) *this = {};
    const double seconds = process::Seconds(process::Clock::now() - start_).count();
    if (seconds < next_ || done_share == 1) return;
    next_ = 2 * seconds;
    tell(fmt::format("{}: {:.0f}% done, about {} left.", step, 100 * done_share,
                     run::duration(seconds * (1 / done_share - 1))));
  }

 private:
  process::Clock::time_point start_ = process::Clock::now();
  double next_ = 3;
};

int explain_model(const Arguments& arguments) {
  data::Options options = data_options(arguments);
  const auto shuffles = static_cast<int>(arguments.integer("repeats", 2, 10'000).value_or(5));
  const std::uint64_t seed = arguments.integer("seed", 0, INT64_MAX).value_or(1);
  const pipeline::LiveModel live = pipeline::open_model(arguments.operands[0], find_methods());
  const Paths inputs{arguments.operands[0], data::locate(arguments.operands[1], options, tell)};
  TableAndPlot outputs(arguments, Product::importances, inputs);

  host::allow_threads(core::usable_cores());
  data::SpecReader reader(inputs[1], live.saved.spec, options);
  const jobs::Explanation explanation = jobs::explain(live, reader, shuffles, seed, SparseProgress());
  outputs.table.write(jobs::to_csv(explanation));
  if (outputs.plot) outputs.plot->write(jobs::plot(explanation));
  outputs.commit();
  tell_findings(reader.name(), explanation.applied.findings);
  tell(fmt::format("The AUC on these {} is {:.3f}.", core::counted(explanation.applied.rows, "row"), explanation.auc));
  return done;
}

}  // namespace

Command explain_command() {
  std::vector<Flag> flags{{"output,o", "OUT.csv", "The file to write (default: standard output)"},
                          {"plot", "FILE.svg", "Draw the columns whose shuffling lowers the AUC most"},
                          {"repeats", "N", "How often each column is shuffled (default 5)"},
                          {"seed", "N", "The seed of the shuffles (default 1)"}};
  std::ranges::move(reading_flags({"target", "weights"}), std::back_inserter(flags));
  return {"explain", "MODEL DATA", "Show which columns a model relies on, by shuffling each in turn", flags,
          explain_model};
}

}  // namespace skewbench::cli
