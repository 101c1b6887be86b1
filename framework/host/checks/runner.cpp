#include "host/checks/runner.hpp"

#include <set>

#include "host/checks/test_bed.hpp"

namespace skewbench::host::checks {
namespace {

using core::Status;

constexpr std::chrono::seconds patience_for_checks{60};

// A reply that is ok holds the reason for a skip, or nothing.
Result judge(const char* name, const char* claim, const process::Reply& reply) {
  Result result{name, claim, Mark::failed, reply.text};
  if (reply.status == Status::ok) result.mark = reply.text.empty() ? Mark::passed : Mark::skipped;
  if (reply.status == Status::crash) result.explanation = "The method crashed: its process " + reply.text + '.';
  if (reply.status == Status::timeout) result.explanation = "The method hung: it " + reply.text + '.';
  return result;
}

void run_together(const Subject& subject, std::span<const Check> checks, std::vector<Result>& results) {
  const auto work = [&](std::size_t i) -> std::string {
    try {
      checks[i].run(TestBed(subject));
      return {};
    } catch (const Skip& skip) {
      return skip.what();
    }
  };
  const std::vector<process::Reply> replies = process::isolate(checks.size(), work, patience_for_checks);
  for (std::size_t i = 0; i < checks.size(); ++i) {
    Result& result = results.emplace_back(judge(checks[i].name, checks[i].claim, replies[i]));
    if (result.mark == Mark::failed && checks[i].only_warns) result.mark = Mark::warned;
  }
}

// Which worker gets a cell, and what that has done before, must not matter.
process::Reply compare_processes(const Subject& subject) {
  std::set<std::string> outcomes;
  for (const bool used : {true, false}) {
    const auto work = [&](std::size_t) {
      const TestBed bed(subject);
      if (used) bed.outcome(Problem());
      return bed.outcome(Problem({.seed = 4}));
    };
    process::Reply reply = process::isolate(1, work, patience_for_checks).front();
    if (reply.status != Status::ok) return reply;
    outcomes.insert(reply.text);
  }
  if (outcomes.size() == 1) return {};
  return {Status::error,
          "A new process gave another result than one that had worked on other data. Keep nothing in static or "
          "global variables, and use no clock, address or process number."};
}

}  // namespace

std::vector<Result> run_checks(const Subject& subject) {
  constexpr std::size_t essential = 3;
  const std::vector<Check> checks = checks_for(subject);
  std::vector<Result> results;
  run_together(subject, std::span(checks).first(essential), results);
  if (const auto failed = std::ranges::find(results, Mark::failed, &Result::mark); failed != results.end())
    return {results.begin(), failed + 1};
  run_together(subject, std::span(checks).subspan(essential), results);
  results.push_back(
      judge("fresh-process", "gives the same result in a new process and a used one", compare_processes(subject)));
  return results;
}

}  // namespace skewbench::host::checks
