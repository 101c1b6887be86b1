#include "reading.hpp"

#include <cmath>

#include "core/hash.hpp"
#include "core/random.hpp"
#include "data/findings.hpp"
#include "formats/field.hpp"
#include "formats/text_formats.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

std::string replaced(const std::string& text, char from, std::string_view to) {
  return core::join(core::split(text, from), to);
}

TEST_CASE("each sample file gives its counts, and each spelling of the clean table gives the same bits") {
  const auto folder = testing::source_file("tests/e2e/inputs");
  const std::string clean = core::content_hash(read_table(folder / "same/clean.csv", {}).dataset);
  const std::vector<Record> cases = read_records(folder / "expected.tsv");
  REQUIRE(cases.size() > 100);
  for (const Record& record : std::span(cases).subspan(1)) {
    const Texts& expected = record.fields;
    INFO(expected[0]);
    if (expected[1] == "refused") {
      // Too few positives can be read; it is the folds that refuse them.
      if (!expected[0].starts_with("hard/minority"))
        CHECK_THROWS_AS(stop_at_doubts(read_table(folder / expected[0], {}).dataset.findings, ""), core::Refusal);
      continue;
    }
    const core::Dataset dataset = read_table(folder / expected[0], {}).dataset;
    CHECK(dataset.rows() == std::stoul(expected[2]));
    CHECK(dataset.columns.size() == std::stoul(expected[3]));
    CHECK(dataset.positives() == std::stoul(expected[4]));
    if (expected[1] == "same") CHECK(core::content_hash(dataset) == clean);
  }
}

TEST_CASE("a random table reads back exactly under any mix of separator, decimal mark, quotes, line ends and titles") {
  core::Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const std::string separator = Texts{",", ";", "\t", "|", " ", ", ", "   "}[random.index(7)];
    const std::string end = Texts{"\n", "\r\n", "\r", "\n\n"}[random.index(4)];
    const bool comma = random.index(2) == 0;
    const bool quoted = random.index(4) == 0 || (comma && separator[0] == ',');
    const bool named = random.index(3) > 0;
    const std::size_t width = 2 + random.index(5);
    const auto line = [&](Texts fields) {
      for (std::string& field : fields) field = quoted ? fmt::format("\"{}\"", field) : field;
      return core::join(fields, separator) + end;
    };

    std::string text = Texts{"", "\ufeff", "# exported\n", "Readings\n\n"}[random.index(4)];
    Texts fields(width + 1, "kind");
    for (std::size_t j = 0; j < width; ++j) fields[j] = fmt::format("v{}", j);
    if (named) text += line(fields);
    std::vector<double> values;
    core::Labels labels;
    for (int row = 0; row < 30; ++row) {
      for (std::size_t j = 0; j < width; ++j) {
        values.push_back(std::round(random.uniform() * 2e4 - 1e4) / 100);
        fields[j] = replaced(fmt::format("{:.2f}", values.back()), '.', comma ? "," : ".");
      }
      labels.push_back(row % 5 == trial % 5 ? 1 : 0);
      fields[width] = labels.back() == 1 ? "rare" : "usual";
      text += line(fields);
    }
    INFO(text.substr(0, 200));
    const core::Dataset dataset = read(text);
    CHECK(dataset.values == values);
    CHECK(dataset.labels == labels);
  }
}

TEST_CASE("formats agree on zeros, gaps and the order of levels") {
  const auto csv = read("a,b,class\n-0.0,red,n\nNaN,blue,p\n-nan,,n\n2,red,n\n");
  const auto arff = read(
      "@relation r\n@attribute a real\n@attribute b {green,blue,red}\n@attribute class {p,n}\n@data\n"
      "{1 red,2 n}\n?,blue,p\n?,?,n\n2e0,'red',N\n");
  CHECK(core::content_hash(csv) == core::content_hash(arff));
  CHECK(arff.columns[1].levels == Texts{"red", "blue", ""});
}

TEST_CASE("accents count the same whether or not they are stored apart from their letters") {
  const auto dataset = read("a,class\n\u00e9,n\u00e9\ne\u0301,N\u00c9\nb,p\nb,ne\u0301\n");
  CHECK(dataset.values == std::vector<double>{0, 0, 1, 1});
  CHECK(dataset.labels == core::Labels{0, 0, 1, 0});
}

