// Which code results come from: each plugin's binary, and whatever that loads for a setting.
#pragma once

#include <map>
#include <set>
#include <string>

#include "core/outline.hpp"
#include "host/method.hpp"
#include "process/supervisor.hpp"

namespace skewbench::host {

// A method at one setting.
struct Use {
  const Description* method = nullptr;
  Settings settings{};
  bool weighted = false;

  bool operator==(const Use&) const = default;
};

// What a method says as it starts, in the kinds of line that prepare/1 has.
struct Greeting {
  std::string fingerprint;
  std::set<std::string> remarks;        // for the user's eyes alone
  std::set<std::string> abilities;      // of this setting, beyond those that the method declares
  std::string wraps;                    // the class that a bridge stands for: "sklearn.svm.SVC"
  std::vector<core::Named> parameters;  // of that object, as it was made
  std::set<std::string> sources;        // the absolute paths of the user's own files behind it
};

// Starts each use in another process. Refuses one that its method rejects, naming its place.
// That process is kept for later calls, until a Code is made, so that a slow start-up is paid once.
std::vector<Greeting> greet(const std::vector<std::pair<const Use*, std::string>>& uses, process::Seconds patience);

class Code {
 public:
  // Each use comes with its place, and may be repeated.
  Code(const std::vector<std::pair<const Use*, std::string>>& uses, process::Seconds patience);

  const std::string& library_hash(const Description& method) const { return libraries_.at(method.library).hash; }
  const Greeting& greeting(const Use& use) const;

  // As the method declares, or says of this setting when it starts.
  bool gives_log_odds(const Use& use) const {
    return use.method->log_odds || greeting(use).abilities.contains(SB_LOG_ODDS);
  }
  bool resamples(const Use& use) const {
    return use.method->resamples || greeting(use).abilities.contains(SB_RESAMPLES);
  }

  // Loads and starts a use in this process. Throws MethodError if its code has changed since it was greeted.
  Method start(const Use& use) const;

  // What the plugins say of themselves beside their fingerprints, such as the SIMD level.
  const std::set<std::string>& remarks() const { return remarks_; }

  // Each plugin's hash and fingerprints.
  std::vector<core::Named> provenance() const;

 private:
  struct Library {
    std::string hash;
    std::set<std::string> fingerprints;
  };
  std::map<std::string, Library> libraries_;   // by path
  std::map<std::string, Greeting> greetings_;  // by use
  std::set<std::string> remarks_;
};

}  // namespace skewbench::host
