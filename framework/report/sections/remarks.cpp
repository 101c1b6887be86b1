// Failures and notices, each said once.
#include "report/sections/sections.hpp"

namespace skewbench::report {
namespace {

// The first line of a reason and, from a Python traceback, the last place that is not in an installed package.
std::string reason_in_brief(const std::string& reason) {
  const std::vector<std::string> lines = core::split(reason, '\n');
  if (lines.size() < 2) return reason;
  std::string place;
  for (const std::string& line : lines)
    if (line.starts_with("  File \"") && line.find("-packages/") == std::string::npos) place = core::trim(line);
  return place.empty() ? lines[0] : fmt::format("{} ({})", lines[0], place);
}

std::string remark_place(const Measurements& study, const Remark& remark) {
  const auto sets =
      mapped(remark.datasets, [&](auto one) { return shown_name(study.outline, study.dataset_info(one)); });
  return fmt::format("{} on {} ({})", method_names(study, remark.methods, 3), listed(sets, 3),
                     core::counted(remark.cells, "cell"));
}

}  // namespace

std::vector<std::string> remark_lines(const Measurements& study, bool failures, std::size_t most,
                                      std::string_view pointer) {
  std::vector<std::string> lines;
  std::size_t count = 0;
  for (const Remark& remark : study.remarks) {
    if ((remark.status != core::Status::ok) != failures || ++count > most) continue;
    const std::string text =
        failures ? fmt::format("{}: {}", core::name(remark.status), reason_in_brief(remark.text)) : remark.text;
    lines.push_back(one_line(remark_place(study, remark) + ": " + text));
  }
  if (count > most)
    lines.push_back(core::counted(count - most, failures ? "more failure" : "more notice").append(pointer));
  return lines;
}

Document tracebacks(const Measurements& study) {
  constexpr std::size_t most_blocks = 40;
  Document document;
  for (const Remark& remark : study.remarks)
    if (remark.status != core::Status::ok && remark.text.find('\n') != std::string::npos &&
        document.size() < most_blocks)
      append(document, {Heading{remark_place(study, remark), 3}, CodeBlock{remark.text}});
  return document;
}

}  // namespace skewbench::report
