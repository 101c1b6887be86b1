#include "formats/workbook/xml.hpp"

#include <expat.h>

#include <exception>

#include "core/error.hpp"
#include "formats/limits.hpp"

namespace skewbench::formats {
namespace {

// Far beyond any workbook: a cell holds 32,767 characters. They bound the parser's memory.
constexpr std::size_t most_between_tags = 1 << 20;
constexpr int deepest_tag = 100;

std::string_view local_name(std::string_view name) { return name.substr(name.rfind(':') + 1); }

struct XmlReading {
  const OpenTag& open;
  const CloseTag& close;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser{XML_ParserCreate(nullptr), XML_ParserFree};
  std::string text{};
  std::size_t since_tag = 0;
  int depth = 0;
  std::exception_ptr failure{};

  // No exception may pass through the parser, which is C.
  static void at_tag(void* state, const auto& work) {
    auto& reading = *static_cast<XmlReading*>(state);
    try {
      if (!reading.failure) work(reading);
    } catch (...) {
      reading.failure = std::current_exception();
    }
    reading.text.clear();
    reading.since_tag = 0;
  }

  static void on_open(void* state, const char* name, const char** attributes) {
    at_tag(state, [&](XmlReading& reading) {
      ++reading.depth;
      reading.open({local_name(name), attributes});
    });
  }

  static void on_close(void* state, const char* name) {
    at_tag(state, [&](XmlReading& reading) {
      --reading.depth;
      if (reading.close) reading.close(local_name(name), reading.text);
    });
  }

  static void on_text(void* state, const char* bytes, int size) {
    static_cast<XmlReading*>(state)->text.append(bytes, size);
  }
};

}  // namespace

std::string_view XmlTag::operator[](std::string_view attribute) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2)
    if (local_name(pair[0]) == attribute) return pair[1];
  return {};
}

void read_xml(const Archive& book, std::string_view part, const OpenTag& open, const CloseTag& close) {
  const Archive::Member* member = book.find(part);
  if (member == nullptr) refuse_workbook(book, fmt::format("it lacks {}", part));
  if (member->size > limits::sheet_bytes)
    throw core::Refusal("{}: unpacked, a part of this workbook passes the limit of {} GiB. Save the sheet as CSV.",
                        book.file().name(), limits::sheet_bytes >> 30);
  XmlReading reading{open, close};
  XML_Parser parser = reading.parser.get();
  if (parser == nullptr) throw std::bad_alloc();
  XML_SetUserData(parser, &reading);
  XML_SetElementHandler(parser, XmlReading::on_open, XmlReading::on_close);
  XML_SetCharacterDataHandler(parser, XmlReading::on_text);
  const auto feed = [&](std::string_view block) {
    reading.since_tag += block.size();
    const XML_Status status = XML_Parse(parser, block.data(), static_cast<int>(block.size()), block.empty() ? 1 : 0);
    if (reading.failure) std::rethrow_exception(reading.failure);
    if (status != XML_STATUS_OK)
      refuse_workbook(book, fmt::format("{}: {}", part, XML_ErrorString(XML_GetErrorCode(parser))));
    if (reading.since_tag > most_between_tags || reading.depth > deepest_tag)
      refuse_workbook(book, fmt::format("{} passes the limit on an element's length or depth", part));
  };
  book.read(*member, feed);
  feed({});
}

void refuse_workbook(const Archive& book, std::string_view cause) {
  refuse_damaged(book.file().name(), "workbook", cause);
}

}  // namespace skewbench::formats
