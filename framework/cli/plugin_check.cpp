#include "cli/commands.hpp"
#include "cli/study_flags.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "host/checks/runner.hpp"
#include "study/spec.hpp"

namespace skewbench::cli {
namespace {

namespace fs = std::filesystem;
using host::checks::Mark;
using host::checks::Subject;

using Subjects = std::vector<Subject>;

std::vector<fs::path> files_in(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent))
    if (entry.path().extension() == extension) files.push_back(entry.path());
  std::ranges::sort(files);
  return files;
}

// `own` holds the libraries' methods. One whose name is taken is added to its problems.
Subjects from_libraries(host::Registry& own, const host::Registry& installed) {
  Subjects subjects;
  for (const host::Description& method : own.methods) {
    const host::Description* other = installed.find(method.kind, method.name);
    if (other != nullptr && core::read_file(other->library) != core::read_file(method.library))
      own.problems.push_back(fmt::format("{}: a study would not find its \"{}\", since {} has that name. Rename it.",
                                         method.library, method.name, other->library));
    if (!study::is_bridge(method)) subjects.push_back({method.name, method, host::complete(method, {})});
  }
  return subjects;
}

// None if it starts.
std::optional<std::string> failure_to_start(const Subject& subject) {
  const auto start = [&](std::size_t) { return host::Method(subject.method).prepare(subject.settings, false); };
  const auto outcome = process::isolate(1, start, std::chrono::minutes(2)).front();
  if (outcome.status == core::Status::ok) return std::nullopt;
  return outcome.text;
}

// None if the spec names no method of this kind.
std::optional<pipeline::Recipe> recipe_of(host::Kind kind, const std::string& spec, const std::string& title,
                                          const host::Registry& installed) {
  study::Node written = study::parse_spec(kind, spec, title, installed);
  if (installed.find(kind, study::method_name(kind, written, installed)) == nullptr) return std::nullopt;
  written.folder = fs::current_path();
  const study::Entry entry = study::make_entry(kind, written, installed);
  if (entry.settings.size() > 1) throw core::Refusal("{}: a check takes one value for each parameter.", title);
  if (study::is_bridge(*entry.method) && entry.parameters.empty())
    throw core::Refusal("{} needs a class to check. Give file.py, file.py:Class or module.Class.", title);
  return entry.settings.front();
}

// For SAMPLER+CLASSIFIER. A plus sign may also stand in a value, such as 1e+3.
std::optional<pipeline::Recipe> whole_recipe(const std::string& spec, const host::Registry& installed) {
  for (std::size_t plus = spec.find('+'); plus != std::string::npos; plus = spec.find('+', plus + 1)) {
    const std::string rest = spec.substr(plus + 1);
    if (installed.find(host::Kind::classifier, rest.substr(0, rest.find_first_of(":="))) == nullptr) continue;
    std::optional<pipeline::Recipe> recipe = recipe_of(host::Kind::classifier, rest, spec, installed);
    const std::optional<pipeline::Recipe> chain = recipe_of(host::Kind::sampler, spec.substr(0, plus), spec, installed);
    if (!recipe || !chain) break;
    recipe->samplers = chain->samplers;
    return recipe;
  }
  return std::nullopt;
}

Subjects steps_of(const pipeline::Recipe& recipe, const std::string& title) {
  Subjects steps;
  std::vector<host::Use> before;
  for (const host::Use* use : recipe.uses()) {
    const std::string step = recipe.uses().size() > 1 ? fmt::format("{} in {}", use->method->name, title) : title;
    steps.push_back({step, *use->method, use->settings, before, recipe.bags > 0});
    before.push_back(*use);
  }
  return steps;
}

