#include "run/scheduler.hpp"

#include <poll.h>

#include <csignal>

#include "run/division.hpp"
#include "run/worker.hpp"

namespace skewbench::run {
namespace {

using process::Clock;

constexpr std::chrono::milliseconds tick_length{100};

volatile std::sig_atomic_t stop_requested = 0;

// While it lives, the signal asks the run to stop in good order.
class StopSignal {
 public:
  explicit StopSignal(int signal) : signal_(signal), old_(std::signal(signal, [](int) { stop_requested = 1; })) {}
  ~StopSignal() { std::signal(signal_, old_); }
  StopSignal(const StopSignal&) = delete;
  StopSignal& operator=(const StopSignal&) = delete;

 private:
  int signal_;
  void (*old_)(int);
};

// A split is opened only when a worker has nothing else to do, so few are in flight and a kill loses little.
class Scheduler {
 public:
  Scheduler(const study::Plan& plan, const Cells& cells, const Forecast& forecast, unsigned jobs,
            const Finished& finished)
      : plan_(plan),
        finished_(finished),
        progress_(plan, cells, forecast),
        batches_(divide_into_batches(plan, cells, forecast)) {
    for (unsigned i = 0; i < jobs; ++i) workers_.emplace_back(plan);
  }

  bool busy() const { return !progress_.complete(); }

  // The cores of workers that stay idle go to the others, for methods that can use threads.
  void employ_idle_workers() {
    std::vector<Worker*> starting;
    for (Worker& worker : workers_)
      if (!worker.busy() && find_task(worker)) starting.push_back(&worker);
    for (Worker& worker : workers_)
      if (!worker.busy() && take_over_task(worker)) starting.push_back(&worker);
    const std::size_t working = std::ranges::count_if(workers_, &Worker::busy);
    for (Worker& worker : workers_) worker.lend(workers_.size() / std::max<std::size_t>(working, 1));
    for (Worker* worker : starting) worker->start_task();
  }

  void await_results() {
    std::vector<pollfd> channels;
    channels.reserve(workers_.size());
    for (const Worker& worker : workers_) channels.push_back({worker.descriptor(), POLLIN, 0});
    if (poll(channels.data(), channels.size(), static_cast<int>(tick_length.count())) <= 0) return;
    for (std::size_t i = 0; i < workers_.size(); ++i)
      if (channels[i].revents != 0) check(workers_[i]);
  }

  void supervise() {
    for (Worker& worker : workers_)
      if (worker.busy()) check(worker);
    progress_.show();
  }

 private:
  // From here on a worker may run out of branches of its own.
  bool near_end() const { return workers_.size() > 1 && batches_.size() - opened_ + ready_.size() < workers_.size(); }

  void put_first(const std::vector<Branch>& branches) {
    ready_.insert(ready_.begin(), branches.begin(), branches.end());
  }

  bool find_task(Worker& worker) {
    while (!worker.choose_task(near_end())) {
      if (ready_.empty() && opened_ == batches_.size()) return false;
      if (ready_.empty())
        put_first(std::make_shared<OpenSplit>(plan_, batches_[opened_++], progress_, finished_)->advance());
      worker.walk(std::move(ready_.front()));
      ready_.pop_front();
    }
    return true;
  }

  // Of the worker that has most to do and can spare some.
  bool take_over_task(Worker& idle) {
    std::vector<Worker*> others;
    for (Worker& worker : workers_)
      if (worker.leaves_left() > 1) others.push_back(&worker);
    std::ranges::sort(others, std::greater(), &Worker::leaves_left);
    for (Worker* other : others) {
      while (std::optional<Branch> gift = other->give_away()) {
        idle.walk(std::move(*gift));
        if (idle.choose_task(true)) return true;
      }
    }
    return false;
  }

  void check(Worker& worker) {
    const std::optional<Worker::Answer> answer = stop_requested == 0 ? worker.check() : std::nullopt;
    if (!answer || answer->leaves.empty()) return;
    const auto& [branch, leaves, reply, result] = *answer;
    if (reply.status == core::Status::ok) {
      // Where there is work to give, the worker need not wait while its result is judged and stored.
      if (!near_end() && find_task(worker)) worker.start_task();
      branch.split->take(branch.ground, leaves, result);
    } else if (std::vector<Branch> apart = branch.split->fail(branch, leaves, reply); !apart.empty()) {
      apart.push_back(worker.leave_branch());  // whose next leaves may be the guilty cell's too
      put_first(apart);
    }
    // With no split left to open, final fits go last, since nothing waits for them and they can fill the gap at the
    // end.
    const std::vector<Branch> next = branch.split->advance();
    ready_.insert(opened_ == batches_.size() ? ready_.end() : ready_.begin(), next.begin(), next.end());
  }

  const study::Plan& plan_;
  const Finished& finished_;
  Progress progress_;
  std::vector<Cells> batches_;
  std::size_t opened_ = 0;
  std::deque<Branch> ready_;
  std::deque<Worker> workers_;
};

}  // namespace

bool compute(const study::Plan& plan, const Cells& cells, const Forecast& forecast, unsigned jobs,
             const Finished& finished, const std::function<void()>& tick) {
  stop_requested = 0;
  const StopSignal interrupt(SIGINT);
  const StopSignal terminate(SIGTERM);
  Scheduler scheduler(plan, cells, forecast, jobs, finished);
  for (Clock::time_point ticked = Clock::now(); scheduler.busy() && stop_requested == 0;) {
    scheduler.employ_idle_workers();
    if (Clock::now() - ticked >= tick_length) {
      scheduler.supervise();
      tick();
      ticked = Clock::now();
    } else {
      scheduler.await_results();
    }
  }
  return stop_requested == 0;
}

}  // namespace skewbench::run
