#include "formats/input/text_file.hpp"

#include <iconv.h>
#include <unicode/ucsdet.h>
#include <utf8proc.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <functional>
#include <numeric>

#include "core/error.hpp"
#include "formats/input/signatures.hpp"
#include "formats/limits.hpp"

namespace skewbench::formats {
namespace {

// Moves whole characters from `bytes` to `text`. False if it stops at an invalid one.
bool decode(iconv_t decoder, std::string& bytes, std::string& text) {
  text.resize(4 * bytes.size() + 16);
  char* source = bytes.data();
  char* target = text.data();
  std::size_t left = bytes.size();
  std::size_t room = text.size();
  const bool valid = iconv(decoder, &source, &left, &target, &room) != static_cast<std::size_t>(-1) || errno != EILSEQ;
  text.resize(text.size() - room);
  bytes.erase(0, bytes.size() - left);
  return valid;
}

RawFile copy_as_utf8(const RawFile& file, const std::string& encoding) {
  iconv_t decoder = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(decoder) == -1)
    throw core::Refusal("{}: --encoding {} is not known. iconv -l lists the names.", file.name(), encoding);
  const std::unique_ptr<void, decltype(&iconv_close)> owner(decoder, iconv_close);
  Spool copy(file.name());
  std::size_t line = 1;
  const auto refuse = [&] {
    throw core::Refusal("{}:{}: this is not valid {}. Save the file as UTF-8, or give its --encoding.", file.name(),
                        line, encoding);
  };
  std::string bytes;
  std::string text;
  bool first = true;
  file.read([&](std::string_view block) {
    const bool valid = decode(decoder, bytes += block, text);
    if (std::exchange(first, false)) refuse_other_text(file.name(), text);
    line += std::ranges::count(text, '\n');
    if (!valid) refuse();
    copy.write(text);
  });
  if (!bytes.empty()) refuse();
  return copy.finish();
}

// Empty unless ICU is certain: on a table's few words, its lesser guesses among one-byte sets are little better than
// chance.
std::string identify(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<std::int32_t>(bytes.size()), &status);
  const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
  return match != nullptr && ucsdet_getConfidence(match, &status) == 100 ? ucsdet_getName(match, &status) : "";
}

// Empty for valid UTF-8. A file that is only partly so is called UTF-8, and is then refused at its first stray byte.
std::string other_encoding(const RawFile& file) {
  std::size_t letters = 0;  // of several bytes
  std::size_t strays = 0;
  std::string sample;
  std::string block;
  for (std::size_t offset = 0, i = 0; file.read_block(block, offset); offset += i, i = 0, block.clear()) {
    const std::size_t end = block.size() == block_size ? block_size - 3 : block.size();  // cuts no letter short
    const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(block.data());
    for (i = std::accumulate(bytes, bytes + end, std::uint8_t{0}, std::bit_or<std::uint8_t>()) < 0x80 ? end : 0;
         i < end;) {
      utf8proc_int32_t code = 0;
      const auto length =
          bytes[i] < 0x80 ? 1 : utf8proc_iterate(bytes + i, static_cast<ssize_t>(block.size() - i), &code);
      letters += length > 1 ? 1 : 0;
      if (length < 0 && strays++ == 0) sample = block;
      i += length > 0 ? length : 1;
    }
  }
  if (strays == 0) return "";
  const std::string identified = identify(sample);
  return !identified.empty() ? identified : 20 * letters > strays ? "UTF-8" : "Windows-1252";
}

}  // namespace

TextFile::TextFile(RawFile file, const std::string& encoding) : file_(std::move(file)) {
  const std::string start = file_.start();
  refuse_known_binary(name(), start);
  std::string from = encoding.empty() && start.find('\0') != std::string::npos ? identify(start) : encoding;
  if (from.empty()) {
    refuse_other_text(name(), start);
    file_ = file_.seekable();
    from = other_encoding(file_);
    if (from.empty()) return;
    notice = fmt::format("The text is not UTF-8, and is read as {}. If it looks wrong, give --encoding.", from);
  }
  file_ = copy_as_utf8(file_, from);
}

std::string Lines::place(std::size_t line) const {
  return fmt::format("{}:{}", file_.name(), line > 0 ? line : number_);
}

std::size_t Lines::count_rest(std::size_t most, std::string_view marks) const {
  std::size_t count = 0;
  std::string_view line;
  for (Lines rest = *this; count <= most && rest.next(line);)
    if (!line.empty() && marks.find(line[0]) == std::string_view::npos) ++count;
  return count;
}

void Lines::refuse_columns() const {
  throw core::Refusal("{}: more than the limit of {} columns. Select fewer features first.", place(), limits::columns);
}

// Appends a block, with each line end as LF.
bool Lines::refill() {
  buffer_.erase(0, std::exchange(start_, 0));
  const std::size_t before = buffer_.size();
  if (before > limits::line_bytes)
    throw core::Refusal("{}: this line is longer than the limit of {} MiB. Each row must be on a line of its own.",
                        place(number_ + 1), limits::line_bytes >> 20);
  if (!file_.file_.read_block(buffer_, offset_)) return false;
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
  if (line.starts_with("\ufeff")) line.remove_prefix(3);
  return true;
}

}  // namespace skewbench::formats
