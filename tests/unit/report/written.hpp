// The report of made-up results, in a folder of its own.
#pragma once

#include <doctest/doctest.h>

#include <cmath>
#include <memory>

#include "analysis/verdict.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "made_up.hpp"
#include "report/report.hpp"
#include "support.hpp"

namespace skewbench::testing {

using Place = MadeUp::Place;

struct Written {
  Scratch folder;
  report::Printout summary;

  explicit Written(const MadeUp& results) : summary(report::write_report(results, folder.path(), {})) {}

  std::string file(const char* name) const { return core::read_file(folder.path() / name); }
  bool says(std::string_view words) const { return has(file("tables.md"), words); }

  // The fields that follow `start` on the line of a CSV file that begins with it.
  std::vector<double> numbers(const char* name, const std::string& start) const {
    std::vector<double> all;
    for (const std::string& line : core::split(file(name), '\n'))
      if (line.starts_with(start))
        for (const std::string& field : core::split(line.substr(start.size()), ','))
          all.push_back(core::parse_number(field).value_or(NAN));
    REQUIRE(!all.empty());
    return all;
  }
};

// The verdict alone, with no word written.
struct Decided : analysis::Verdict {
  explicit Decided(const MadeUp& results) : Decided(std::make_unique<analysis::Analysis>(results)) {}

  const analysis::Caution* caution(analysis::Caution::Kind kind) const {
    const auto found = std::ranges::find(cautions, kind, &analysis::Caution::kind);
    return found == cautions.end() ? nullptr : &*found;
  }

  std::unique_ptr<analysis::Analysis> study;

 private:
  explicit Decided(std::unique_ptr<analysis::Analysis> made) : Verdict(decide(*made)), study(std::move(made)) {}
};

// Method i finds about found[i] of the 20 positives.
inline MadeUp finding(std::size_t datasets, std::vector<core::MethodInfo> methods,
                      const std::vector<std::size_t>& found) {
  MadeUp results(datasets, std::move(methods));
  results.cell = [found](const Place& at) {
    return succeeded({calling(found[at.method] + (at.split + at.method / 2) % 2, 8)});
  };
  return results;
}

// Their names say nothing of what they are.
inline std::vector<core::MethodInfo> baselines() {
  return {method("a"), method("b", "", {{"weight", "balanced"}}), method("c", "", {{"threshold", "tuned"}}),
          method("d", "smote")};
}

}  // namespace skewbench::testing
