// What a reviewer needs to build or install the authors' methods.
#include "core/files.hpp"
#include "core/install.hpp"
#include "core/program.hpp"
#include "core/text.hpp"
#include "jobs/bundle/parts.hpp"

namespace skewbench::jobs {
namespace {

namespace fs = std::filesystem;

bool is_compiled(const fs::path& file) {
  constexpr std::string_view extensions = " .c .cc .cpp .cxx .h .hh .hpp .hxx .inc .inl .ipp .tpp ";
  return extensions.find(' ' + file.extension().string() + ' ') != std::string_view::npos;
}

// CMake notes it in the build folder, which holds the library or its folder.
fs::path project_folder(const fs::path& library) {
  constexpr std::string_view key = "CMAKE_HOME_DIRECTORY:INTERNAL=";
  for (const fs::path& build : {library.parent_path(), library.parent_path().parent_path()})
    if (fs::is_regular_file(build / "CMakeCache.txt"))
      for (const std::string& line : core::split(core::read_file(build / "CMakeCache.txt"), '\n'))
        if (line.starts_with(key)) return line.substr(key.size());
  return {};
}

}  // namespace

std::vector<formats::ZipEntry> plugin_source(const fs::path& library) {
  const fs::path project = project_folder(fs::canonical(library));
  if (!fs::is_directory(project)) return {};
  std::vector<formats::ZipEntry> files;
  for (auto entry = fs::recursive_directory_iterator(project); entry != fs::end(entry); ++entry) {
    const fs::path& path = entry->path();
    const std::string name = path.filename();
    // Neither what is hidden nor what a build or a Python environment made is the author's source.
    if (name.starts_with('.') || name == "CMakeFiles" ||
        (entry->is_directory() && (fs::exists(path / "CMakeCache.txt") || fs::exists(path / "pyvenv.cfg")))) {
      entry.disable_recursion_pending();
      continue;
    }
    const bool configures = name == "CMakeLists.txt" || path.extension() == ".cmake" || path.extension() == ".in";
    if (!entry->is_regular_file() || !(configures || is_compiled(path))) continue;
    if (is_compiled(path) && entry->last_write_time() > fs::last_write_time(library))
      throw core::Refusal(
          "{}: this file has changed since {} was built. Build that again, with cmake --build DIR --clean-first, and "
          "run "
          "the study again.",
          path.string(), library.filename().string());
    files.push_back({path.lexically_relative(project), core::read_file(path)});
  }
  std::ranges::sort(files, {}, &formats::ZipEntry::name);
  return files;
}

std::string pinned_requirements(const std::vector<const core::Outline*>& outlines) {
  std::vector<std::string> words{core::python_program(), "-B", core::share_folder() / "jobs/bundle/requirements.py"};
  const std::size_t fixed = words.size();
  for (const core::Outline* outline : outlines)
    for (const core::Named& line : outline->provenance)
      for (const std::string& fingerprint : core::split(line.name.starts_with("plugin ") ? line.value : "", ';'))
        if (fingerprint.starts_with(" Python ")) words.push_back(fingerprint);
  if (words.size() == fixed) return "";
  if (core::is_installed(words[0]))
    if (const std::optional<std::string> text = core::output_of(words)) return *text;
  throw core::Refusal("{} could not name the packages that the methods used. Set SKEWBENCH_PYTHON as for the run.",
                      words[0]);
}

}  // namespace skewbench::jobs