Subjects from_spec(const std::string& spec, const std::string& title, const host::Registry& installed,
                   std::vector<std::string>& problems) {
  if (const auto recipe = whole_recipe(spec, installed)) return steps_of(*recipe, title);
  const auto as_sampler = recipe_of(host::Kind::sampler, spec, title, installed);
  const auto as_classifier = recipe_of(host::Kind::classifier, spec, title, installed);
  if (!as_sampler && !as_classifier)
    throw core::Refusal("\"{}\" is neither a file, a folder nor a method. {}", title,
                        core::suggest(title, installed.names()));

  // A Python class says what kind it is only once it is loaded. If it starts as neither, the checks say why.
  Subjects subjects;
  Subjects starting;
  std::vector<std::string> failures;
  for (const auto& recipe : {as_sampler, as_classifier}) {
    if (!recipe) continue;
    const Subjects steps = steps_of(*recipe, title);
    subjects.insert(subjects.end(), steps.begin(), steps.end());
    if (const auto failure = failure_to_start(steps.front()))
      failures.push_back(*failure);
    else
      starting.insert(starting.end(), steps.begin(), steps.end());
  }
  if (failures.size() == 2 && failures[0] == failures[1]) {  // it was never loaded, so it has no kind
    problems.push_back(fmt::format("{}: {}", title, failures[0]));
    return {};
  }
  return starting.empty() ? subjects : starting;
}

// The libraries that a path stands for, or else its one Python file.
std::vector<fs::path> files_at(const fs::path& path) {
  std::error_code absent;
  if (!fs::is_directory(path, absent)) return {path};
  for (const fs::path& place : {path, path / "build"})
    if (auto libraries = files_in(place, ".so"); !libraries.empty()) return libraries;
  if (auto scripts = files_in(path, ".py"); scripts.size() == 1) return scripts;
  throw core::Refusal("{}: holds no library (*.so) to check. Build the plugin first, or name its file.", path.string());
}

Subjects find_subjects(std::string operand, const host::Registry& installed, host::Registry& own) {
  // A method's name means the method, even beside a folder of that name such as its own source.
  const std::string head = operand.substr(0, operand.find_first_of(":="));
  if (std::ranges::count(installed.names(), head) > 0) return from_spec(operand, operand, installed, own.problems);

  if (std::error_code absent; fs::exists(operand, absent)) {
    const std::vector<fs::path> files = files_at(operand);
    if (files.front().extension() != ".py") return from_libraries(own = host::discover(files), installed);
    operand = files.front();
  } else if (head.find_first_of("./") == std::string::npos) {
    return from_spec(operand, operand, installed, own.problems);
  } else if (operand.find('=') != std::string::npos) {
    throw core::Refusal("{}: write a class with parameters as python=TARGET,name=value.", operand);
  } else if (head.find('/') != std::string::npos || head.ends_with(".py") || head.ends_with(".so")) {
    if (!fs::exists(head, absent)) throw core::Refusal("{}: there is no such file or folder.", head);
  }
  return from_spec(fmt::format("python=\"{}\"", operand), operand, installed, own.problems);
}

std::string indented(const std::string& text) {
  return "        " + core::join(core::split(core::printable(text), '\n'), "\n        ") + '\n';
}

int check_plugin(const Arguments& arguments) {
  host::Registry own;
  const Subjects subjects = find_subjects(arguments.operands.front(), find_methods(), own);
  std::size_t failures = own.problems.size();
  std::size_t passes = 0;
  for (const std::string& problem : own.problems) print("  FAIL  loads\n" + indented(problem) + '\n');
  for (const Subject& subject : subjects) {
    print(fmt::format("{} ({})\n", core::printable(subject.title), name(subject.method.kind)));
    for (const auto& [check, claim, mark, explanation] : host::checks::run_checks(subject)) {
      constexpr std::array words{"ok", "FAIL", "skip", "warn"};  // by mark
      print(fmt::format("  {:<4}  {:<23}  {}\n", words.at(static_cast<std::size_t>(mark)), check, claim));
      if (mark != Mark::passed) print(indented(explanation));
      if (mark == Mark::passed) ++passes;
      if (mark == Mark::failed) ++failures;
    }
    print("\n");
  }
  print(failures == 0 ? fmt::format("All {} passed.\n", core::counted(passes, "check"))
                      : fmt::format("{} failed, {} passed.\n", core::counted(failures, "check"), passes));
  return failures == 0 ? done : failed;
}

}  // namespace

Command plugin_check_command() {
  return {
      "plugin check", "PATH|METHOD", "Test that a sampler or classifier behaves as a study needs", {}, check_plugin};
}

}  // namespace skewbench::cli
