// A bundle's run.sh and README.txt.
#include "core/text.hpp"
#include "jobs/bundle/parts.hpp"

namespace skewbench::jobs {
namespace {

constexpr std::string_view script_opening = R"sh(#!/bin/sh
# Runs the studies again and checks the results. Options, such as -j 4, go to skewbench run.
cd "$(dirname "$0")" || exit 2

stop() {
  echo "$1" >&2
  exit 2
}

# Status 1 stands for failed cells, which the authors may have had too.
go_on() {
  [ "$1" -le 1 ] || stop "That step was refused or interrupted, so nothing is checked."
}

# Numbers may differ by a millionth, as they can on another CPU.
differing=0
check() {
  (cd "$1" && LC_ALL=C awk '
    function size(x) { return x < 0 ? -x : x }
    function is_number(x) { return x ~ /^-?[0-9.]+(e[-+]?[0-9]+)?$/ }
    function near(x, y) { return x "" == y "" || (is_number(x) && is_number(y) && size(x - y) <= 1e-6 * (1 + size(x))) }
    BEGIN {
      for (;;) {
        if ((getline expected < "expected/summary.csv") <= 0) expected = ""
        if ((getline found < "results/summary.csv") <= 0) found = ""
        if (expected == "" && found == "") break
        count = split(expected, wanted, ",")
        same = split(found, given, ",") == count
        for (i = 1; i <= count; i++) same = same && near(wanted[i], given[i])
        if (!same && ++wrong <= 10) print "expected: " expected "\n   found: " found
      }
      if (wrong) print "Lines that differ: " wrong
      exit wrong > 0
    }') && echo "$1/results matches the expected results." && return
  echo "$1/results DIFFERS from the expected results." >&2
  differing=1
}

sha256sum --check --quiet SHA256SUMS || stop "The files above are not the authors'. Unpack the bundle again."
)sh";

std::string in_its_folder(const BundleStep& step, std::string_view options) {
  const std::string command = step.command + std::string(step.takes_options ? options : "");
  return step.folder == "." ? command : fmt::format("(cd {} && {})", core::shell_word(step.folder), command);
}

std::string describe_study(const core::Outline& outline, const std::string& folder) {
  std::string text = fmt::format("\n{}{}\n\n  Versions\n", outline.title, folder == "." ? "" : ", in " + folder);
  for (const auto& [name, value] : outline.provenance) text += fmt::format("    {}: {}\n", name, value);
  text += "\n  Data, with the hash of each table as it was read. Skewbench finds the catalogue's sets by name.\n";
  std::set<std::string> listed;
  for (const core::DatasetInfo& dataset : outline.datasets)
    if (listed.insert(dataset.table()).second)
      text += fmt::format("    {}: {}  {}\n", dataset.table(), dataset.hash.empty() ? dataset.reason : dataset.hash,
                          dataset.credit);
  return text;
}

}  // namespace

std::string write_run_script(const BundleGuide& guide) {
  std::string text(script_opening);
  for (const std::string& folder : guide.folders)
    text += fmt::format("rm -f {}\n", core::shell_word(folder + "/results/summary.csv"));
  for (const BundleStep& step : guide.steps) text += in_its_folder(step, " \"$@\"") + "\ngo_on $?\n";
  for (const std::string& folder : guide.folders) text += fmt::format("check {}\n", core::shell_word(folder));
  return text + "exit $differing\n";
}

std::string write_readme(const BundleGuide& guide) {
  std::string text = "To make these results again, install Skewbench, and in this folder run:\n\n";
  if (guide.has_requirements) text += "    python3 -m pip install -r requirements.txt\n";
  text +=
      "    ./run.sh\n\n"
      "It refuses a file that has changed, writes results/, and compares its summary.csv with the one in expected/.\n"
      "Its status is 0 if they match, and 1 if not, as another build or type of CPU may cause. Its steps are:\n\n";
  for (const BundleStep& step : guide.steps) text += "    " + in_its_folder(step, "") + '\n';
  for (const core::Named& file : guide.left_out)
    text += fmt::format("\n{} is too large for the bundle. Put it there first.\n", file.name);
  if (!guide.sources.empty()) {
    text += "\nThe authors' plugins are here as they were built. To use your own build of their source:\n\n";
    std::vector<std::string> builds;
    for (const std::string& source : guide.sources) {
      const std::string build = core::shell_word(source + "/build");
      text += fmt::format("    cmake -S {0} -B {1} && cmake --build {1}\n", core::shell_word(source), build);
      builds.push_back("\"$PWD\"/" + build);
    }
    text += fmt::format("    PLUGINS={} ./run.sh\n", core::join(builds, ":"));
  }
  for (std::size_t i = 0; i < guide.outlines.size(); ++i) text += describe_study(*guide.outlines[i], guide.folders[i]);
  return core::printable(text);
}

}  // namespace skewbench::jobs
