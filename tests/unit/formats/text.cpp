// Delimited text, ARFF and LIBSVM.
#include <algorithm>
#include "core/random.hpp"
#include "reading.hpp"

namespace skewbench::formats {
namespace {

TEST_CASE("any text comes back from a quoted field, on the line where its row starts") {
  core::Random random(1);
  const Texts pieces{"a", "\"", ",", ";", "\n", " ", "#", "\u00e9", "\t"};
  std::string file = "n,text,m\n";
  Texts texts;
  std::vector<std::size_t> lines;
  for (int row = 0; row < 300; ++row) {
    std::string& text = texts.emplace_back("<");
    for (std::size_t count = random.index(6); count > 0; --count) text += pieces[random.index(pieces.size())];
    text += '>';
    lines.push_back(std::ranges::count(file, '\n') + 1);
    file += fmt::format("{},\"{}\",1.5\n", row, core::join(core::split(text, '"'), "\"\""));
  }
  const WholeTable table = read_whole(file);
  REQUIRE(table.column(1) == texts);
  for (std::size_t row = 0; row < lines.size(); ++row) CHECK(table.rows[row].line == lines[row]);
  CHECK(table.rows[0].stored.empty());
}

TEST_CASE("columns get names of their own, and an unnamed first one is an index") {
  const Header header = read_whole(",a,a,b,\n0,1,2,5,x\n1,3,4,6,y\n").header;
  CHECK(header.names() == Texts{"column 1", "a", "a (column 3)", "b", "column 5"});
  CHECK(header.columns[0].type == ColumnType::index);
  CHECK(read_whole("0,1,x\n1,3,y\n2,3,x\n").header.columns[0].type == ColumnType::undeclared);
}

TEST_CASE("a name is found whatever its letter case and its kind of blank") {
  const Header header = read_whole("net\u00a0income,\"loan\n age\",\u0414\u0430,x\u200by\n1,2,3,4\n5,6,7,9\n").header;
  const Texts typed{"Net income", "loan age", "\u0434\u0430", "xy"};
  for (std::size_t j = 0; j < typed.size(); ++j) CHECK(header.find(typed[j]) == j);
  CHECK_FALSE(header.find("netincome"));
}

TEST_CASE("a sparse ARFF row leaves out zeros and first values") {
  const std::string head =
      "@relation r\n@attribute a real\n@attribute 'b c' {u,'v\\tw'}\n@attribute d date dd/MM/yyyy\n";
  const WholeTable table = read_whole(head + "@data\n{}\n% none\n{0 2, 1 'v\\tw'}\n");
  CHECK(table.header.names() == Texts{"a", "b c", "d"});
  CHECK(table.header.columns[2].date_order == "dmy");
  CHECK(table.rows[0].fields == Texts{"0", "u", ""});
  CHECK(table.rows[1].fields == Texts{"2", "v\tw", ""});
  CHECK(refusal_of(head + "@data\n{0 1, 0 2}\n") == Has(":6: the index \"0\" is repeated"));
}

TEST_CASE("LIBSVM indices may come in any order, and start at 0 if a row has that one") {
  const WholeTable table = read_whole("+1 3:0.5 1:2 # late\n-1 0:7\n");
  CHECK(table.header.names() == Texts{"label", "x0", "x1", "x2", "x3"});
  CHECK(table.rows[0].fields == Texts{"+1", "0", "2", "0", "0.5"});
  CHECK(refusal_of("1 1:2 2:1\n0 1:3 1:4\n") == Has(":2: the index 1 appears twice"));
}

}  // namespace
}  // namespace skewbench::formats
