#include "data/text_file.hpp"

#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <optional>

#include "core/error.hpp"
#include "core/install.hpp"
#include "data/foreign.hpp"
#include "data/limits.hpp"

namespace skewbench::data {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t block_size = 1 << 16;

[[noreturn]] void refuse_unreadable(const std::string& name) {
  throw core::Refusal("{}: cannot be read: {}. Check the path.", name, std::strerror(errno));
}

// Appends the block at `offset`, or else the next one. False at the end.
bool read_block(int file, const std::string& name, std::string& bytes, std::optional<std::size_t> offset = {}) {
  const std::size_t before = bytes.size();
  bytes.resize(before + block_size);
  std::size_t filled = 0;
  while (filled < block_size) {
    char* target = bytes.data() + before + filled;
    const ssize_t count = offset ? pread(file, target, block_size - filled, static_cast<off_t>(*offset + filled))
                                 : read(file, target, block_size - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) refuse_unreadable(name);
    if (count > 0) filled += count;
  }
  bytes.resize(before + filled);
  return filled > 0;
}

class Decoder {
 public:
  explicit Decoder(const char* encoding) : handle_(iconv_open("UTF-8", encoding)) {}
  ~Decoder() {
    if (known()) iconv_close(handle_);
  }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;

  bool known() const { return reinterpret_cast<std::intptr_t>(handle_) != -1; }

  // Moves whole characters from `bytes` to `text`. False if it stops at an invalid one.
  bool decode(std::string_view& bytes, std::string& text) {
    const std::size_t before = text.size();
    std::size_t left = bytes.size();
    std::size_t room = 4 * left + 16;
    text.resize(before + room);
    char* source = const_cast<char*>(bytes.data());  // iconv only reads it
    char* target = text.data() + before;
    const bool valid =
        iconv(handle_, &source, &left, &target, &room) != static_cast<std::size_t>(-1) || errno != EILSEQ;
    text.resize(text.size() - room);
    bytes.remove_prefix(bytes.size() - left);
    return valid;
  }

 private:
  iconv_t handle_;
};

// By the byte-order mark, or by the zero bytes beside ASCII letters. Empty for one byte a letter.
std::string wide_encoding(std::string_view start) {
  if (start.starts_with("\xff\xfe\0\0"sv) || start.starts_with("\0\0\xfe\xff"sv)) return "UTF-32";
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) return "UTF-16";
  std::size_t zeros[2] = {};
  for (std::size_t i = 0; i < start.size(); ++i) zeros[i % 2] += start[i] == 0 ? 1 : 0;
  if (zeros[1] > start.size() / 3 && zeros[0] <= zeros[1] / 20) return "UTF-16LE";
  if (zeros[0] > start.size() / 3 && zeros[1] <= zeros[0] / 20) return "UTF-16BE";
  return "";
}

core::Descriptor temporary_file() {
  const std::string folder = core::environment("TMPDIR");
  std::string path = (folder.empty() ? "/tmp" : folder) + "/skewbench-XXXXXX";
  core::Descriptor file(mkostemp(path.data(), O_CLOEXEC));
  if (file) unlink(path.c_str());
  return file;
}

// A copy, in UTF-8 if an encoding is given, of `bytes` and all that follows them in `file`.
core::Descriptor spool(int file, const std::string& name, std::string bytes, const std::string& encoding) {
  Decoder decoder(encoding.empty() ? "UTF-8" : encoding.c_str());
  if (!decoder.known())
    throw core::Refusal("{}: --encoding {} is not known. iconv -l lists the names.", name, encoding);
  core::Descriptor copy = temporary_file();
  std::size_t size = 0;
  std::size_t line = 1;
  bool valid = true;
  do {
    std::string text;
    std::string_view rest = bytes;
    if (encoding.empty())
      text = std::exchange(rest, {});
    else
      valid = decoder.decode(rest, text);
    bytes = std::string(rest);
    if (size == 0) refuse_other_text(name, text);
    size += text.size();
    line += std::ranges::count(text, '\n');
    if (size > limits::piped_bytes)
      throw core::Refusal("{}: more than the limit of {} GiB. Give a sample of the rows.", name,
                          limits::piped_bytes >> 30);
    if (!copy || !core::write_all(copy.get(), text))
      throw core::Refusal("{}: cannot be copied to a temporary file: {}. Set TMPDIR to a folder with room.", name,
                          std::strerror(errno));
  } while (valid && read_block(file, name, bytes));
  if (!bytes.empty())
    throw core::Refusal("{}:{}: this is not valid {}. Save the file as UTF-8, or give its --encoding.", name, line,
                        encoding);
  return copy;
}

