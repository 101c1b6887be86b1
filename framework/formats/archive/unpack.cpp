// The limits on a table, applied while it is unpacked, so that a few kilobytes cannot fill the disk.
#include <algorithm>
#include <array>
#include <cstdint>

#include "core/error.hpp"
#include "formats/archive/archive.hpp"
#include "formats/limits.hpp"

namespace skewbench::formats {
namespace {

// In pieces of a fixed length, which the compiler turns into SIMD.
std::size_t count_byte(std::string_view block, char byte) {
  constexpr std::size_t piece = 240;
  std::size_t count = 0;
  for (; block.size() >= piece; block.remove_prefix(piece)) {
    const char* bytes = block.data();
    std::uint8_t found = 0;
    for (std::size_t i = 0; i < piece; ++i) found += bytes[i] == byte ? 1 : 0;
    count += found;
  }
  return count + std::ranges::count(block, byte);
}

class UnpackedSize {
 public:
  explicit UnpackedSize(std::string_view file) : file_(file) {}

  std::size_t bytes() const { return bytes_; }

  void add(std::string_view block) {
    if (bytes_ == 0) text_ = find_container(block) == nullptr;
    check_copy_size(file_, bytes_ += block.size());
    const std::size_t ends = std::max(count_byte(block, '\n'), count_byte(block, '\r'));
    lines_ += ends;
    line_bytes_ = ends > 0 ? 0 : line_bytes_ + block.size();
    for (std::size_t i = 0; i < separators_.size(); ++i) separators_[i] += count_byte(block, ",;\t|"[i]);

    constexpr std::size_t heading = limits::columns + 100;  // titles and names count too
    if (text_ && line_bytes_ > limits::line_bytes) refuse(fmt::format("{} MiB in a line", limits::line_bytes >> 20));
    if (lines_ > limits::rows + heading) refuse(fmt::format("{} rows", limits::rows));
    if (lines_ + std::ranges::max(separators_) > limits::cells + heading)
      refuse(fmt::format("{} values", limits::cells));
  }

 private:
  [[noreturn]] void refuse(const std::string& limit) const {
    throw core::Refusal("{}: unpacked, this passes the limit of {}. Give fewer rows or columns.", file_, limit);
  }

  std::string_view file_;
  bool text_ = true;
  std::size_t bytes_ = 0;
  std::size_t lines_ = 0;
  std::size_t line_bytes_ = 0;
  std::array<std::size_t, 4> separators_{};
};

}  // namespace

// Tables shrink some five times. What swells far more is first measured to its end, and only then copied.
RawFile unpack(const RawFile& packed, const std::function<void(const Sink&)>& produce) {
  const std::size_t plausible = std::max<std::size_t>(50 * packed.size(), 16 << 20);
  UnpackedSize size(packed.name());
  Spool copy(packed.name());
  produce([&](std::string_view block) {
    size.add(block);
    if (size.bytes() <= plausible) copy.write(block);
  });
  if (size.bytes() > plausible) {
    copy = Spool(packed.name());
    produce([&](std::string_view block) { copy.write(block); });
  }
  return copy.finish();
}

}  // namespace skewbench::formats
