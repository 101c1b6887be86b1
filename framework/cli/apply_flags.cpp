#include "cli/apply_flags.hpp"

#include "cli/data_flags.hpp"
#include "cli/study_flags.hpp"
#include "data/findings.hpp"

namespace skewbench::cli {

namespace fs = std::filesystem;

std::vector<Flag> single_method_flags(std::vector<Flag> own, std::initializer_list<std::string_view> names) {
  std::vector<Flag> flags = study_flags(std::move(own), names);
  for (Flag& flag : flags)
    if (flag.value == "SPEC") flag.repeatable = false;
  return flags;
}

study::Study read_single_study(const Arguments& arguments) {
  Arguments given = arguments;
  const std::string& data = given.operands.front();
  if (is_study_file(data)) throw core::Refusal("{}: this is a study file. Give its data in its place.", data);
  // With the rest of its set, one of KEEL's training files would bring in its own test rows.
  std::error_code absent;
  if (fs::is_regular_file(data, absent)) given.flags.try_emplace("partitions", std::vector<std::string>{"no"});
  study::Study study = read_study(given);
  if (study.data.size() > 1) throw core::Refusal("{}: this names {} data sets. Give one.", data, study.data.size());
  return study;
}

std::vector<Flag> reading_flags(std::initializer_list<std::string_view> more) {
  std::vector<std::string_view> names{"missing", "allow", "separator", "decimal",
                                      "header",  "skip",  "encoding",  "sheet"};
  names.insert(names.end(), more);
  std::vector<Flag> flags = data_flags();
  std::erase_if(flags, [&](const Flag& flag) { return std::ranges::count(names, flag.name) == 0; });
  return flags;
}

void tell_findings(const std::string& file, const core::Findings& findings) {
  for (const std::string& line : data::lines_of(findings)) tell(fmt::format("{}: {}", file, line));
}

}  // namespace skewbench::cli
