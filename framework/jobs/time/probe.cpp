#include "jobs/time/probe.hpp"

#include "core/bytes.hpp"
#include "run/task.hpp"

namespace skewbench::jobs {
namespace {

using pipeline::Stage;

struct Pass {
  std::vector<process::Usage> stages = std::vector<process::Usage>(3);
  std::vector<std::string> notices;

  void fields(auto& visit) { visit(stages, notices); }
};

// A chain or a set of bags calls a stage several times.
void add(process::Usage& total, const process::Usage& call) {
  total = {total.seconds + call.seconds, total.cpu_seconds + call.cpu_seconds,
           std::max(total.peak_bytes, call.peak_bytes), std::max(total.added_bytes, call.added_bytes)};
}

}  // namespace

Probed probe(const study::Plan& plan, const core::Dataset& dataset, const study::Partition& rows,
             const pipeline::Recipe& recipe, int runs) {
  const auto serve = [&](std::string_view last, process::Activity& activity) {
    Pass pass;
    std::optional<std::pair<Stage, process::Meter>> call;
    const auto watch = [&](std::optional<Stage> stage) {
      if (call) add(pass.stages[static_cast<std::size_t>(call->first)], call->second.read());
      call.reset();
      run::announce(activity, stage);
      if (stage && stage <= Stage::score) call.emplace(*stage, process::Meter());
    };
    pipeline::Pipeline pipeline(dataset, rows.train, rows.test,
                                {plan.study.scale, plan.code, study::Seeds{plan.study.seed}.outer_fit()}, watch);
    const pipeline::Account account = pipeline.run(recipe, core::unpack<Stage>(last)).account;
    pass.notices = account.notices;
    std::ranges::copy(account.skips, std::back_inserter(pass.notices));
    return core::pack(pass);
  };

  Probed probed;
  process::Supervisor supervisor(serve, plan.study.limits);
  // After a failure it starts over, with the stages before the one that failed.
  for (int stages = 3, run = 0; stages > 0 && run <= runs;) {
    supervisor.ask(core::pack(static_cast<Stage>(stages - 1)));
    const process::Reply reply = supervisor.await();
    if (reply.status != core::Status::ok) {
      probed = {{}, reply, {}};
      stages = reply.place == " (in score)" ? 2 : reply.place == " (in fit)" ? 1 : 0;
      run = 0;
    } else if (run++ > 0) {
      auto pass = core::unpack<Pass>(reply.text);
      for (int stage = 0; stage < stages; ++stage) probed.runs[stage].push_back(pass.stages[stage]);
      probed.notices = std::move(pass.notices);
    }
  }
  return probed;
}

}  // namespace skewbench::jobs
