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

TEST_CASE("a percentage is its stored value, but for a column that training read in percent") {
  const WholeTable table = read_whole(workbook(with_cells({number_xml(0.1532, 1), number_xml(0.25)})));
  const Row shown_so = table.rows[0].view();
  CHECK(NumberStyle().read(shown_so[1]) == 0.1532);
  CHECK(NumberStyle{{',', true}, true, "%"}.read(shown_so[1]) == 15.32);
}

TEST_CASE("any error is missing, and a time of day keeps the date that is stored with it") {
  const Texts cells{R"(<c t="e"><v>#SPILL!</v></c>)", number_xml(45292.25, 3), number_xml(0.25, 3)};
  CHECK(read_whole(workbook(with_cells(cells))).column(1) == Texts{"", "2024-01-01 06:00:00", "06:00:00"});
}

TEST_CASE("a formula's 0 is missing only in a workbook that was never computed") {
  const std::string zero = "<c><f>A1</f><v>0</v></c>";
  const std::string flag = R"(<calcPr fullCalcOnLoad="1"/>)";
  const WholeTable never = read_whole(workbook(with_cells({number_xml(0), zero, zero}), "", flag));
  CHECK(never.column(1) == Texts{"0", "", ""});
  CHECK(never.said == Has("2 formulas, first in row 3"));
  CHECK(read_whole(workbook(with_cells({zero, zero}))).column(1) == Texts{"0", "0"});
  CHECK(read_whole(workbook(with_cells({zero, "<c><f>A1</f><v>2</v></c>"}), "", flag)).column(1) == Texts{"0", "2"});
}

TEST_CASE("texts that repeat and would merge as numbers are a category") {
  const auto type_of = [](const Texts& texts, std::size_t rows) {
    Texts cells;
    for (std::size_t row = 0; row < rows; ++row) cells.push_back(text_xml(texts[row % texts.size()]));
    return read_whole(workbook(with_cells(cells))).header.columns[1].type;
  };
  CHECK(type_of({"250.1", "401", "250.10"}, 12) == ColumnType::category);
  CHECK(type_of({"7", "007"}, 12) == ColumnType::category);
  CHECK(type_of({"250.1", "401", "250.20"}, 12) == ColumnType::undeclared);
  CHECK(type_of({"1.5", "2.25", "1.50", "3.1", "4.7", "0.3"}, 6) == ColumnType::undeclared);
}

TEST_CASE("a small workbook whose cells all name one long string is refused by its size as text") {
  const std::string row = core::join(Texts(100, R"(<c t="s"><v>0</v></c>)"), "");
  const std::string strings = "<si><t>" + std::string(900'000, 'a') + "</t></si>";
  CHECK(refusal_of(workbook(Texts(200, row), strings)) == Has("limit of 16 GiB"));
}

}  // namespace
}  // namespace skewbench::formats
