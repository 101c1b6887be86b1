#include "formats/input/character_set.hpp"

#include <iconv.h>
#include <uchardet/uchardet.h>
#include <unicode/uniset.h>
#include <unicode/uset.h>
#include <utf8proc.h>

#include <algorithm>
#include <cerrno>
#include <numeric>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/field.hpp"
#include "formats/input/signatures.hpp"

namespace skewbench::formats {
namespace {

constexpr const char* western = "Windows-1252";

class Decoder {
 public:
  explicit Decoder(const std::string& encoding) : handle_(iconv_open("UTF-8", encoding.c_str())) {}
  ~Decoder() {
    if (exists()) iconv_close(handle_);
  }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;

  bool exists() const { return reinterpret_cast<std::intptr_t>(handle_) != -1; }

  // As far as `block` is valid. A character that it cuts short waits for the next.
  std::string decode(std::string_view block) {
    waiting += block;
    std::string text(4 * waiting.size() + 16, '\0');
    char* source = waiting.data();
    char* target = text.data();
    std::size_t left = waiting.size();
    std::size_t room = text.size();
    failed = !exists() || (iconv(handle_, &source, &left, &target, &room) == SIZE_MAX && errno == EILSEQ);
    waiting.erase(0, waiting.size() - left);
    text.resize(text.size() - room);
    return text;
  }

  std::string waiting;
  bool failed = false;

