// Compressed files, and archives of several. Nothing is ever unpacked under its own name.
#pragma once

#include <vector>

#include "core/finding.hpp"
#include "formats/input/raw_file.hpp"
#include "formats/input/signatures.hpp"

namespace skewbench::formats {

// A zip, tar or 7z file.
class Archive {
 public:
  struct Member {
    std::string name;
    std::size_t size = 0;
    std::size_t position = 0;  // among all the entries, folders too
    bool encrypted = false;
  };

  Archive(RawFile file, const Container& container);

  const RawFile& file() const { return file_; }
  const std::vector<Member>& members() const { return members_; }

  // By its whole name, in any letter case. Null if there is none.
  const Member* find(std::string_view name) const;

  // Refuses content that does not have its checksum or its size.
  void read(const Member& member, const Sink& sink) const;

 private:
  RawFile file_;
  std::string kind_;
  std::vector<Member> members_;
};

// The member that `wanted` names or starts with, which is then taken off it; or else the only one that may be a table.
RawFile take_member(const Archive& archive, std::string& wanted, core::Findings& findings);

RawFile decompress(const RawFile& file, const Container& container);

// A copy of all that `produce` gives, which may be asked twice. Refuses it as soon as it passes a limit.
RawFile unpack(const RawFile& packed, const std::function<void(const Sink&)>& produce);

}  // namespace skewbench::formats