TEST_CASE("spaces and commas inside values do not outvote the separator") {
  CHECK(read("term\tx\tclass\n36 months\t1\tn\n60 months\t2\tp\n36 months\t4\tn\n").columns[0].levels[1] ==
        "60 months");
  CHECK(read("2024-01-01 10:00,1.5,n\n2024-01-02 11:00,2.5,p\n2024-01-03 12:00,4,n\n").values.size() == 3);
  CHECK(read("1,2,a;b,n\n3,5,a;c,p\n7,6,a;b,n\n").columns.size() == 3);
}

TEST_CASE("a line end that straddles two blocks counts once") {
  for (const std::size_t length : {65534, 65535, 65536}) {
    const testing::Scratch scratch;
    const TextFile file(scratch.write("t", std::string(length, 'a') + "\r\nb\r\rc"));
    Texts found;
    std::string_view line;
    for (Lines lines(file); lines.next(line);) found.emplace_back(line);
    CHECK(found == Texts{std::string(length, 'a'), "b", "", "c"});
  }
}

TEST_CASE("one character set serves the whole file") {
  const std::string rows = "1,n\n2,n\n4,p\n";
  CHECK(read("\x80 it\x92s p\xe5,class\n" + rows).columns[0].name == "\u20ac it\u2019s p\u00e5");
  std::string wide;
  for (const char letter : "size,class\n" + rows) wide += {letter, '\0'};
  for (const std::string& text : {wide, "\xff\xfe" + wide, '\0' + wide.substr(0, wide.size() - 1)})
    CHECK(read(text).columns[0].name == "size");

  // A letter may straddle two blocks, and the only one may come after the first.
  const std::string top = "x,class\n" + core::join(Texts(16381, "1,n\n"), "");
  for (const char* letter : {"\u00e9", "\xe9"})
    for (const char* number : {"2", "22", "222", "22222"})
      CHECK(read(fmt::format("{}{},{}\n", top, number, letter)).classes[1] == "\u00e9");
  CHECK(refusal("x,class\n1,d\u00e9faut\n2,d\xe9"
                "faut\n3,ok\n") == Has(":3: this is not valid UTF-8"));
}

TEST_CASE("quotes hold separators, quotes and line breaks, but not whole rows") {
  const auto dataset =
      read("a,x,class\n\"p,q\",1,n\n\"say \"\"hi\"\"\",2,n\n\"two\nlines\",3,p\n\"r \\\"s\\\"\",4,n\n");
  CHECK(dataset.columns[0].levels == Texts{"p,q", "say \"hi\"", "two\nlines", "r \"s\""});
  CHECK(refusal("a,b,c,class\n1,2,3,\"n\n4,5,6,p\n7,8,9,n\"\n1,1,1,p\n") == Has(":2: a quote opens"));
}

TEST_CASE("numbers are read whole or not at all") {
  CHECK(read_number("\u22121.5") == -1.5);
  CHECK(read_number("1e-999") == 0);
  CHECK(read_number("2.5D-01") == 0.25);
  CHECK(read_number("1.234,5", {',', true}) == 1234.5);
  CHECK(read_number("12 345", {'.', true}) == 12345);
  for (const char* text : {"", "-", "+-1", "1,204.5", "1e", "0x10", "inf", "nan", "1e101", "1 2", "4.2mm", "1-"})
    CHECK_FALSE(read_number(text));
  CHECK_FALSE(read_number("1.5", {',', false}));
  CHECK_FALSE(read_number("1,23", {'.', true}));
}

