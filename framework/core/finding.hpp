// Something that a user should know about a table. The program decides by its code and level, never by its words.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace skewbench::core {

enum class Level {
  notice,   // says what was done
  warning,  // stands beside the verdict
  doubt     // the result would probably be wrong, and the file alone cannot settle it
};

constexpr std::string_view name(Level level) {
  if (level == Level::notice) return "notice";
  return level == Level::warning ? "warning" : "doubt";
}

struct Finding {
  std::string code;  // one word for its kind, such as "leak"; scripts read it
  std::string text;
  std::vector<std::string> columns{};
  Level level = Level::notice;
  std::map<std::string, double> figures{};
};

using Findings = std::vector<Finding>;

inline void append(Findings& findings, const Findings& more) {
  findings.insert(findings.end(), more.begin(), more.end());
}

// The words of those at this level or above.
inline std::vector<std::string> texts(const Findings& findings, Level lowest = Level::notice) {
  std::vector<std::string> all;
  for (const Finding& finding : findings)
    if (finding.level >= lowest) all.push_back(finding.text);
  return all;
}

}  // namespace skewbench::core
