#include "jobs/time/bench.hpp"

#include "core/text.hpp"
#include "jobs/time/probe.hpp"
#include "stats/averages.hpp"
#include "study/growing_parts.hpp"

namespace skewbench::jobs {
namespace {

// "svm (C=10)".
std::string with_setting(const std::string& name, const std::vector<core::WrittenList>& lists, std::size_t setting) {
  const std::string tuned = core::join(core::split(core::describe_tuned(lists, setting), ','), ", ");
  return tuned.empty() ? name : fmt::format("{} ({})", name, tuned);
}

report::Timing summarise(std::size_t rows, const std::vector<process::Usage>& calls, const process::Reply& failure) {
  if (calls.empty()) return {rows, failure.status, failure.reason()};
  report::Timing timing{rows, core::Status::ok};
  std::vector<double> seconds;
  std::vector<double> cpu_seconds;
  for (const process::Usage& call : calls) {
    seconds.push_back(call.seconds);
    cpu_seconds.push_back(call.cpu_seconds);
    timing.peak_bytes = std::max(timing.peak_bytes, call.peak_bytes);
    timing.added_bytes = std::max(timing.added_bytes, call.added_bytes);
  }
  timing.median = stats::median(seconds);
  timing.fastest = std::ranges::min(seconds);
  timing.slowest = std::ranges::max(seconds);
  timing.deviation = stats::standard_deviation(seconds);
  timing.spread = stats::median_deviation(seconds);
  timing.cpu_seconds = stats::median(cpu_seconds);
  return timing;
}

class Bench {
 public:
  Bench(const study::Plan& plan, const TimingOptions& options) : plan_(plan), options_(options) {}

  report::Timings run() {
    for (std::uint32_t series = 0; series < plan_.layout.series.size(); ++series) {
      if (series == 0 || plan_.layout.series[series].dataset != plan_.layout.series[series - 1].dataset)
        begin_set(series);
      for (std::uint32_t setting = 0; setting < plan_.pairing(series).settings(); ++setting) time(series, setting);
    }
    result_.runs = options_.runs;
    result_.provenance.assign(plan_.code.remarks().begin(), plan_.code.remarks().end());
    result_.json = benchmark_json(cases_);
    return std::move(result_);
  }

 private:
  void begin_set(std::uint32_t series) {
    const std::uint32_t index = plan_.layout.series[series].dataset;
    const core::DatasetInfo& info = plan_.layout.outline.datasets[index];
    // Of the folds in time order, only the last trains on most of the rows.
    const bool in_time = info.protocol.kind == core::Protocol::Scheme::time_blocks;
    const auto split = static_cast<std::uint32_t>(in_time ? plan_.layout.splits[index].size() - 1 : 0);
    parts_ =
        study::growing_parts(plan_.table(index), plan_.partition({series, split}), plan_.study.seed, options_.rows);
    report::TimedSet set{info.name, plan_.table(index).columns.size(), parts_.front().test.size()};
    for (const study::Partition& part : parts_) set.sizes.push_back(part.train.size());
    result_.sets.push_back(std::move(set));
  }

  void time(std::uint32_t series, std::uint32_t setting) {
    report::TimedSet& set = result_.sets.back();
    const study::Pairing pairing = plan_.pairing(series);
    const pipeline::Recipe recipe = pairing.recipe(setting);
    const std::string method =
        with_setting(plan_.study.methods[plan_.layout.series[series].method].name, pairing.lists(), setting);
    std::vector<Probed> probes;
    for (const study::Partition& part : parts_) {
      options_.progress(fmt::format("{} on {} rows of {}", method, part.train.size(), set.name));
      probes.push_back(probe(plan_, plan_.dataset({series, 0}), part, recipe, options_.runs));
      for (const std::string& notice : probes.back().notices) note(notice);
    }

    // Methods share their sampler's figures, unless it runs in each of their bags or parts.
    const std::size_t sampler_setting = setting / pairing.classifier.settings.size();
    const std::string sampler = recipe.bags > 0 || recipe.decompose
                                    ? method
                                    : with_setting(pairing.sampler.name, pairing.sampler.lists(), sampler_setting);
    report::TimedMethod timed{method, {}};
    const auto add_stage = [&](const std::string& name, pipeline::Stage stage, const study::Entry& entry) {
      timed.growths.push_back(record(name, stage, probes));
      const bool bridged =
          std::ranges::any_of(entry.uses(), [](const host::Use* use) { return study::is_bridge(*use->method); });
      set.growths[timed.growths.back()].in_python = bridged;
      timed.in_python = timed.in_python || bridged;
    };
    if (!recipe.samplers.empty()) add_stage(sampler, pipeline::Stage::resample, pairing.sampler);
    add_stage(method, pipeline::Stage::fit, pairing.classifier);
    add_stage(method, pipeline::Stage::score, pairing.classifier);
    set.methods.push_back(std::move(timed));
  }

  // Adds one stage of the probes to the set's growths, unless it is there, and gives its place among them.
  std::size_t record(const std::string& method, pipeline::Stage stage, const std::vector<Probed>& probes) {
    report::TimedSet& set = result_.sets.back();
    report::Growth growth{method, std::string(pipeline::name(stage))};
    for (std::size_t place = 0; place < set.growths.size(); ++place)
      if (set.growths[place].method == method && set.growths[place].stage == growth.stage) return place;

    for (std::size_t size = 0; size < probes.size(); ++size) {
      const std::size_t rows = set.sizes[size];
      const std::vector<process::Usage>& calls = probes[size].runs.at(static_cast<std::size_t>(stage));
      const report::Timing& timing = growth.timings.emplace_back(summarise(rows, calls, probes[size].failure));
      cases_.push_back({fmt::format("{}/{}/{}/{}", set.name, method, growth.stage, rows), rows, calls, timing.reason});
      if (timing.status == core::Status::ok) continue;
      result_.complete = false;
      note(
          fmt::format("{} on {} rows of {}: {}: {}", method, rows, set.name, core::name(timing.status), timing.reason));
    }
    set.growths.push_back(std::move(growth));
    return set.growths.size() - 1;
  }

  void note(const std::string& notice) {
    if (std::ranges::count(result_.notices, notice) == 0) result_.notices.push_back(notice);
  }

  const study::Plan& plan_;
  const TimingOptions& options_;
  report::Timings result_;
  std::vector<study::Partition> parts_;  // of the set in hand
  std::vector<TimedCase> cases_;
};

}  // namespace

report::Timings time_study(const study::Plan& plan, const TimingOptions& options) { return Bench(plan, options).run(); }

}  // namespace skewbench::jobs