TEST_CASE("an ambiguous file is refused with the flag that settles it, and the flag does") {
  const std::string marks = "a;b;class\n1.200;7;n\n12.500;9;p\n980;4;n\n";
  CHECK(refusal(marks) == Has("--decimal"));
  CHECK(read(marks, {{"decimal", "comma"}}).values[0] == 1200);
  CHECK(read(marks, {{"decimal", "point"}}).values[0] == 1.2);

  const std::string labels = "a,b,c\n0,1,1.5\n1,1,2.5\n0,0,3.5\n";
  CHECK(refusal(labels) == Has("--target"));
  CHECK(read(labels, {{"target", "2"}}).labels == core::Labels{0, 0, 1});

  const auto word = with_column("age", [](int row) { return row == 9 ? "unknown" : std::to_string(row % 30); });
  CHECK(refusal(word) == Has("--missing=unknown"));
  CHECK(std::isnan(read(word, {{"missing", "unknown"}}).row(9)[0]));
  CHECK(std::isnan(read(word, {{"missing", "unknown"}, {"missing", "3.0"}}).row(3)[0]));
  CHECK(read(word, {{"categorical", "age"}}).columns[0].levels.size() == 31);

  const std::string spectra = "400,450,kind\n1,2,a\n3,4,a\n5,6,b\n7,9,b\n1,8,a\n";
  CHECK(refusal(spectra) == Has("--header yes"));
  CHECK(read(spectra, {{"header", "yes"}}).rows() == 5);

  CHECK(read("\x93\xfa,class\n1,a\n2,b\n4,b\n", {{"encoding", "SHIFT_JIS"}}).columns[0].name == "\u65e5");
  CHECK(read("1,2\na:b:class\n1:2:n\n3:4:p\n5:7:n\n", {{"skip", "1"}, {"separator", ":"}}).columns.size() == 2);
}

TEST_CASE("the header is found among titles, groups and units, and no row of data is taken for it") {
  const std::string rows = "1.5,2,n\n2.5,4,p\n3.5,7,n\n4.5,1,n\n5.5,1,p\n";
  for (const char* top : {"a,b,kind\n", "Exported,2024-01-01\nRows,5\n\na,b,kind\n", "size,size,\na,b,kind\n",
                          "a,b,kind\nmm,kg,\n", "#a,b,kind\n", "% note\n# a,b,kind\n"}) {
    INFO(std::string(top));
    const auto dataset = read(top + rows);
    CHECK(dataset.rows() == 5);
    CHECK(dataset.columns[0].name == "a");
  }
  CHECK(read("0,1,2\n" + rows).rows() == 5);
  CHECK(read("?,?,n\n" + rows).rows() == 6);
  CHECK(read("red,big,n\nblue,big,p\nred,small,n\n").rows() == 3);
  CHECK(refusal("1.5mm,2,n\n" + rows) == Has(":1:"));
  CHECK(refusal("a,b,kind\n1,5,2,n\n1,7,4,p\n3,5,7,n\n") == Has("4 fields"));
  CHECK(read("a,b,kind\n#N/A,3,n\n" + rows).rows() == 6);
}

TEST_CASE("comments, rules and footers are skipped with their line, and a broken row is never taken for one") {
  const std::string top = "a,b,kind\n1.5,2,n\n2.5,4,p\n";
  const std::string rest = "3.5,7,n\n4.5,1,n\n5.5,1,p\n";
  const std::string clean = core::content_hash(read(top + rest));
  for (const char* line : {"#checked, ok\n", "#9.5,3,p\n", "#a,b,kind\n", "-----\n", "Second batch,,\n", ",,\n"}) {
    INFO(std::string(line));
    const auto dataset = read(core::join(Texts{top, line, rest}, ""));
    CHECK(core::content_hash(dataset) == clean);
    CHECK(notices(dataset) == Has("line 4"));
  }
  for (const char* footer : {"Source: lab\n", "Rows,5\n\nChecked, signed, sealed, filed\n", "(5 rows)"}) {
    INFO(std::string(footer));
    CHECK(core::content_hash(read(top + rest + footer)) == clean);
    CHECK(notices(read(top + rest + footer)) == Has("line 7"));
    CHECK(refusal(core::join(Texts{top, footer, "\n", rest}, "")) == Has(":4: this row has"));
  }
  for (const char* cut : {"6.5", "6.5,2", "?,2", "#N/A,2", "#SPILL!,2,n", "6.5;2;n", "late,6.5,2,n"})
    CHECK(refusal(top + rest + cut) == Has(":7:"));
  CHECK(refusal(top + core::join(Texts(40, rest), "") + core::join(Texts(40, "text"), "\n")) == Has(":124:"));
  CHECK(refusal("kind,a,b\nn,1,2\np,3,5\nn,4,4\nn,7") == Has(":5:"));
  CHECK(refusal("hue,a,kind\n#f00,1,n\n#0f0,3\n#f00,4,p\n#0f0,6,n\n") == Has(":3:"));
  CHECK(notices(read("a,b,kind\n#####,3,n\n" + rest)) == Has("line 2"));
  CHECK(read("Readings, March\n1.5,2,3,n\n2.5,4,1,p\n3.5,7,1,n\n").rows() == 3);
  CHECK(read("1.5 2 n # late\n2.5 4 p\n3.5 7 n\n").values.size() == 6);
  CHECK(read("kind,a,lot\nn,=\"1\",Lot # 4\np,2 ,Lot # 5\nn,4,Lot # 6\n").columns[1].levels.size() == 3);
  CHECK(read("kind,a\nn,1 # late, again\np,2\nn,4\n").values == std::vector<double>{1, 2, 4});
}