 private:
  iconv_t handle_;
};

bool is_ascii(std::string_view bytes) {
  return std::accumulate(bytes.begin(), bytes.end(), std::uint8_t{0}, std::bit_or<std::uint8_t>()) < 0x80;
}

bool is_utf8(std::string_view bytes) {
  utf8proc_int32_t code = 0;
  for (std::ptrdiff_t length = 0; !bytes.empty(); bytes.remove_prefix(length)) {
    const auto* start = reinterpret_cast<const utf8proc_uint8_t*>(bytes.data());
    length = *start < 0x80 ? 1 : utf8proc_iterate(start, std::ssize(bytes), &code);
    if (length < 0) return false;
  }
  return true;
}

// The first blocks that are not ASCII, and the first that is not UTF-8. Empty if all are UTF-8.
std::string telling_blocks(const RawFile& file) {
  constexpr std::size_t enough = 4 * block_size;
  std::string blocks;
  std::string block;
  for (std::size_t offset = 0; file.read_block(block, offset); offset += block.size(), block.clear()) {
    if (is_ascii(block)) continue;
    // The last letter may go on in the next block. Its first byte is among the last four.
    std::size_t end = block.size();
    if (end == block_size) --end;
    while (block.size() == block_size && end > block_size - 4 && (block[end] & 0xc0) == 0x80) --end;
    block.resize(end);
    if (!is_utf8(block)) return blocks + block;
    if (blocks.size() < enough) blocks += block;
  }
  return {};
}

// Each once. The detector knows prose, and a table's numbers and repeated values mislead it.
std::vector<std::string> different_words(std::string bytes) {
  std::ranges::replace_if(
      bytes, [](unsigned char byte) { return byte < '@'; }, ' ');  // Shift JIS needs the rest
  const std::vector<std::string> all = core::split(bytes, ' ');
  const std::set<std::string> words(all.begin(), all.end());
  return {words.begin(), words.end()};
}

// Whether one Western language has all the letters. In a few words the detector takes French for Czech.
bool is_western(std::string_view words) {
  Decoder decoder(western);
  const icu::UnicodeString text = icu::UnicodeString::fromUTF8(decoder.decode(words));
  const auto spells = [&](const char16_t* letters) {
    icu::UnicodeSet allowed(' ', '~');
    allowed.addAll(u"\u00a0€£¥§°±²µ×«»‘’“”–—…").addAll(letters).closeOver(USET_CASE_INSENSITIVE);
    return allowed.containsAll(text) != 0;
  };
  const auto alphabets = {u"àâçéèêëîïôœùûü", u"äöüßåé", u"áéíñóúüºª", u"áàâãçéêíóôõúºª", u"àèéìòù", u"æøåé"};
  return !decoder.failed && std::ranges::any_of(alphabets, spells);
}

// Empty if the detector has no answer.
std::string detect(std::string_view bytes) {
  const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  uchardet_data_end(detector.get());
  const std::string name = uchardet_get_charset(detector.get());
  // It cannot tell these from the Windows sets, which are the ones in use.
  if (name == "ISO-8859-1") return western;
  return name == "MAC-CYRILLIC" ? "Windows-1251" : name;
}

std::size_t count_known(std::string_view bytes, const std::string& encoding, std::span<const std::string> keys) {
  const std::string text = name_key(Decoder(encoding).decode(bytes.substr(0, block_size)));
  return std::ranges::count_if(keys, [&](const std::string& key) { return text.find(key) != npos; });
}

// The character set that gives most of the known texts, and `guess` where none gives more.
std::string best_for_known(std::string_view bytes, std::string guess, std::span<const std::string> known) {
  constexpr std::size_t most_keys = 200;
  std::vector<std::string> keys;
  for (const std::string& text : known)
    if (keys.size() < most_keys && !is_ascii(text)) keys.push_back(name_key(text));
  if (keys.empty()) return guess;
  const auto names =
      core::split(guess +
                      ",Windows-1252,Windows-1250,Windows-1251,Windows-1253,Windows-1254,"
                      "Windows-1255,Windows-1256,Windows-1257,ISO-8859-2,KOI8-R,CP932,GB18030,BIG5,CP949",
                  ',');
  return *std::ranges::max_element(names, {}, [&](const std::string& name) { return count_known(bytes, name, keys); });
}

}  // namespace

std::string wide_encoding(std::string_view start) {
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff"))
    return start.substr(2, 2) == std::string(2, '\0') ? "UTF-32" : "UTF-16";
  std::string shape;
  for (const char byte : start.substr(0, 4)) shape += byte == '\0' ? '0' : 'x';
  if (shape == "x0x0") return "UTF-16LE";
  if (shape == "0x0x") return "UTF-16BE";
  return start.starts_with(std::string("\0\0\xfe\xff", 4)) ? "UTF-32" : "";
}

std::string find_character_set(const RawFile& file, std::span<const std::string> known) {
  const std::string bytes = telling_blocks(file);
  if (bytes.empty()) return {};
  const std::vector<std::string> words = different_words(bytes);
  const auto invalid = std::ssize(words) - std::ranges::count_if(words, is_utf8);
  const auto valid = std::ssize(words) - std::ranges::count_if(words, is_ascii) - invalid;
  if (valid >= invalid) return "UTF-8";  // with a stray byte, at which it is then refused

  const std::string prose = core::join(words, " ") + ' ';
  std::string name = best_for_known(bytes, is_western(prose) ? western : detect(prose), known);
  if (name.empty() || !Decoder(name).exists())
    throw core::Refusal(
        "{}: the text is not UTF-8, and its character set cannot be told. Save it as UTF-8, or name the set, as in "
        "--encoding Windows-1252 (Western), --encoding Windows-1250 (Central European) or --encoding Windows-1251 "
        "(Cyrillic).",
        file.name());
  return name;
}

RawFile copy_as_utf8(const RawFile& file, const std::string& encoding) {
  Decoder decoder(encoding);
  if (!decoder.exists())
    throw core::Refusal("{}: --encoding {} is not known. iconv -l lists the names.", file.name(), encoding);
  Spool copy(file.name());
  std::size_t line = 1;
  const auto refuse = [&] {
    throw core::Refusal("{}:{}: this is not valid {}. Save the file as UTF-8, or give its --encoding.", file.name(),
                        line, encoding);
  };
  bool first = true;
  file.read([&](std::string_view block) {
    const std::string text = decoder.decode(block);
    if (std::exchange(first, false)) refuse_other_text(file.name(), text);
    line += std::ranges::count(text, '\n');
    if (decoder.failed) refuse();
    copy.write(text);
  });
  if (!decoder.waiting.empty()) refuse();
  return copy.finish();
}

}  // namespace skewbench::formats
