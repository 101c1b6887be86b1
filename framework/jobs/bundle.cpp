#include "jobs/bundle.hpp"

#include <unistd.h>

#include <map>
#include <set>

#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/install.hpp"
#include "core/program.hpp"
#include "core/text.hpp"
#include "formats/archive/zip_writer.hpp"
#include "jobs/trimmed_table.hpp"
#include "report/csv.hpp"
#include "study/input/data_entry.hpp"
#include "study/methods/preset.hpp"

namespace skewbench::jobs {
namespace {

namespace fs = std::filesystem;
using Role = study::OwnFile::Role;

constexpr std::uintmax_t largest_bundled_file = 200 << 20;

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

[[noreturn]] void refuse_changed(const std::string& name) {
  throw core::Refusal(
      "{}: this file has changed since the study ran, or cannot be shown to be the same. Run the study again, and then "
      "make the bundle.",
      name);
}

// A study only clones a pickled estimator, so the rows that it may have been fitted to stay at home.
std::string source_bytes(const fs::path& file, const fs::path& study_folder) {
  const fs::path extension = file.extension();
  if (extension != ".pkl" && extension != ".pickle" && extension != ".joblib") return core::read_file(file);
  const std::vector<std::string> words{core::python_program(), "-B", core::share_folder() / "jobs/unfit.py", file,
                                       study_folder};
  if (core::is_installed(words[0]))
    if (const std::optional<std::string> bytes = core::output_of(words, STDIN_FILENO, 3)) return *bytes;
  throw core::Refusal(
      "{}: {} could not copy this estimator without what it has learnt. Run the study with an unfitted one.",
      file.string(), words[0]);
}

class Contents {
 public:
  Contents(const study::Request& request, const study::Tell& tell)
      : places(request.folder / ""),
        typed_here(request.folder / "study.toml"),
        study_file(places.of(request.file.empty() ? typed_here : request.file)),
        tell_(tell) {}

  void add(const std::string& name, std::uintmax_t size, const std::function<std::string()>& bytes) {
    if (name == study_file || !names_.insert(name).second) return;
    if (size <= largest_bundled_file) return entries.push_back({name, bytes()});
    tell_(fmt::format("notice: {} is left out of the bundle, being over {} MB.", name, largest_bundled_file >> 20));
    left_out.push_back(name);
  }

  // The keys of a data entry that lead to the bundle's own copy of the set.
  std::vector<core::Named> add_set(const data::Source& source, const core::DatasetInfo& info) {
    std::vector<core::Named> keys;
    for (const auto& [key, value] : data::given_options(source.options)) keys.push_back({key, value});
    keys.push_back({"name", source.name});
    if (info.state != core::DatasetInfo::State::present || (source.file.empty() && source.options.holdout.empty()))
      return keys;

    const auto found = data::load(source, tell_);
    const auto* loaded = std::get_if<data::Loaded>(&found);
    if (loaded == nullptr || core::content_hash(loaded->dataset) != info.hash) refuse_changed(source.name);
    fs::path name;
    const bool stays_home = loaded->files.size() == 1 && fs::file_size(loaded->files.front()) > largest_bundled_file;
    if (holds_more_than_used(*loaded) && !stays_home) {
      TrimmedTable table = core::at(source.name, [&] { return trim_table(*loaded); });
      name = fmt::format("trimmed/{}/{}.csv", ++trimmed_, fs::path(source.name).filename().string());
      entries.push_back({name, std::move(table.csv)});
      keys = std::move(table.options);
      keys.push_back({"name", source.name});
    } else {
      name = places.of(fs::absolute(loaded->files.front()).lexically_normal());
      for (const fs::path& file : loaded->files)
        add(places.of(fs::absolute(file).lexically_normal()), fs::file_size(file),
            [&] { return core::read_file(file); });
    }
    if (!stays_home)
      tell_(fmt::format("notice: the bundle holds your data, as far as the study uses it: {}.", name.string()));
    keys.push_back({"file", (fs::path("/") / name).lexically_relative((fs::path("/") / study_file).parent_path())});
    return keys;
  }

  Places places;
  fs::path typed_here;  // a file from whose folder the paths of flags start
  fs::path study_file;
  std::vector<formats::ZipEntry> entries;
  std::vector<std::string> left_out;

