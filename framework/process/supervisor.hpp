// The one keeper of time and memory. Every call of a method that a study, `time` or `resample` makes runs under it.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <vector>

#include "core/cell.hpp"
#include "process/child.hpp"

namespace skewbench::process {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

struct Limits {
  std::optional<Seconds> call{};          // for one call of a method
  std::optional<std::uint64_t> memory{};  // bytes beyond those shared with the host; three quarters of the machine's

  // For a method's start-up, which the limit on a call does not cover.
  Seconds starting() const;
  std::uint64_t bytes() const;
};

// What a child is doing, in memory that its supervisor can read while it does it.
struct Activity {
  enum class Phase : std::uint8_t { between_calls, starting, calling };

  // The pieces of `place` end the reason of any failure until the next beat: " (in fit, with C=10)".
  void beat(Phase next, std::initializer_list<std::string_view> place = {});

  std::atomic<Clock::time_point> since;
  std::atomic<Phase> phase = Phase::between_calls;
  std::array<char, 1000> note{};
  std::atomic<std::size_t> cores = 1;  // that the child may use, as its supervisor says
  std::atomic<double> seconds = 0;     // that its last answer took, without the start-up of methods
  std::atomic<double> starting_seconds = 0;
};

struct Reply {
  core::Status status = core::Status::ok;
  std::string text;     // the answer; what was thrown; or how the process ended: "was killed by SIGSEGV (...)"
  std::string place{};  // of a failure
  double seconds = 0;

  // One line on a failure.
  std::string reason() const;
};

// A child that answers one request at a time. It is started when it is needed, and replaced when it dies.
class Supervisor {
 public:
  using Serve = std::function<std::string(std::string_view request, Activity& activity)>;

  Supervisor(Serve serve, Limits limits);

  void ask(std::string request);

  // Readable when the reply has come, or the child has died.
  int descriptor() const { return child_->channel().descriptor(); }

  // The reply if there is one. A child that is past its time or memory is ended, and that is the reply.
  std::optional<Reply> check();

  Reply await();

  void lend(std::size_t cores) { activity_->cores = cores; }

 private:
  Reply receive();
  Reply abandon(core::Status status, const std::optional<std::string>& cause = std::nullopt);

  Serve serve_;
  Limits limits_;
  std::unique_ptr<Activity, void (*)(Activity*)> activity_;
  std::unique_ptr<Child> child_;
  bool used_ = false;  // the child has answered an earlier request
  std::string request_;
  Clock::time_point asked_;
};

// Runs work(0) ... work(count - 1) under a supervisor, each as one call that gets `patience`.
std::vector<Reply> isolate(std::size_t count, const std::function<std::string(std::size_t)>& work, Seconds patience);

}  // namespace skewbench::process
