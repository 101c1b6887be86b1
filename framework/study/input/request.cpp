#include "study/input/request.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "core/text.hpp"

namespace skewbench::study {

namespace fs = std::filesystem;

std::string write_record(const Request& request, std::span<const OwnFile> files) {
  const auto whole = [](const fs::path& path) {
    return path.empty() ? "" : fs::absolute(path).lexically_normal().string();
  };
  toml::array data;
  toml::array flags;
  toml::array read;
  for (const std::string& name : request.data) data.push_back(name);
  for (const auto& [name, value] : request.flags) flags.push_back(toml::array{name, value});
  for (const auto& [path, role, hash] : files) read.push_back(toml::array{whole(path), static_cast<int>(role), hash});
  const toml::table record{{"folder", whole(request.folder / ".")},
                           {"file", whole(request.file)},
                           {"text", request.text},
                           {"data", data},
                           {"flags", flags},
                           {"files", read}};
  std::ostringstream text;
  text << toml::toml_formatter(record, toml::format_flags::allow_unicode_strings);
  return text.str();
}

std::string write_merged_record(std::span<const std::string> records) {
  Node list{Node::Type::array, "merged", ""};
  for (const std::string& record : records) list.children.push_back({Node::Type::text, "merged", "", {}, record});
  return write_toml({Node::Type::table, "", "", {}, "", {list}});
}

std::vector<std::string> merged_records(const core::Outline& outline) {
  const Node root = parse_toml(outline.request, "the record of the study");
  std::vector<std::string> records;
  for (const Node& record : Layers{{&root}}.items("merged")) records.push_back(record.text());
  return records;
}

Record read_record(const std::string& text, const core::Outline& outline) {
  const Node root = parse_toml(text, "the record of the study");
  const auto member = [&](const char* key) -> const Node& {
    if (root.member(key) == nullptr)
      throw core::Refusal("these results keep no record to run from. Run their study once more: {}",
                          core::trim(outline.text));
    return *root.member(key);
  };
  Record record{{.file = member("file").text(), .text = member("text").text(), .folder = member("folder").text()}, {}};
  for (const Node& name : member("data").items()) record.request.data.push_back(name.text());
  for (const Node& flag : member("flags").items())
    record.request.flags.push_back({flag.children.at(0).text(), flag.children.at(1).text()});
  for (const Node& file : member("files").items())
    record.files.push_back({file.children.at(0).text(), static_cast<OwnFile::Role>(file.children.at(1).integer(0, 2)),
                            file.children.at(2).text()});
  return record;
}

Request again(const core::Outline& outline, const Request& changes) {
  if (!merged_records(outline).empty())
    throw core::Refusal(
        "these results were merged from several studies. Give the folder of one of those; or, to fit, name the "
        "--method and --dataset.");
  Request request = read_record(outline.request, outline).request;
  // Where the study's folder has moved, or is on another machine, this one stands for it.
  std::error_code absent;
  if (!fs::is_directory(request.folder, absent) || fs::equivalent(request.folder, ".", absent)) {
    if (!request.file.empty()) request.file = request.file.lexically_relative(request.folder);
    request.folder.clear();
  }
  if (!changes.data.empty()) request.data = changes.data;
  std::erase_if(request.flags, [&](const core::Named& flag) {
    return std::ranges::count(changes.flags, flag.name, &core::Named::name) > 0;
  });
  request.flags.insert(request.flags.end(), changes.flags.begin(), changes.flags.end());
  return request;
}

}  // namespace skewbench::study