 private:
  const study::Tell& tell_;
  std::set<std::string> names_;
  std::size_t trimmed_ = 0;
};

void rewrite_paths(study::Node& node, Places& places, const fs::path& file) {
  if (node.type == study::Node::Type::text) node.written = places.rewrite(node.written, file);
  for (study::Node& child : node.children) rewrite_paths(child, places, file);
}

// Of the entry as written, what is not about its file, such as its split; and then the given keys.
study::Node restate(const study::Node& written, const std::vector<core::Named>& keys) {
  using Type = study::Node::Type;
  study::Node entry{Type::table, "data", written.place};
  for (const study::Node& member : written.children)
    if (!study::is_data_option(member.key) && member.key != "file" && member.key != "name")
      entry.children.push_back(member);
  std::map<std::string, std::vector<study::Node>> values;
  for (const auto& [key, value] : keys) values[key].push_back({Type::text, key, entry.place, {}, value});
  for (const auto& [key, items] : values)
    entry.children.push_back(items.size() == 1 ? items[0] : study::Node{Type::array, key, entry.place, {}, "", items});
  return entry;
}

// Adds each data set, and gives a study's `data` that names them there.
std::string add_data(const study::Request& request, const core::Outline& outline, Contents& contents) {
  const study::Node file = study::parse_toml(request.text, request.file);
  const study::Node flags = study::as_study(request);
  const study::Preset preset = study::read_preset({{&file, &flags}});
  const study::Layers layers{{&preset.study, &file, &flags}};
  study::Node list{study::Node::Type::array, "data", ""};
  for (const study::Node& item : layers.items("data")) {
    study::Node moved = item;
    if (item.is_table()) rewrite_paths(moved, contents.places, request.file);
    for (const data::Source& source : study::read_sources(item, layers))
      if (const auto info = std::ranges::find(outline.datasets, source.name, &core::DatasetInfo::table);
          info != outline.datasets.end())
        list.children.push_back(restate(moved, contents.add_set(source, *info)));
  }
  return study::write_toml({study::Node::Type::table, "", "", {}, "", {list}});
}

// What the methods read as they ran, such as their settings. A relative path starts at one of the folders.
std::set<fs::path> files_read(const store::Store& store, const std::vector<fs::path>& folders) {
  std::set<std::pair<std::string, std::string>> hashes;
  for (const auto& series : store.ingredients())
    for (const core::FileRead& file : store.reads(series.second.key())) hashes.emplace(file.path, file.sha256);
  std::set<fs::path> paths;
  for (const auto& file : hashes) {
    if (file.second.find_first_not_of('0') == std::string::npos) continue;  // looked for, and not there
    const auto holds = [&](const fs::path& start) {
      return fs::is_regular_file(start / file.first) && core::file_sha256(start / file.first) == file.second;
    };
    const auto folder = std::ranges::find_if(folders, holds);
    if (folder == folders.end()) refuse_changed(file.first);
    paths.insert((*folder / file.first).lexically_normal());
  }
  return paths;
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

std::string make_bundle(const store::Store& store, const Reported& reported, const fs::path& folder,
                        const study::Tell& tell) {
  const core::Outline& outline = store.outline();
  auto [request, files] = core::at(folder.string(), [&] { return study::read_record(outline); });
  Contents contents(request, tell);
  const fs::path origin = request.file.empty() ? contents.typed_here : request.file;
  for (const study::OwnFile& file : files) {
    if (file.hash.empty() || core::file_sha256(file.path) != file.hash) refuse_changed(file.path);
    if (file.role == Role::data) continue;
    const std::string name =
        file.role == Role::plugin ? "plugins" / file.path.filename() : contents.places.of(file.path);
    contents.add(name, fs::file_size(file.path), [&] { return source_bytes(file.path, origin.parent_path()); });
    if (file.role == Role::plugin)
      tell(fmt::format("notice: the bundle has {} as it was built. Add its source for reviewers on other systems.",
                       name));
  }
  for (const fs::path& path : files_read(store, {origin.parent_path(), request.folder})) {
    // A hidden file, or one from elsewhere, may hold a password; and a table goes only as far as the study uses it.
    const std::string relative = path.lexically_relative(request.folder);
    const auto is_table = [&](const study::OwnFile& own) { return own.role == Role::data && own.path == path; };
    if (('/' + relative).find("/.") != std::string::npos || std::ranges::any_of(files, is_table)) {
      tell(fmt::format("notice: a method read {}, which the bundle lacks. Give it to the reviewer yourself.",
                       path.string()));
      continue;
    }
    contents.add(relative, fs::file_size(path), [&] { return core::read_file(path); });
    tell(fmt::format("notice: the bundle holds {}, which a method read.", relative));
  }
  const std::string data = add_data(request, outline, contents);

  // All that says how to read the data is now in its entries.
  request.data.clear();
  std::erase_if(request.flags, [](const core::Named& flag) { return study::is_data_option(flag.name); });
  for (core::Named& flag : request.flags) flag.value = contents.places.rewrite(flag.value, contents.typed_here);
  std::string command = "skewbench run " + core::shell_word(contents.study_file.string());
  std::string text;
  if (request.file.empty()) {
    request.flags.push_back({"title", outline.title});
    text = study::write_toml(study::as_study(request));
  } else {
    const auto about_data = [](std::string_view key) { return key == "data" || study::is_data_option(key); };
    text = contents.places.rewrite(study::without_keys(request.text, about_data), request.file);
    command += study::as_words(request);
  }
  std::vector<formats::ZipEntry>& entries = contents.entries;
  entries.push_back({contents.study_file, text + '\n' + data});
  if (std::ranges::count(files, Role::plugin, &study::OwnFile::role) > 0)
    command.insert(0, "SKEWBENCH_PLUGINS=plugins ");
  command += " -o results";
  const std::string then = reported.flags.empty() ? "" : "skewbench report results" + reported.flags + '\n';
  entries.push_back(
      {"run.sh", fmt::format("#!/bin/sh\ncd \"$(dirname \"$0\")\" || exit\n{} \"$@\"\n{}", command, then), true});
  entries.push_back(
      {"README.txt", instructions(outline, command + (then.empty() ? "" : "\n    " + then), contents.left_out)});
  const analysis::Measurements found = analysis::measure(reported.results, {});
  entries.push_back({"expected/summary.csv", report::summary_csv(found)});
  entries.push_back({"expected/tests.csv", report::tests_csv(analysis::find_levels(found))});
  return formats::make_zip(entries);
}

}  // namespace skewbench::jobs