bool is_ascii(std::string_view text) {
  std::uint64_t bits = 0;
  for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    bits |= word;
  }
  for (const char letter : text) bits |= static_cast<unsigned char>(letter);
  return (bits & 0x8080808080808080) == 0;
}

// Leaves `text` untouched where the line is UTF-8 already.
bool decode_windows_1252(std::string_view line, std::string& text) {
  static thread_local Decoder utf8("UTF-8");
  static thread_local Decoder windows("WINDOWS-1252");
  std::string_view rest = line;
  std::string unused;
  if (!windows.known() || (utf8.decode(rest, unused) && rest.empty())) return false;
  text.clear();
  for (std::string_view piece; !line.empty(); line.remove_prefix(std::min<std::size_t>(line.size(), 256))) {
    // Five bytes are unassigned; they keep their code, as in Latin-1.
    for (piece = line.substr(0, 256); !windows.decode(piece, text); piece.remove_prefix(1)) text += {'\xc2', piece[0]};
  }
  return true;
}

}  // namespace

TextFile::TextFile(const std::filesystem::path& path, const std::string& encoding)
    : name_(path.string()), file_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  struct stat status {};
  if (!file_ || fstat(file_.get(), &status) != 0) refuse_unreadable(name_);
  std::string start;
  read_block(file_.get(), name_, start);
  refuse_known_binary(name_, start);
  const std::string from = encoding.empty() ? wide_encoding(start) : encoding;
  if (from.empty() && S_ISREG(status.st_mode))
    refuse_other_text(name_, start);
  else
    file_ = spool(file_.get(), name_, std::move(start), from);
}

std::string Lines::place() const { return fmt::format("{}:{}", file_.name(), number_); }

// Appends a block, with each line end as LF.
bool Lines::refill() {
  buffer_.erase(0, std::exchange(start_, 0));
  const std::size_t before = buffer_.size();
  if (before > limits::line_bytes)
    throw core::Refusal("{}:{}: this line is longer than the limit of {} MiB. Each row must be on a line of its own.",
                        file_.name(), number_ + 1, limits::line_bytes >> 20);
  if (!read_block(file_.descriptor(), file_.name(), buffer_, offset_)) return false;
  offset_ += buffer_.size() - before;

  std::size_t kept = before;
  for (std::size_t from = before; from < buffer_.size();) {
    if (after_cr_ && buffer_[from] == '\n') ++from;
    const std::size_t end = std::min(buffer_.find('\r', from), buffer_.size());
    if (kept != from) std::memmove(buffer_.data() + kept, buffer_.data() + from, end - from);
    kept += end - from;
    after_cr_ = end < buffer_.size();
    if (after_cr_) buffer_[kept++] = '\n';
    from = end + 1;
  }
  buffer_.resize(kept);
  ascii_ = is_ascii(buffer_);
  return true;
}

bool Lines::next(std::string_view& line) {
  std::size_t end = buffer_.find('\n', start_);
  while (end == std::string::npos) {
    const std::size_t searched = buffer_.size() - start_;
    if (!refill()) {
      if (buffer_.empty()) return false;
      buffer_ += '\n';
    }
    end = buffer_.find('\n', searched);
  }
  line = std::string_view(buffer_).substr(start_, end - start_);
  start_ = end + 1;
  ++number_;
  if (ascii_ || is_ascii(line)) return true;
  if (line.starts_with("\ufeff")) line.remove_prefix(3);
  if (decode_windows_1252(line, recoded_)) line = recoded_;
  return true;
}

}  // namespace skewbench::data
