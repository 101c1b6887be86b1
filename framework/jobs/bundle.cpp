#include "jobs/bundle.hpp"

#include <map>

#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/install.hpp"
#include "core/text.hpp"
#include "formats/archive/zip_writer.hpp"
#include "report/csv.hpp"
#include "study/input/node.hpp"
#include "study/input/request.hpp"

namespace skewbench::jobs {
namespace {

namespace fs = std::filesystem;
using Role = study::OwnFile::Role;

constexpr std::uintmax_t largest_bundled_table = 200 << 20;

// Where files go in the bundle. Those under the folder that the study was run in keep their place, and the others go to
// numbered folders, which show nothing of the author's machine.
class Places {
 public:
  explicit Places(const fs::path& root) : moved_{{root, "."}} {}

  fs::path of(const fs::path& file) {
    const fs::path folder = file.parent_path() / "";
    for (const auto& [old, now] : moved_)
      if (folder.string().starts_with(old.string())) return (now / file.lexically_relative(old)).lexically_normal();
    return moved_.emplace_back(folder, fmt::format("files/{}", moved_.size())).second / file.filename();
  }

  // A text whose paths start at the folder of `file`, with each path leading to its new place.
  std::string rewrite(std::string_view text, const fs::path& file) {
    const fs::path start = fs::path(".") / of(file).parent_path();
    std::map<std::string, std::string, std::greater<>> spellings;  // of two with one beginning, the longer is first
    for (const auto& [old, now] : moved_) {
      const fs::path way = (fs::path(".") / now).lexically_normal().lexically_relative(start.lexically_normal());
      const std::string ahead = way == "." ? "" : (way / "").string();
      if (old != old.root_path()) spellings[old] = ahead;
      if (const fs::path relative = old.lexically_relative(file.parent_path()); *relative.begin() == "..")
        spellings[relative / ""] = ahead;
    }
    std::string result;
    while (!text.empty()) {
      const bool begins = result.empty() || std::string_view("\"'= ,").find(result.back()) != std::string_view::npos;
      const auto found =
          std::ranges::find_if(spellings, [&](const auto& pair) { return begins && text.starts_with(pair.first); });
      result += found != spellings.end() ? found->second : text.substr(0, 1);
      text.remove_prefix(found != spellings.end() ? found->first.size() : 1);
    }
    return result;
  }

 private:
  std::vector<std::pair<fs::path, fs::path>> moved_;  // each old folder ends with a slash
};

std::string read_unchanged(const study::OwnFile& file) {
  std::string bytes = core::read_file(file.path);
  if (!file.hash.empty() && core::sha256(bytes) != file.hash)
    throw core::Refusal("{}: this file has changed since the study ran. Run the study again, and then make the bundle.",
                        file.path.string());
  return bytes;
}

std::string instructions(const core::Outline& outline, const std::string& command,
                         const std::vector<std::string>& left_out) {
  std::string text = fmt::format(
      "{}\n\nTo run this study again, install Skewbench, and in this folder run ./run.sh, which is:\n\n    {}\n\n"
      "It writes results/. The authors' tables are in expected/; another build or type of CPU may change their last "
      "digits.\n\nVersions\n",
      outline.title, command);
  for (const auto& [name, value] : outline.provenance) text += fmt::format("    {}: {}\n", name, value);
  text +=
      "\nData, with the hash of each table as it was read. Catalogue sets are not in the bundle: Skewbench finds them "
      "by name.\n";
  for (const core::DatasetInfo& dataset : outline.datasets)
    text += fmt::format("    {}: {}  {}\n", dataset.name, dataset.hash.empty() ? dataset.reason : dataset.hash,
                        dataset.credit);
  for (const std::string& file : left_out)
    text += fmt::format("\n{} is too large for the bundle. Put it there first.\n", file);
  return core::printable(text);
}

}  // namespace

std::string make_bundle(const core::Outline& outline, const Reported& reported, const fs::path& folder,
                        const study::Tell& tell) {
  auto [request, files] = core::at(folder.string(), [&] { return study::read_record(outline); });
  Places places(request.folder / "");
  const fs::path typed_here = request.folder / "study.toml";
  const fs::path study_file = places.of(request.file.empty() ? typed_here : request.file);

  std::vector<formats::ZipEntry> entries;
  std::vector<std::string> left_out;
  std::vector<std::string> tables;
  for (const study::OwnFile& file : files) {
    const std::string name = file.role == Role::plugin ? "plugins" / file.path.filename() : places.of(file.path);
    std::error_code absent;
    if (name == study_file || std::ranges::count(entries, name, &formats::ZipEntry::name) > 0) continue;
    if (const std::uintmax_t size = fs::file_size(file.path, absent); !absent && size > largest_bundled_table) {
      tell(fmt::format("notice: {} is left out of the bundle, being over {} MB.", file.path.string(),
                       largest_bundled_table >> 20));
      left_out.push_back(name);
      continue;
    }
    entries.push_back({name, read_unchanged(file)});
    if (file.role == Role::data) tables.push_back(name);
    if (file.role == Role::plugin)
      tell(fmt::format("notice: the bundle has {} as it was built. Add its source for reviewers on other systems.",
                       name));
  }
  if (!tables.empty()) tell(fmt::format("notice: the bundle holds your data: {}.", core::join(tables, ", ")));

  for (std::string& name : request.data) name = places.rewrite(name, typed_here);
  for (core::Named& flag : request.flags) flag.value = places.rewrite(flag.value, typed_here);
  std::string command = "skewbench run " + core::shell_word(study_file.string());
  if (request.file.empty()) {
    std::erase_if(request.flags, [](const core::Named& flag) { return flag.name == "title"; });
    request.flags.push_back({"title", outline.title});
    entries.push_back({study_file, study::write_toml(study::as_study(request))});
  } else {
    entries.push_back({study_file, places.rewrite(request.text, request.file)});
    command += study::as_words(request);
  }
  if (std::ranges::count(files, Role::plugin, &study::OwnFile::role) > 0)
    command.insert(0, "SKEWBENCH_PLUGINS=plugins ");
  command += " -o results";
  const std::string then = reported.flags.empty() ? "" : "skewbench report results" + reported.flags + '\n';
  entries.push_back(
      {"run.sh", fmt::format("#!/bin/sh\ncd \"$(dirname \"$0\")\" || exit\n{} \"$@\"\n{}", command, then), true});
  entries.push_back({"README.txt", instructions(outline, command + (then.empty() ? "" : "\n    " + then), left_out)});
  const analysis::Analysis found(reported.results);
  entries.push_back({"expected/summary.csv", report::summary_csv(found)});
  entries.push_back({"expected/tests.csv", report::tests_csv(found)});
  return formats::make_zip(entries);
}

}  // namespace skewbench::jobs
