#include "process/supervisor.hpp"

#include <fmt/core.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>

#include "core/bytes.hpp"
#include "core/text.hpp"

namespace skewbench::process {
namespace {

using core::Status;

Activity* shared_pulse() {
  static_assert(std::atomic<Clock::time_point>::is_always_lock_free);
  void* memory = mmap(nullptr, sizeof(Activity), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return new (memory) Activity;
}

std::string place_of(const Activity& activity) {
  return core::printable({activity.note.begin(), std::ranges::find(activity.note, '\0')});
}

// An answer ends with one byte for its status, so that a large one need not be copied.
void answer_requests(const Supervisor::Serve& serve, Activity& activity, const Channel& channel) {
  // Each request frees about what the next one needs. Keeping that spares the kernel from clearing the pages again.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  while (const std::optional<std::string> request = channel.receive()) {
    const Clock::time_point began = Clock::now();
    activity.starting_seconds = 0;
    std::string answer;
    Status status = Status::error;
    try {
      answer = serve(*request, activity);
      status = Status::ok;
    } catch (const std::bad_alloc&) {
      answer = "out of memory";
    } catch (const std::exception& error) {
      answer = core::trim(error.what());
    }
    activity.phase = Activity::Phase::between_calls;
    activity.seconds = Seconds(Clock::now() - began).count() - activity.starting_seconds;
    std::fflush(nullptr);
    channel.send(answer += static_cast<char>(status));
  }
}

}  // namespace

Seconds Limits::starting() const { return std::max<Seconds>(call.value_or(Seconds()), std::chrono::minutes(5)); }

// Without a limit of the user's own, a runaway method is stopped before the machine starts to thrash.
std::uint64_t Limits::bytes() const {
  return memory.value_or(static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE) / 4 * 3);
}

void Activity::beat(Phase next, std::initializer_list<std::string_view> place) {
  const Clock::time_point now = Clock::now();
  if (phase == Phase::starting) starting_seconds += Seconds(now - since.load()).count();
  since = now;
  phase = next;
  std::size_t length = 0;
  for (const std::string_view piece : place) length += piece.copy(&note[length], note.size() - 1 - length);
  note[length] = '\0';
}

std::string Reply::reason() const { return (status == Status::error ? "" : "the worker ") + text + place; }

Supervisor::Supervisor(Serve serve, Limits limits)
    : serve_(std::move(serve)),
      limits_(limits),
      activity_(shared_pulse(), [](Activity* activity) { munmap(activity, sizeof(Activity)); }) {}

void Supervisor::ask(std::string request) {
  request_ = std::move(request);
  asked_ = Clock::now();
  activity_->beat(Activity::Phase::between_calls);
  if (child_ && child_->channel().send(request_)) return;
  used_ = false;
  child_ = std::make_unique<Child>([&](const Channel& channel) { answer_requests(serve_, *activity_, channel); });
  child_->channel().send(request_);  // a failure shows in check()
}

Reply Supervisor::receive() {
  std::optional<std::string> answer = child_->channel().receive();
  if (!answer || answer->empty()) return abandon(Status::crash);
  used_ = true;
  const bool ok = answer->back() == static_cast<char>(Status::ok);
  answer->pop_back();
  return {ok ? Status::ok : Status::error, std::move(*answer), ok ? "" : place_of(*activity_), activity_->seconds};
}

std::optional<Reply> Supervisor::check() {
  if (child_->channel().ready({})) return receive();
  if (child_->ended()) return child_->channel().ready({}) ? receive() : abandon(Status::crash);

  if (child_->takes_more_than(limits_.bytes())) {
    if (!used_)
      return abandon(Status::crash, fmt::format("ran out of memory, at its limit of {} MB", limits_.bytes() >> 20));
    // An earlier request may have leaked the memory, so this one is judged in a new process.
    child_.reset();
    ask(request_);
    return std::nullopt;
  }

  const std::optional<Seconds> limit =
      activity_->phase == Activity::Phase::starting ? limits_.starting() : limits_.call;
  // Between calls a method still runs its destructors, and can hang there; but the host's own work is not its fault.
  const Seconds grace = activity_->phase == Activity::Phase::between_calls ? std::chrono::minutes(1) : Seconds();
  if (limit && Clock::now() - activity_->since.load() > *limit + grace)
    return abandon(Status::timeout, fmt::format("gave no answer within the timeout of {} s", limit->count()));
  return std::nullopt;
}

Reply Supervisor::await() {
  while (true) {
    child_->channel().ready(std::chrono::milliseconds(50));
    if (std::optional<Reply> reply = check()) return std::move(*reply);
  }
}

Reply Supervisor::abandon(Status status, const std::optional<std::string>& cause) {
  const std::string ending = child_->stop();
  child_.reset();
  return {status, cause.value_or(ending), place_of(*activity_), Seconds(Clock::now() - asked_).count()};
}

std::vector<Reply> isolate(std::size_t count, const std::function<std::string(std::size_t)>& work, Seconds patience) {
  const auto serve = [&](std::string_view request, Activity& activity) {
    activity.beat(Activity::Phase::calling);
    return work(core::unpack<std::size_t>(request));
  };
  Supervisor supervisor(serve, {patience});
  std::vector<Reply> replies(count);
  for (std::size_t index = 0; index < count; ++index) {
    supervisor.ask(core::pack(index));
    replies[index] = supervisor.await();
  }
  return replies;
}

}  // namespace skewbench::process
