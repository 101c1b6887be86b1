#include "python/apart.hpp"

#include <thread>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "process/child.hpp"
#include "python/turn.hpp"

namespace skewbench::python {
namespace {

struct Answer {
  enum class Kind : std::uint8_t { result, refusal, out_of_memory, error };

  Kind kind = Kind::result;
  std::string bytes;  // the result, or the message
  std::vector<std::string> notices{};
  std::vector<core::Fact> facts{};

  void fields(auto& visit) { visit(kind, bytes, notices, facts); }
};

Answer answer_of(const std::function<std::string()>& work, const host::Remarks& remarks) {
  try {
    Answer answer{Answer::Kind::result, work(), remarks.notices};
    for (const auto& [name, value] : remarks.facts) answer.facts.push_back({false, name, value});
    return answer;
  } catch (const core::Refusal& refusal) {
    return {Answer::Kind::refusal, refusal.what()};
  } catch (const host::OutOfMemory& error) {
    return {Answer::Kind::out_of_memory, error.what()};
  } catch (const std::bad_alloc&) {
    return {Answer::Kind::out_of_memory, SB_OUT_OF_MEMORY};
  } catch (const std::exception& error) {
    return {Answer::Kind::error, error.what()};
  }
}

std::optional<std::string> await_message(const process::Child& child) {
  constexpr std::chrono::milliseconds between_signals{50};
  while (true) {
    if (PyErr_CheckSignals() != 0) throw pybind11::error_already_set();
    const pybind11::gil_scoped_release release;
    if (child.channel().ready(between_signals)) return child.channel().receive();
  }
}

}  // namespace

std::string run_apart(const std::string& method, std::size_t threads, host::Remarks& remarks,
                      const std::function<std::string()>& work) {
  const auto serve = [&](const process::Channel& channel) {
    // On a new thread, since OpenMP would wait for the forking thread's team, which the copy lacks.
    std::thread([&] {
      host::allow_threads(threads);
      channel.send(core::pack(answer_of(work, remarks)));
    }).join();
  };
  const auto child = in_turn(threads, [&] { return std::make_unique<process::Child>(serve); });
  const std::optional<std::string> message = await_message(*child);
  if (!message) throw std::runtime_error(fmt::format("{} {}.", method, child->stop()));

  auto [kind, bytes, notices, facts] = core::unpack<Answer>(*message);
  if (kind == Answer::Kind::refusal) throw core::Refusal("{}", bytes);
  if (kind == Answer::Kind::out_of_memory) throw host::OutOfMemory(bytes);
  if (kind == Answer::Kind::error) throw host::MethodError(bytes);
  remarks.notices = std::move(notices);
  for (const core::Fact& fact : facts) remarks.facts.emplace_back(fact.name, fact.value);
  return std::move(bytes);
}

}  // namespace skewbench::python
