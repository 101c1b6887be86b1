#include <boost/algorithm/string.hpp>
#include <cerrno>

#include "cli/commands.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/install.hpp"
#include "core/text.hpp"
#include "host/registry.hpp"

namespace skewbench::cli {
namespace {

namespace fs = std::filesystem;

struct Project {
  fs::path folder;
  std::string name;
  std::string type;  // of the struct or class
  std::string kind;
};

// The runs of letters, digits and `also`.
std::vector<std::string> words_of(const std::string& text, const char* also) {
  std::vector<std::string> words;
  boost::split(words, text, !boost::is_alnum() && !boost::is_any_of(also));
  std::erase(words, "");
  return words;
}

// The kind at its end keeps it clear of keywords and macros: "my-smote" gives MySmoteSampler.
std::string type_name(const std::string& name, const std::string& kind) {
  std::string type;
  const std::string with_kind = core::lower(name).ends_with(kind) ? name : name + '-' + kind;
  for (const std::string& word : words_of(with_kind, ""))
    type += boost::to_upper_copy(word.substr(0, 1)) + word.substr(1);
  return std::isdigit(type.front()) != 0 ? "Method" + type : type;
}

Project plan(const Arguments& arguments) {
  const std::string& given = arguments.operands.front();
  Project project{given, "", "", arguments.required("kind")};
  if (project.kind != "sampler" && project.kind != "classifier")
    throw core::Refusal("--kind {}: give sampler or classifier.", project.kind);
  if (given.find_first_of(":;\"\\\n") != std::string::npos)
    throw core::Refusal(R"({}: build tools and search paths cannot hold : ; " or \. Choose another folder.)", given);

  const fs::path full = (fs::absolute(project.folder) / "").lexically_normal().parent_path();
  // Safe in a spec, a file's name and a CMake target alike: "My method (2)" gives "My-method-2".
  project.name = core::join(words_of(full.filename(), "_"), "-");
  if (words_of(project.name, "").empty())
    throw core::Refusal("{}: the method is named after its folder, so give that a name with a letter of a to z.",
                        given);
  project.type = type_name(project.name, project.kind);

  if (project.name == "none" || std::ranges::count(host::discover().names(), project.name) > 0)
    throw core::Refusal("{0}: there is a method named {1} already. Choose another folder, such as my-{1}.", given,
                        project.name);
  return project;
}

std::string fill(const std::string& template_name, const Project& project) {
  std::string text = core::read_file(core::share_folder() / "templates" / (template_name + ".in"));
  boost::replace_all(text, "@NAME@", project.name);
  boost::replace_all(text, "@TYPE@", project.type);
  return text;
}

std::vector<std::string> next_commands(const Project& project, bool python) {
  const fs::path folder = project.folder.string().starts_with('-') ? "." / project.folder : project.folder;
  const std::string program = core::shell_word(program_invocation_name);  // as the user called it
  const std::string compare = project.kind == "sampler" ? "run glass --sampler none --sampler smote --sampler"
                                                        : "run glass --classifier svm --classifier";
  if (python) {
    const std::string file = folder / (project.name + ".py");
    const std::string target = file + ':' + project.type;
    const bool plain = target.find_first_of(",[]{}") == std::string::npos;
    const std::string spec = fmt::format("{0}:python={2}{1}{2}", project.name, target, plain ? "" : "\"");
    return {fmt::format("{} plugin check {}", program, core::shell_word(file)),
            fmt::format("{} {} {}", program, compare, core::shell_word(spec))};
  }
  const std::string build = core::shell_word((folder / "build").string());
  return {fmt::format("cmake -S {} -B {} -DCMAKE_PREFIX_PATH={}", core::shell_word(folder.string()), build,
                      core::shell_word(core::install_root().string())),
          fmt::format("cmake --build {}", build), fmt::format("{} plugin check {}", program, build),
          fmt::format("SKEWBENCH_PLUGINS={} {} {} {}", build, program, compare, project.name)};
}

int new_plugin(const Arguments& arguments) {
  const Project project = plan(arguments);
  const bool python = arguments.has("python");
  const std::string extension = python ? ".py" : ".cpp";
  std::map<std::string, std::string> files{{project.folder / (project.name + extension), project.kind + extension}};
  if (!python) files.emplace(project.folder / "CMakeLists.txt", "CMakeLists.txt");

  std::error_code error;
  for (const auto& [path, source] : files)
    if (fs::exists(fs::symlink_status(path, error)))
      throw core::Refusal("{} exists already. Choose another folder, or move that file away.", path);
  fs::create_directories(project.folder, error);
  if (error) throw core::Refusal("{}: cannot make this folder: {}.", project.folder.string(), error.message());
  for (const auto& [path, source] : files) core::write_file(path, fill(source, project));
  print(fmt::format("Wrote the {} {} in {}. Next:\n\n  {}\n", project.kind, project.name, project.folder.string(),
                    core::join(next_commands(project, python), "\n  ")));
  return done;
}

}  // namespace

Command plugin_new_command() {
  return {"plugin new",
          "DIR",
          "Create a working sampler or classifier to edit, named after its folder",
          {{"kind", "KIND", "sampler or classifier"}, {"python", "", "Write it in Python, in place of C++"}},
          new_plugin};
}

}  // namespace skewbench::cli