TEST_CASE("an ARFF declaration may run over lines, and a comment may touch a word") {
  const std::string clean = core::content_hash(read("a,b,c\n1,2,n\n3,5,p\n4,7,n\n"));
  const std::string rows = "@data%rows\n1,2,n%first, it's\n3,5,p\n4,7,n\n";
  for (const char* head :
       {"A title\n@attribute a real%cm\n@attribute b [0,9]\n@attribute c {\n n, % usual\n p\n}\n",
        "@attribute a\n float\n@attribute b real\n@attribute c\n{n\n,p}\n@inputs a,\n b\n",
        "@attribute a real\n@attribute b real\n@attribute c {n,p}\n@input a\n@input b,\n@output c\n"})
    CHECK(core::content_hash(read(head + rows)) == clean);
  CHECK(read("@attribute a real\n@attribute c {5%,9%}\n@data\n1,5%\n2,9% % rare\n4,5%\n").classes[1] == "9%");
  CHECK(refusal("@attribute c {n,\np\n@attribute a real\n@data\n") == Has(":1: the values of \"c\" have no closing"));
  CHECK(refusal("@attribute a real\n@attribute c {n,p}\n@data 1,n\n2,p\n4,n\n") == Has(":3: text follows @data"));
}

TEST_CASE("the label's rules apply in order") {
  CHECK(read("label,a,b\nu,1,0\nv,2,1\nu,4,1\n").target == "label");
  CHECK(read("a,b,c\nu,1,0\nv,2,1\nu,4,1\n").target == "c");
  CHECK(read("a,x,y\nu,1,0\nv,2,1\nu,4,2\n").target == "a");
  const std::string three = "a,kind\n1,u\n2,v\n4,w\n8,w\n";
  CHECK(read(three, {{"positive", "v"}}).labels == core::Labels{0, 1, 0, 0});
  CHECK(read(three, {{"positive", "v"}}).classes[0] == "not v");
  CHECK(refusal(three, {{"target", "kind"}, {"positive", "z"}}) == Has("no class \"z\""));
  CHECK(refusal(three, {{"target", "knd"}}) == Has("Did you mean \"kind\""));
  CHECK(read("a,class\n1,+1\n2,-1\n4,-1\n", {{"positive", "1"}}).classes[1] == "+1");
  CHECK(read("a,class\n1,NA\n2,EU\n4,NA\n").classes[0] == "NA");
  CHECK(read("a,class\n1,NA\n2,EU\n4,AS\n").rows() == 2);
  CHECK(read("a,class\n1,no\n2,?\n4,yes\n").row_numbers == core::Rows{1, 3});
}

