#include "formats/archive/archive.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/archive/libarchive.hpp"
#include "formats/field.hpp"

namespace skewbench::formats {
namespace {

// A zip is read by its directory, which comes last: read from the front, one that is cut short could seem whole.
ArchivePass start_pass(const RawFile& file, const std::string& kind) {
  return {
      file,
      kind,
      {archive_read_support_format_zip_seekable, archive_read_support_format_tar, archive_read_support_format_7zip}};
}

std::string base_name(const Archive::Member& member) { return member.name.substr(member.name.rfind('/') + 1); }

// What a desktop adds to a folder.
bool is_litter(const Archive::Member& member) {
  const std::string name = base_name(member);
  return name.starts_with('.') || name.starts_with("~$") || among(name, {"thumbs.db", "desktop.ini"});
}

bool is_document(const Archive::Member& member) {
  const std::filesystem::path name = base_name(member);
  return among(name.stem().string(), {"readme", "license", "licence", "copying", "citation"}) || name == "Index" ||
         among(name.extension().string(), {".names", ".md", ".pdf", ".doc", ".docx", ".html", ".png", ".jpg"});
}

std::vector<std::string> names_of(const std::vector<const Archive::Member*>& members) {
  std::vector<std::string> names(members.size());
  std::ranges::transform(members, names.begin(), &Archive::Member::name);
  return names;
}

// The members that `wanted` names, by their paths or failing that by their names. What follows a slash is left in it.
std::vector<const Archive::Member*> take_named(const std::vector<const Archive::Member*>& members,
                                               std::string& wanted) {
  std::vector<const Archive::Member*> found;
  for (const bool whole : {true, false}) {
    for (std::size_t end = wanted.size(); end != npos && end > 0; end = wanted.rfind('/', end - 1)) {
      for (const Archive::Member* member : members)
        if (name_key(whole ? member->name : base_name(*member)) == name_key(wanted.substr(0, end)))
          found.push_back(member);
      if (found.empty()) continue;
      wanted.erase(0, end + 1);
      return found;
    }
  }
  return found;
}

}  // namespace

Archive::Archive(RawFile file, const Container& container)
    : file_(std::move(file)), kind_(fmt::format("{} archive", container.name)) {
  const ArchivePass pass = start_pass(file_, kind_);
  for (std::size_t position = 0; archive_entry* entry = pass.next(); ++position) {
    const char* path = archive_entry_pathname(entry);
    if (archive_entry_filetype(entry) != AE_IFREG) continue;
    const std::string name = core::printable(path != nullptr ? path : std::to_string(position + 1));
    members_.push_back({name.substr(name.starts_with("./") ? 2 : 0),
                        static_cast<std::size_t>(archive_entry_size(entry)), position,
                        archive_entry_is_encrypted(entry) != 0});
  }
}

const Archive::Member* Archive::find(std::string_view name) const {
  const auto found = std::ranges::find(members_, core::lower(name), [](auto& one) { return core::lower(one.name); });
  return found == members_.end() ? nullptr : &*found;
}

void Archive::read(const Member& member, const Sink& sink) const {
  if (member.encrypted)
    throw core::Refusal("{}: {} needs a password. Unpack it, and give that file.", file_.name(), shown(member.name));
  const ArchivePass pass = start_pass(file_, kind_);
  for (std::size_t position = 0; position <= member.position; ++position) pass.next();
  std::size_t size = 0;
  const auto refuse = [&] { refuse_damaged(file_.name(), kind_, shown(member.name) + " has not its listed size"); };
  pass.read([&](std::string_view block) {
    size += block.size();
    if (size > member.size) refuse();
    sink(block);
  });
  if (size != member.size) refuse();
}

RawFile take_member(const Archive& archive, std::string& wanted, core::Findings& findings) {
  const std::string& file = archive.file().name();
  std::vector<const Archive::Member*> all;
  for (const Archive::Member& member : archive.members())
    if (!is_litter(member)) all.push_back(&member);
  if (all.empty()) throw core::Refusal("{}: this archive holds no file. Download it again.", file);

  std::vector<const Archive::Member*> chosen = take_named(all, wanted);
  if (chosen.empty()) {
    std::vector<const Archive::Member*> others;
    for (const Archive::Member* member : all) (is_document(*member) ? others : chosen).push_back(member);
    if (chosen.empty()) chosen.swap(others);
    if (!others.empty())
      findings.push_back({"sheet", fmt::format("The member {} is read, and not {}; --sheet chooses another.",
                                               shown(chosen[0]->name), listed(names_of(others)))});
  }
  if (chosen.size() > 1)
    throw core::Refusal("{}: this archive holds {}. Choose one with --sheet {}, or unpack it.", file,
                        listed(names_of(chosen)), core::shell_word(chosen[0]->name));
  check_copy_size(file, chosen[0]->size);
  return unpack(archive.file(), [&](const Sink& sink) { archive.read(*chosen[0], sink); });
}

}  // namespace skewbench::formats
