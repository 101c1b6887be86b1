#include "run/scheduler.hpp"

#include <poll.h>

#include <csignal>
#include <deque>
#include <map>

#include "core/bytes.hpp"
#include "run/progress.hpp"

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

struct Worker {
  process::Supervisor process;
  std::optional<Task> task{};  // in hand

  void assign(Task next) {
    task = std::move(next);
    process.ask(core::pack(*task));
  }
};

// A cell is opened only when a worker has nothing else to do, so few are in flight and a kill loses little.
class Scheduler {
 public:
  using Finished = std::function<void(study::CellId, FinishedCell)>;

  Scheduler(const study::Plan& plan, std::vector<study::CellId> cells, const Forecast& forecast, unsigned jobs,
            const Finished& finished)
      : plan_(plan), finished_(finished), progress_(plan, cells, forecast), unopened_(std::move(cells)) {
    const auto serve = [&plan](std::string_view request, process::Activity& activity) {
      return core::pack(perform(plan, core::unpack<Task>(request), activity));
    };
    for (unsigned i = 0; i < jobs; ++i) workers_.push_back({{serve, plan.study.limits}});
    // Taken from the back, the largest data first: small tasks then fill the gaps at the end. Within a data set the
    // methods take turns, so that the estimate of the time left soon knows them all.
    std::ranges::sort(unopened_, {}, [&](study::CellId cell) {
      const std::uint32_t dataset = plan.series(cell).dataset;
      return std::tuple(plan.datasets[dataset].values.size(), dataset, ~cell.split, ~cell.series);
    });
    // A long study may be stopped, and so finishes its cheap methods first.
    if (forecast.fit_seconds.empty()) return;
    std::ranges::stable_sort(unopened_, std::greater(), [&](study::CellId cell) {
      return forecast.cost(plan, cell) * static_cast<double>(plan.count_fits({cell.series, 0}));
    });
  }

  bool busy() const { return !unopened_.empty() || !open_.empty(); }

  // The cores of workers that stay idle go to the others, for methods that can use threads.
  void assign_idle_workers() {
    std::vector<Worker*> starting;
    for (Worker& worker : workers_) {
      if (worker.task) continue;
      worker.task = next_task();
      if (worker.task) starting.push_back(&worker);
    }
    for (Worker& worker : workers_)
      worker.process.lend(workers_.size() / std::max<std::size_t>(workers_.size() - idle(), 1));
    for (Worker* worker : starting) worker->assign(*worker->task);
  }

  void await_results() {
    std::vector<pollfd> channels;
    channels.reserve(workers_.size());
    for (const Worker& worker : workers_)
      channels.push_back({worker.task ? worker.process.descriptor() : -1, POLLIN, 0});
    if (poll(channels.data(), channels.size(), static_cast<int>(tick_length.count())) <= 0) return;
    for (std::size_t i = 0; i < workers_.size(); ++i)
      if (channels[i].revents != 0) check(workers_[i]);
  }

  void supervise() {
    for (Worker& worker : workers_)
      if (worker.task) check(worker);
    progress_.show();
  }

 private:
  std::size_t idle() const {
    return std::ranges::count_if(workers_, [](const Worker& worker) { return !worker.task; });
  }

  void check(Worker& worker) {
    const std::optional<process::Reply> reply = stop_requested == 0 ? worker.process.check() : std::nullopt;
    if (!reply) return;
    const Task task = *std::exchange(worker.task, std::nullopt);
    // Where there is work to give, the worker need not wait while its result is judged and stored.
    if (reply->status == core::Status::ok && !unopened_.empty()) worker.assign(*next_task());
    take(task, *reply);
  }

  static std::pair<std::uint32_t, std::uint32_t> key(study::CellId cell) { return {cell.series, cell.split}; }

  void queue(std::vector<Task> tasks) { std::ranges::move(tasks, std::back_inserter(ready_)); }

  std::optional<Task> next_task() {
    if (ready_.empty() && !unopened_.empty()) {
      const study::CellId cell = unopened_.back();
      unopened_.pop_back();
      queue(open_.try_emplace(key(cell), plan_, cell).first->second.first_tasks());
    }
    if (ready_.empty()) return std::nullopt;
    Task task = std::move(ready_.front());
    ready_.pop_front();
    while (worth_cutting(task)) {
      const std::size_t half = task.settings.size() / 2;
      ready_.push_front({task.cell, task.inner, {task.settings.begin() + half, task.settings.end()}});
      task.settings.resize(half);
    }
    share_bags(task);
    return task;
  }

  // The bags of a final fit go to workers that would idle. The host then holds each bag's scores, hence the limit.
  void share_bags(Task& task) {
    constexpr std::size_t most_scores = 1 << 24;
    if (!unopened_.empty() || task.inner || !task.bags.empty() || task.settings.size() > 1 ||
        plan_.study.tuning.on_test)
      return;
    const std::uint32_t bags = plan_.pairing(task.cell.series).recipe(task.settings.front()).bags;
    const std::size_t shares = std::min<std::size_t>(bags, idle() - std::min(idle(), ready_.size()));
    if (shares < 2 || bags * plan_.split(task.cell).labels.size() > most_scores) return;
    std::vector<Task> parts(shares, task);
    for (std::uint32_t bag = 1; bag <= bags; ++bag) parts[bag % shares].bags.push_back(bag);
    ready_.insert(ready_.begin(), parts.begin() + 1, parts.end());
    task = parts.front();
  }

  // Cutting loses shared work, so it is left to the end of a run: for workers that would idle, and once for the last
  // whole tasks, which would otherwise end unevenly.
  bool worth_cutting(const Task& task) const {
    if (!unopened_.empty() || task.settings.size() < 2) return false;
    const bool whole = task.settings.size() == plan_.pairing(task.cell.series).tried(plan_.study.tuning);
    return ready_.size() + 1 < (whole ? workers_.size() : idle());
  }

  void take(const Task& task, const process::Reply& reply) {
    const auto found = open_.find(key(task.cell));
    if (found == open_.end()) return;  // the cell has failed in another task
    OpenCell& work = found->second;
    const std::size_t fits_before = work.fits_left();
    queue(work.take(task, reply));
    progress_.fits_done(task.cell, fits_before - work.fits_left(), reply.seconds);
    if (!work.finished()) return;

    FinishedCell outcome = work.finish();
    progress_.fits_skipped(task.cell, work.fits_left());
    progress_.cell_done(outcome.cell.status == core::Status::ok);
    open_.erase(found);
    std::erase_if(ready_, [&](const Task& other) { return key(other.cell) == key(task.cell); });
    finished_(task.cell, std::move(outcome));
  }

  const study::Plan& plan_;
  const Finished& finished_;
  Progress progress_;
  std::vector<study::CellId> unopened_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, OpenCell> open_;
  std::deque<Task> ready_;
  std::vector<Worker> workers_;
};

}  // namespace

bool compute(const study::Plan& plan, std::vector<study::CellId> cells, const Forecast& forecast, unsigned jobs,
             const std::function<void(study::CellId, FinishedCell)>& finished, const std::function<void()>& tick) {
  stop_requested = 0;
  const StopSignal interrupt(SIGINT);
  const StopSignal terminate(SIGTERM);
  Scheduler scheduler(plan, std::move(cells), forecast, jobs, finished);
  for (Clock::time_point ticked = Clock::now(); scheduler.busy() && stop_requested == 0;) {
    scheduler.assign_idle_workers();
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