TEST_CASE("columns are typed by what they hold") {
  const auto features = [](const std::string& name, const auto& cell) { return read(with_column(name, cell)).columns; };
  CHECK(features("n", [](int row) { return std::to_string(row * 3 % 40); }).size() == 1);
  CHECK(features("income", [](int row) { return std::to_string(row * row); }).size() == 2);
  CHECK(features("orderID", [](int row) { return std::to_string(row * row); }).size() == 1);
  CHECK(features("day", [](int row) { return fmt::format("0{}.01.2024", row % 3 + 1); }).size() == 1);
  CHECK(features("doors", [](int row) { return Texts{"2", "4", "5more"}[row % 3]; })[0].levels.size() == 3);
  CHECK(features("pet",
                 [](int row) {
                   return Texts{"None", "cat", "NA"}[row % 3];
                 })[0]
            .levels == Texts{"None", "cat", ""});
  CHECK_FALSE(features("dose", [](int row) { return Texts{"None", "-", "2", "3"}[row % 4]; })[0].categorical());
  CHECK(refusal(with_column("n", [](int row) { return row == 7 ? "x" : std::to_string(row % 3); })) == Has(":9:"));
  CHECK(read(with_column("n", [](int row) { return std::to_string(row); }), {{"numeric", "n"}}).columns.size() == 2);
}

TEST_CASE("groups and folds come from their columns") {
  const auto visits = with_column("patient", [](int row) { return std::to_string(100 - row / 4); });
  CHECK(notices(read(visits)) == Has("--group patient"));
  const auto grouped = read(visits, {{"group", "patient"}});
  const auto folded_by = read(visits, {{"fold", "patient"}});
  CHECK(grouped.findings.empty());
  for (std::size_t row = 0; row < 40; ++row) {
    CHECK(grouped.groups[row] == row / 4);
    CHECK(folded_by.folds[row] == 9 - row / 4);
  }
  CHECK(refusal(visits + ",1,no\n", {{"group", "1"}}) == Has(":42: column \"patient\": the group is missing"));
  CHECK(notices(read(with_column("tag", [](int row) { return fmt::format("t{}", row % 8); }))) == Has("--group tag"));
}

TEST_CASE("a column gives the label away by its values or by its gaps") {
  CHECK(notices(read(with_column("a", [](int row) { return row % 4 == 0 ? "u" : "v"; }))) == Has("label away"));
  CHECK(notices(read(with_column("a", [](int row) { return row % 4 == 0 ? "1" : ""; }))) == Has("label away"));
  CHECK(read(with_column("a", [](int row) { return std::to_string(row % 3); })).findings.empty());
}

TEST_CASE("KEEL's partition files are one data set with given folds") {
  const testing::Scratch scratch;
  const std::string head = "@relation r\n@attribute a real\n@attribute c {p,n}\n@inputs a\n@outputs c\n@data\n";
  const Texts parts{"1.5, p\n2.5, n\n3.5, n\n", "4.5, n\n5.5, p\n"};
  for (const int fold : {0, 1}) {
    scratch.write(fmt::format("set-2-{}tst.dat", fold + 1), head + parts[fold]);
    scratch.write(fmt::format("set-2-{}tra.dat", fold + 1), head + parts[1 - fold]);
  }
  for (const char* pattern : {".", "set-2-2tra.dat", "*.dat"}) {
    const std::vector<Source> sources = resolve(pattern, scratch.path(), {});
    REQUIRE(sources.size() == 1);
    const auto loaded = std::get<Loaded>(load(sources[0], {}));
    CHECK(loaded.dataset.name == "set");
    CHECK(loaded.dataset.values == std::vector{1.5, 2.5, 3.5, 4.5, 5.5});
    CHECK(loaded.dataset.folds == core::Rows{0, 0, 0, 1, 1});
    CHECK(loaded.files.size() == 4);
  }
  const auto altered = scratch.write("set-2-1tra.dat", head + parts[1] + "6.5, p\n");
  CHECK_THROWS_WITH(read_table(altered, {}), Has("over-sampling"));
  Options alone;
  set_option(alone, "partitions", "no");
  CHECK(read_table(altered, alone).dataset.rows() == 3);
}

TEST_CASE("other kinds of file are named") {
  CHECK(refusal("PK\3\4....xl/workbook.xml") == Has("zip archive is damaged"));
  CHECK(refusal("\x1f\x8b\x08") == Has("gzip"));
  CHECK(refusal("\n <HTML><body>") == Has("web page"));
  CHECK(refusal("[{\"a\": 1}]") == Has("JSON"));
  CHECK(refusal(std::string(100, '\0')) == Has("binary"));
}

}  // namespace
}  // namespace skewbench::data
