#include "host/code.hpp"

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "host/library.hpp"

namespace skewbench::host {
namespace {

std::string identity(const Use& use) {
  return core::pack(use.method->kind, use.method->name, use.settings.values, use.weighted);
}

std::string hash_file(const std::string& path) { return core::sha256(core::read_file(path)); }

std::string start_up(const Method& loaded, const Use& use) {
  return linked_libraries(use.method->library) + loaded.prepare(use.settings, use.weighted);
}

Greeting read_greeting(const std::string& text) {
  constexpr std::string_view wraps = "#@wraps ";
  constexpr std::string_view source = "#@source ";
  constexpr std::string_view parameter = "#@parameter ";
  Greeting greeting;
  std::vector<std::string> kept;
  for (const std::string& line : core::split(text, '\n')) {
    if (line.starts_with("#+"))
      greeting.abilities.emplace(line.substr(2));
    else if (line.starts_with(wraps))
      greeting.wraps = line.substr(wraps.size());
    else if (const std::size_t equals = line.find('='); line.starts_with(parameter) && equals != std::string::npos)
      greeting.parameters.push_back(
          {line.substr(parameter.size(), equals - parameter.size()), line.substr(equals + 1)});
    else if (line.starts_with(source))
      greeting.sources.emplace(line.substr(source.size()));
    else if (line.starts_with('#'))
      greeting.remarks.emplace(core::trim(line.substr(1)));
    else if (!line.empty())
      kept.push_back(line);
  }
  greeting.fingerprint = core::join(kept, "; ");
  return greeting;
}

// A use, for a process that was forked before the use was made.
struct Invitation {
  Description method;
  std::vector<Value> values;
  std::string folder;
  bool weighted = false;

  void fields(auto& visit) { visit(method, values, folder, weighted); }
};

std::string answer_invitation(std::string_view request, process::Activity& activity) {
  activity.beat(process::Activity::Phase::calling);
  const auto [method, values, folder, weighted] = core::unpack<Invitation>(request);
  return start_up(Method(method), {&method, {values, folder}, weighted});
}

std::map<process::Seconds, process::Supervisor> greeters;  // by their patience

}  // namespace

std::vector<Greeting> greet(const std::vector<std::pair<const Use*, std::string>>& uses, process::Seconds patience) {
  process::Supervisor& greeter =
      greeters.try_emplace(patience, answer_invitation, process::Limits{patience}).first->second;
  std::vector<Greeting> greetings;
  for (const auto& [use, place] : uses) {
    greeter.ask(core::pack(Invitation{*use->method, use->settings.values, use->settings.folder, use->weighted}));
    const process::Reply reply = greeter.await();
    if (reply.status == core::Status::error) throw core::Refusal("{}: {}", place, reply.text);
    if (reply.status != core::Status::ok)
      throw core::Refusal("{}: {} cannot start: its process {}. Mend or remove it.", place, use->method->name,
                          reply.text);
    greetings.push_back(read_greeting(reply.text));
  }
  return greetings;
}

Code::Code(const std::vector<std::pair<const Use*, std::string>>& uses, process::Seconds patience) {
  std::vector<std::pair<const Use*, std::string>> distinct;
  for (const auto& [use, place] : uses) {
    const std::string& library = use->method->library;
    if (!libraries_.contains(library)) libraries_[library].hash = hash_file(library);
    if (greetings_.try_emplace(identity(*use)).second) distinct.emplace_back(use, place);
  }
  const std::vector<Greeting> greetings = greet(distinct, patience);
  greeters.clear();
  for (std::size_t i = 0; i < distinct.size(); ++i) {
    const Use& use = *distinct[i].first;
    const Greeting& greeting = greetings_[identity(use)] = greetings[i];
    remarks_.insert(greeting.remarks.begin(), greeting.remarks.end());
    if (!greeting.fingerprint.empty()) libraries_[use.method->library].fingerprints.insert(greeting.fingerprint);
  }
}

const Greeting& Code::greeting(const Use& use) const { return greetings_.at(identity(use)); }

Method Code::start(const Use& use) const {
  // A library stays as it was loaded, so once is enough for this process.
  static std::map<std::tuple<std::string, Kind, std::string>, Method> loaded;
  const Description& method = *use.method;
  const auto changed = [&] {
    return MethodError(method.name + ": its code changed while the study ran. Run the study again.");
  };
  auto found = loaded.find({method.library, method.kind, method.name});
  if (found == loaded.end()) {
    if (hash_file(method.library) != library_hash(method)) throw changed();
    found = loaded.emplace(std::tuple(method.library, method.kind, method.name), method).first;
  }
  // A bridge may have started its interpreter anew since the last call.
  static std::set<std::string> started;
  const std::string key = identity(use);
  if (started.contains(key)) return found->second;
  if (read_greeting(start_up(found->second, use)).fingerprint != greetings_.at(key).fingerprint) throw changed();
  if (!method.takes_undeclared) started.insert(key);
  return found->second;
}

std::vector<core::Named> Code::provenance() const {
  std::vector<core::Named> lines;
  for (const auto& [path, library] : libraries_) {
    core::Named& line = lines.emplace_back(
        core::Named{"plugin " + std::filesystem::path(path).stem().string(), "SHA-256 " + library.hash.substr(0, 16)});
    for (const std::string& fingerprint : library.fingerprints) line.value += "; " + fingerprint;
  }
  if (!remarks_.empty())
    lines.push_back({"plugins report", core::join(std::vector(remarks_.begin(), remarks_.end()), "; ")});
  return lines;
}

}  // namespace skewbench::host
