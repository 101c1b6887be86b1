#include "cli/commands.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "host/checks/runner.hpp"
#include "study/spec.hpp"

namespace skewbench::cli {
namespace {

namespace fs = std::filesystem;
using host::checks::Mark;
using host::checks::Subject;

struct Subjects {
  std::vector<Subject> methods;
  std::vector<std::string> problems;  // each is a failure
};

std::vector<fs::path> files_in(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent))
    if (entry.path().extension() == extension) files.push_back(entry.path());
  std::ranges::sort(files);
  return files;
}

Subjects from_libraries(const std::vector<fs::path>& libraries, const host::Registry& installed) {
  const host::Registry own = host::discover(libraries);
  Subjects subjects{{}, own.problems};
  for (const host::Description& method : own.methods) {
    const host::Description* other = installed.find(method.kind, method.name);
    if (other != nullptr && core::read_file(other->library) != core::read_file(method.library))
      subjects.problems.push_back(
          fmt::format("{}: a study would not find its {} \"{}\", since {} has that name. Rename it.", method.library,
                      name(method.kind), method.name, other->library));
    if (study::is_bridge(method))
      tell(fmt::format("The {} {} is checked through the classes that it runs.", name(method.kind), method.name));
    else
      subjects.methods.push_back({method.name, method, host::complete(method, {})});
  }
  return subjects;
}

// A Python class says what kind it is only once it is loaded, so it is checked as each kind that it starts as.
Subjects those_that_start(const std::vector<Subject>& candidates) {
  const auto start = [&](std::size_t i) {
    return host::Method(candidates[i].method).prepare(candidates[i].settings, false);
  };
  const std::vector<process::Reply> starts = process::isolate(candidates.size(), start, std::chrono::minutes(2));
  Subjects subjects;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (starts[i].status == core::Status::ok)
      subjects.methods.push_back(candidates[i]);
    else if (std::ranges::count(subjects.problems, starts[i].text) == 0)
      subjects.problems.push_back(starts[i].text);
  }
  if (!subjects.methods.empty()) subjects.problems.clear();
  return subjects;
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

std::vector<Subject> steps_of(const pipeline::Recipe& recipe, const std::string& title) {
  std::vector<Subject> steps;
  std::vector<host::Use> before;
  for (const host::Use* use : recipe.uses()) {
    const std::string step = recipe.uses().size() > 1 ? fmt::format("{} in {}", use->method->name, title) : title;
    steps.push_back({step, *use->method, use->settings, before, recipe.bags > 0});
    before.push_back(*use);
  }
  return steps;
}

Subjects from_spec(const std::string& spec, const std::string& title, const host::Registry& installed) {
  if (const auto recipe = whole_recipe(spec, installed)) return {steps_of(*recipe, title), {}};
  std::vector<Subject> candidates;
  for (const host::Kind kind : {host::Kind::sampler, host::Kind::classifier})
    if (const auto recipe = recipe_of(kind, spec, title, installed))
      std::ranges::move(steps_of(*recipe, title), std::back_inserter(candidates));
  if (!candidates.empty()) {
    const bool lone_class = study::is_bridge(candidates.front().method) && candidates.front().title == title;
    return lone_class ? those_that_start(candidates) : Subjects{candidates, {}};
  }

  for (const std::string& problem : installed.problems) tell(problem);
  std::vector<std::string> names(installed.methods.size());
  std::ranges::transform(installed.methods, names.begin(), &host::Description::name);
  throw core::Refusal("\"{}\" is neither a file, a folder nor a method. {}", title, core::suggest(title, names));
}

Subjects from_python(const std::string& target, const host::Registry& installed) {
  return from_spec(fmt::format("python=\"{}\"", target), target, installed);
}

Subjects from_folder(const fs::path& folder, const host::Registry& installed) {
  for (const fs::path& place : {folder, folder / "build"})
    if (const auto libraries = files_in(place, ".so"); !libraries.empty()) return from_libraries(libraries, installed);
  if (const auto scripts = files_in(folder, ".py"); scripts.size() == 1) return from_python(scripts.front(), installed);
  throw core::Refusal("{}: holds no library (*.so) to check. Build the plugin first, or name its file.",
                      folder.string());
}

Subjects find_subjects(const std::string& operand, const host::Registry& installed) {
  // A method's name means the method, even beside a folder of that name such as its own source.
  const std::string head = operand.substr(0, operand.find_first_of(":="));
  if (std::ranges::count(installed.methods, head, &host::Description::name) > 0)
    return from_spec(operand, operand, installed);

  std::error_code error;
  if (fs::is_directory(operand, error)) return from_folder(operand, installed);
  if (fs::exists(operand, error))
    return operand.ends_with(".py") ? from_python(operand, installed) : from_libraries({operand}, installed);
  const bool is_path = head.find('/') != std::string::npos || head.ends_with(".py") || head.ends_with(".so");
  if (is_path && !fs::exists(head, error)) throw core::Refusal("{}: there is no such file or folder.", head);

  // What is left with a dot is a Python class: file.py:Class or module.Class.
  if (head.find('.') == std::string::npos) return from_spec(operand, operand, installed);
  if (operand.find('=') == std::string::npos) return from_python(operand, installed);
  throw core::Refusal("{}: write a class with parameters as python=TARGET,name=value.", operand);
}

std::string indented(const std::string& text) {
  return "        " + core::join(core::split(core::printable(text), '\n'), "\n        ") + '\n';
}

int check_plugin(const Arguments& arguments) {
  const host::Registry installed = host::discover();
  const Subjects subjects = find_subjects(arguments.operands.front(), installed);
  std::size_t failures = subjects.problems.size();
  std::size_t passes = 0;
  for (const std::string& problem : subjects.problems) print("  FAIL  loads\n" + indented(problem) + '\n');
  for (const Subject& subject : subjects.methods) {
    print(fmt::format("{} ({})\n", core::printable(subject.title), name(subject.method.kind)));
    for (const auto& [check, claim, mark, explanation] : host::checks::run_checks(subject)) {
      constexpr std::array words{"ok", "FAIL", "skip"};  // by mark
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
      "plugin check", "PATH|METHOD", "Check that a method keeps the promises that studies rely on", {}, check_plugin};
}

}  // namespace skewbench::cli
