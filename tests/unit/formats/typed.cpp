// Workbooks, and the typed table that they share with data frames.
#include "formats/archive/zip_writer.hpp"
#include "formats/cell_parser.hpp"
#include "reading.hpp"

namespace skewbench::formats {
namespace {

// Style 1 is a percentage, 2 a date and 3 a time of day.
std::string workbook(const Texts& rows, const std::string& strings = "", const std::string& settings = "") {
  const auto relation = [](const char* type, const char* target) {
    return fmt::format(R"(<Relationship Id="{0}" Type="x/{0}" Target="{1}"/>)", type, target);
  };
  const std::vector<ZipEntry> parts{
      {"[Content_Types].xml", "<a/>"},
      {"_rels/.rels", relation("officeDocument", "xl/book.xml")},
      {"xl/book.xml", R"(<a><sheet name="Data" id="worksheet"/>)" + settings + "</a>"},
      {"xl/_rels/book.xml.rels", "<a>" + relation("worksheet", "sheet.xml") + relation("styles", "styles.xml") +
                                     relation("sharedStrings", "strings.xml") + "</a>"},
      {"xl/styles.xml", R"(<cellXfs><xf/><xf numFmtId="10"/><xf numFmtId="14"/><xf numFmtId="20"/></cellXfs>)"},
      {"xl/strings.xml", "<sst>" + strings + "</sst>"},
      {"xl/sheet.xml", "<sheetData><row>" + core::join(rows, "</row><row>") + "</row></sheetData>"}};
  return make_zip(parts);
}

std::string number_xml(double value, int style = 0) { return fmt::format(R"(<c s="{}"><v>{}</v></c>)", style, value); }
std::string text_xml(std::string_view text) { return fmt::format(R"(<c t="inlineStr"><is><t>{}</t></is></c>)", text); }

// The second column of a sheet that has these cells there.
Texts with_cells(const Texts& cells) {
  Texts rows{text_xml("n") + text_xml("odd")};
  for (const std::string& cell : cells) rows.push_back(number_xml(0.5) + cell);
  return rows;
}

TEST_CASE("a decimal mark concerns a sheet's text, and never its stored numbers") {
  ReadOptions options;
  options.decimal = "comma";
  const WholeTable table = read_whole(workbook(with_cells({number_xml(1.234), text_xml("1.234"), ""})), options);
  CellParser parser;
  parser.style.notation = table.header.notation;
  CHECK(parser.parse(table.rows[0].view()[1]) == 1.234);
  CHECK(parser.parse(table.rows[1].view()[1]) == 1234);
  CHECK(is_gap(parser.parse(table.rows[2].view()[1])));
}

TEST_CASE("a sheet's table is found below a title and beside a margin, and keeps its row numbers") {
  const std::string margin = "<c/>";
  const WholeTable table = read_whole(
      workbook({margin + text_xml("Visits"), "", margin + text_xml("a") + R"(<c t="s"><v>0</v></c>)",
                margin + number_xml(1) + number_xml(45351, 2), "", margin + number_xml(2) + text_xml(" x_x000D_\ny ")},
               "<si><t>b</t></si>"));
  CHECK(table.header.names() == Texts{"a", "b"});
  CHECK(table.column(1) == Texts{"2024-02-29", "x\ny"});
  CHECK(table.rows[1].line == 6);
  CHECK(table.said == Has("1 row with nothing in any field, the first on line 5"));
}

}  // namespace
}  // namespace skewbench::formats
