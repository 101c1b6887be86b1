#include "data/findings.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace skewbench::data {
namespace {

// The notices that most tables have, each with the words that go before its columns in the line that folds them.
const std::map<std::string_view, std::string_view>& routine() {
  static const std::map<std::string_view, std::string_view> headings{{"categories", "categories"},
                                                                     {"encoded", "target-encoded"},
                                                                     {"missing", "missing values in"},
                                                                     {"constant", "constant"}};
  return headings;
}

}  // namespace

std::string flag(std::string_view name, std::string_view value) {
  return fmt::format("--{}{}{}", name, value.starts_with('-') ? '=' : ' ', core::shell_word(value));
}

void allow_doubts(core::Findings& findings, const Options& options) {
  for (core::Finding& finding : findings)
    if (finding.level == core::Level::doubt && options.allows(finding.code)) finding.level = core::Level::warning;
}

void stop_at_doubts(const core::Findings& findings, std::string_view source, std::string_view afterword) {
  std::string message;
  Names flags;
  for (const core::Finding& finding : findings) {
    if (finding.level != core::Level::doubt) continue;
    message += fmt::format("{}: {}\n", source, finding.text);
    const std::string allow = flag("allow", finding.code);
    if (std::ranges::count(flags, allow) == 0) flags.push_back(allow);
  }
  if (!flags.empty())
    throw core::Refusal("{}To go on with the table as it stands, give {}.{}", message, core::join(flags, " "),
                        afterword);
}

Names lines_of(const core::Findings& findings) {
  Names lines;
  Names folded;
  for (const core::Level level : {core::Level::doubt, core::Level::warning, core::Level::notice}) {
    for (const core::Finding& finding : findings) {
      if (finding.level != level) continue;
      const auto heading = routine().find(finding.code);
      if (level == core::Level::notice && heading != routine().end() && !finding.columns.empty())
        folded.push_back(fmt::format("{} {}", heading->second, formats::listed(finding.columns)));
      else
        lines.push_back(fmt::format("{}: {}", name(level), finding.text));
    }
  }
  if (!folded.empty()) lines.push_back(fmt::format("notice: Columns: {}.", core::join(folded, "; ")));
  return lines;
}

}  // namespace skewbench::data
