#include "formats/input/text_file.hpp"

#include <algorithm>
#include <cstring>

#include "core/error.hpp"
#include "formats/input/character_set.hpp"
#include "formats/input/signatures.hpp"
#include "formats/limits.hpp"

namespace skewbench::formats {

TextFile::TextFile(RawFile file, std::string encoding, std::span<const std::string> known) : file_(std::move(file)) {
  refuse_known_binary(name(), file_.start());
  if (encoding.empty()) encoding = wide_encoding(file_.start());
  if (encoding.empty()) {
    refuse_other_text(name(), file_.start());
    file_ = file_.seekable();
    encoding = find_character_set(file_, known);
    if (encoding.empty()) return;
    notice = fmt::format("The text is not UTF-8, and is read as {}. If it looks wrong, give --encoding.", encoding);
  }
  file_ = copy_as_utf8(file_, encoding);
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
