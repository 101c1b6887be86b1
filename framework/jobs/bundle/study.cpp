// One study and its own files, as a bundle holds them.
#include <unistd.h>

#include <map>
#include <set>

#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/install.hpp"
#include "core/program.hpp"
#include "core/text.hpp"
#include "jobs/bundle/parts.hpp"
#include "jobs/bundle/places.hpp"
#include "jobs/trimmed_table.hpp"
#include "study/input/data_entry.hpp"
#include "study/methods/preset.hpp"

namespace skewbench::jobs {
namespace {

namespace fs = std::filesystem;
using Role = study::OwnFile::Role;

constexpr std::uintmax_t largest_bundled_file = 200 << 20;

// A study only clones a pickled estimator, so the rows that it may have been fitted to stay at home.
std::string source_bytes(const fs::path& file, const fs::path& study_folder) {
  const fs::path extension = file.extension();
  if (extension != ".pkl" && extension != ".pickle" && extension != ".joblib") return core::read_file(file);
  const std::vector<std::string> words{core::python_program(), "-B", core::share_folder() / "jobs/bundle/unfit.py",
                                       file, study_folder};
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

  void add(const std::string& name, const fs::path& file, const std::function<std::string()>& bytes) {
    if (name == study_file || !names_.insert(name).second) return;
    if (fs::file_size(file) <= largest_bundled_file) return packed.entries.push_back({name, bytes()});
    tell_(fmt::format("notice: {} is left out of the bundle, being over {} MB.", name, largest_bundled_file >> 20));
    packed.left_out.push_back({name, core::file_sha256(file)});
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
    if (!stays_home && holds_more_than_used(*loaded)) {
      TrimmedTable table = core::at(source.name, [&] { return trim_table(*loaded); });
      name = fmt::format("trimmed/{}/{}.csv", ++trimmed_, fs::path(source.name).filename().string());
      packed.entries.push_back({name, std::move(table.csv)});
      keys = std::move(table.options);
      keys.push_back({"name", source.name});
    } else {
      name = places.of(fs::absolute(loaded->files.front()).lexically_normal());
      for (const fs::path& file : loaded->files)
        add(places.of(fs::absolute(file).lexically_normal()), file, [&] { return core::read_file(file); });
    }
    if (!stays_home)
      tell_(fmt::format("notice: the bundle holds your data, as far as the study uses it: {}.", name.string()));
    keys.push_back({"file", (fs::path("/") / name).lexically_relative((fs::path("/") / study_file).parent_path())});
    return keys;
  }

  Places places;
  fs::path typed_here;  // a file from whose folder the paths of flags start
  fs::path study_file;
  PackedStudy packed;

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

// A hidden file, or one from elsewhere, may hold a password; and a table goes only as far as the study uses it.
void add_file_read(const fs::path& path, const study::Record& record, Contents& contents, const study::Tell& tell) {
  const std::string relative = path.lexically_relative(record.request.folder);
  const auto is_table = [&](const study::OwnFile& own) { return own.role == Role::data && own.path == path; };
  if (('/' + relative).find("/.") != std::string::npos || std::ranges::any_of(record.files, is_table))
    return tell(fmt::format("notice: a method read {}, which the bundle lacks. Give it to the reviewer yourself.",
                            path.string()));
  contents.add(relative, path, [&] { return core::read_file(path); });
  tell(fmt::format("notice: the bundle holds {}, which a method read.", relative));
}

// Where the study's folder has moved, or is a co-author's, the present one stands for it. The hashes guard that.
void look_here_if_moved(study::Record& record) {
  const fs::path old = record.request.folder;
  if (fs::is_directory(old)) return;
  const auto move = [&](fs::path& path) {
    if (const fs::path relative = path.lexically_relative(old); !relative.empty() && !fs::exists(path))
      path = (fs::current_path() / relative).lexically_normal();
  };
  move(record.request.folder);
  move(record.request.file);
  for (study::OwnFile& file : record.files) move(file.path);
}

// Adds the study's file with its data, and gives the command that runs it.
std::string add_study_file(study::Request request, const core::Outline& outline, Contents& contents) {
  const std::string data = add_data(request, outline, contents);
  const bool other_data = !request.data.empty();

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
    const auto outdated = [&](std::string_view key) {
      return key == "data" || key == "reuse" || (key == "names" && other_data) || study::is_data_option(key);
    };
    text = contents.places.rewrite(study::without_keys(request.text, outdated), request.file);
    command += study::as_words(request);
  }
  contents.packed.entries.push_back({contents.study_file, text + '\n' + data});
  return command + " -o results";
}

}  // namespace

void refuse_changed(const std::string& name) {
  throw core::Refusal(
      "{}: this file has changed since the study ran, or cannot be shown to be the same. Run the study again, and then "
      "make the bundle.",
      name);
}

PackedStudy pack_study(study::Record record, const core::Outline& outline, const ReadFiles& reads, ReadFiles& unfound,
                       const study::Tell& tell) {
  look_here_if_moved(record);
  const study::Request& request = record.request;
  Contents contents(request, tell);
  PackedStudy& packed = contents.packed;
  const fs::path study_folder = (request.file.empty() ? contents.typed_here : request.file).parent_path();
  for (const study::OwnFile& file : record.files) {
    if (file.hash.empty() || core::file_sha256(file.path) != file.hash) refuse_changed(file.path);
    if (file.role == Role::data) continue;
    if (file.role == Role::plugin) packed.plugins.push_back(file.path);
    contents.add(file.role == Role::plugin ? "plugins" / file.path.filename() : contents.places.of(file.path),
                 file.path, [&] { return source_bytes(file.path, study_folder); });
  }
  for (const auto& read : reads) {
    for (const fs::path& start : {study_folder, request.folder}) {
      if (core::file_sha256(start / read.first) != read.second) continue;
      add_file_read((start / read.first).lexically_normal(), record, contents, tell);
      unfound.erase(read);
      break;
    }
  }
  if (!packed.plugins.empty()) packed.command = R"(SKEWBENCH_PLUGINS="${PLUGINS:-plugins}" )";
  packed.command += add_study_file(request, outline, contents);
  return std::move(packed);
}

}  // namespace skewbench::jobs
