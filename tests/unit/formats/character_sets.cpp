#include <iconv.h>

#include "reading.hpp"

namespace skewbench::formats {
namespace {

std::string encoded(std::string text, const char* encoding) {
  std::string bytes(4 * text.size() + 4, '\0');
  char* source = text.data();
  char* target = bytes.data();
  std::size_t left = text.size();
  std::size_t room = bytes.size();
  iconv_t encoder = iconv_open(encoding, "UTF-8");
  iconv(encoder, &source, &left, &target, &room);
  iconv_close(encoder);
  REQUIRE(left == 0);
  return bytes.substr(0, bytes.size() - room);
}

std::string table_of(const Texts& values, int rows) {
  std::string text = "n;town\n";
  for (int row = 0; row < rows; ++row) text += fmt::format("{};{}\n", row * 37, values[row % values.size()]);
  return text;
}

TEST_CASE("a few words are read in their own character set, in a short table and a long one") {
  const std::vector<std::pair<const char*, Texts>> cases{{"WINDOWS-1252", {"reçu"}},
                                                         {"WINDOWS-1252", {"Noël", "où", "très", "cœur"}},
                                                         {"WINDOWS-1252", {"niño", "5 €"}},
                                                         {"WINDOWS-1252", {"più", "città"}},
                                                         {"WINDOWS-1252", {"m²", "café", "Zürich"}},
                                                         {"WINDOWS-1250", {"Łódź", "mężczyzna", "spłacony", "wartość"}},
                                                         {"WINDOWS-1250", {"Plzeň", "Třebíč", "střední", "žena"}},
                                                         {"WINDOWS-1250", {"Győr", "működő", "Pécs", "férfi"}},
                                                         {"WINDOWS-1251", {"Пермь", "просрочка", "да", "нет"}},
                                                         {"WINDOWS-1251", {"Київ", "Львів", "високий", "дохід"}},
                                                         {"KOI8-R", {"Москва", "возраст", "высокий", "нет"}},
                                                         {"WINDOWS-1253", {"Αθήνα", "εισόδημα", "ναι", "όχι"}},
                                                         {"WINDOWS-1254", {"İzmir", "Muğla", "hayır", "düşük"}},
                                                         {"SHIFT_JIS", {"東京", "いいえ", "はい", "表示"}},
                                                         {"UTF-16", {"Łódź"}},
                                                         {"UTF-16BE", {"Łódź"}},
                                                         {"UTF-32", {"Łódź"}}};
  for (const auto& [encoding, values] : cases) {
    for (const int rows : {4, 400}) {
      const std::string text = table_of(values, rows);
      INFO(values[0]);
      CHECK(read_whole(encoded(text, encoding)).column(1) == read_whole(text).column(1));
    }
  }
}

TEST_CASE("a file to score gets the character set that gives a model's own words") {
  const std::string bytes = encoded(table_of({"да"}, 2), "WINDOWS-1251");
  for (const char* level : {"да", "äà"}) {
    Precedent precedent;
    precedent.words = {level};
    CHECK(read_whole(bytes, {}, precedent).column(1).back() == level);
  }
}

}  // namespace
}  // namespace skewbench::formats
