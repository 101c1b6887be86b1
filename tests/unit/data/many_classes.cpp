// Labels of more than two classes, as people type them, and what the audit makes of such tables.
#include <cmath>

#include "core/random.hpp"
#include "reading.hpp"

namespace skewbench::data {
namespace {

using Counts = std::vector<std::pair<std::string, int>>;

// So many rows with each label, beside a feature that says nothing.
std::string labelled(const Counts& counts) {
  core::Random random(1);
  std::string text = "x,class\n";
  for (const auto& [label, rows] : counts)
    for (int row = 0; row < rows; ++row) text += fmt::format("{:.4f},{}\n", random.uniform(), label);
  return text;
}

core::Dataset read_many(const std::string& text, Flags flags = {}) {
  flags.emplace_back("multiclass", "");
  return read(text, flags);
}

// As "leak a; label class".
std::string stops(const core::Dataset& dataset) {
  Texts found;
  for (const core::Finding& finding : dataset.findings)
    if (finding.level == core::Level::doubt)
      found.emplace_back(core::trim(finding.code + ' ' + core::join(finding.columns, " ")));
  return core::join(found, "; ");
}

std::string stops_at(const Counts& counts) { return stops(read_many(labelled(counts))); }

TEST_CASE("every class that has rows is kept, in text order, and only with --multiclass") {
  const std::string text = "@attribute x real\n@attribute c {b,unused,10,9}\n@data\n1,b\n2,9\n3,10\n4,?\n5,b\n";
  const core::Dataset dataset = read_many(text);
  CHECK(dataset.classes == Texts{"10", "9", "b"});
  CHECK(dataset.labels == core::Labels{2, 1, 0, 2});
  CHECK(dataset.row_numbers == core::Rows{1, 2, 3, 5});
  CHECK(refusal(text) == Has("--multiclass"));
  CHECK(refusal(text, {{"multiclass", "false"}}) == Has("--multiclass"));
  CHECK(refusal(text, {{"multiclass", "true"}, {"positive", "b"}}) == Has("--positive reduces them to two"));
}

TEST_CASE("with two classes --multiclass changes nothing") {
  const std::string text = labelled({{"sick", 9}, {"Well", 20}, {"well", 20}});
  CHECK(read_many(text).classes == Texts{"Well", "sick"});
  CHECK(read_many(text).labels == read(text).labels);
  CHECK(read_many(text, {{"positive", "well"}}).classes[1] == "Well");
}

TEST_CASE("spellings of one class are merged, but codes that differ in case are not") {
  CHECK(read_many(labelled({{"Cat", 9}, {"cat ", 8}, {"DOG", 3}, {"dog", 9}, {"None", 7}})).classes ==
        Texts{"Cat", "None", "dog"});
  CHECK(read_many(labelled({{"1", 9}, {"1.0", 8}, {"2", 9}, {"3.0", 7}})).classes == Texts{"1", "2", "3"});
  CHECK(read_many(labelled({{"01", 9}, {"02", 8}, {"03", 9}})).classes == Texts{"01", "02", "03"});
  CHECK(read_many(labelled({{"A", 30}, {"a", 1}, {"B", 9}, {"C", 9}})).classes == Texts{"A", "B", "C"});
  const core::Dataset genotypes = read_many(labelled({{"AA", 40}, {"Aa", 20}, {"aa", 3}}));
  CHECK(genotypes.classes == Texts{"AA", "Aa", "aa"});
  CHECK(stops(genotypes) == "label class");
}

TEST_CASE("a slip of the finger is a doubt, and a tiny class with a name of its own is not") {
  for (const char* slip : {"hihg", "hig", "very_low", "verylow", "lwo"})
    CHECK(stops_at({{"high", 30}, {"low", 30}, {"very low", 30}, {slip, 1}}) == "label class");
  CHECK(stops_at({{"im", 77}, {"imU", 35}, {"imS", 2}, {"imL", 2}}).empty());
  CHECK(stops_at({{"class1", 30}, {"type A", 30}, {"class2", 1}, {"type B", 1}}).empty());
  CHECK(stops_at({{"BBB", 30}, {"Baa2", 30}, {"BBB+", 1}, {"Baa3", 1}}).empty());
}

TEST_CASE("a measurement, an id and a mostly blank column are not taken for classes unasked") {
  const auto numbers = [](int count, int rows, double first, double step) {
    Counts counts;
    for (int i = 0; i < count; ++i) counts.emplace_back(core::format_number(first + step * i), rows);
    return counts;
  };
  CHECK(stops_at(numbers(26, 8, 0, 1)).empty());
  CHECK(stops_at(numbers(5, 8, 1, 0.5)).empty());
  CHECK(stops_at(numbers(40, 8, 18, 1)) == "label class");
  CHECK(stops_at(numbers(15, 8, 1, 0.25)) == "label class");
  CHECK(refusal(labelled(numbers(60, 1, 1, 1)), {{"multiclass", ""}}) == Has("holds no classes"));
  CHECK(refusal(labelled(numbers(101, 3, 1, 1)), {{"multiclass", ""}}) == Has("at most 100 classes"));
  CHECK(stops_at({{"heat", 9}, {"wear", 9}, {"power", 9}, {"", 90}}) == "label class");
  CHECK(stops_at({{"heat", 9}, {"wear", 9}, {"power", 9}, {"", 3}}).empty());
}

TEST_CASE("a class is not taken for a missing value") {
  CHECK(read_many(labelled({{"0", 9}, {"1", 9}, {"2", 9}, {"-1", 2}}), {{"missing", "0"}, {"missing", "-1"}}).classes ==
        Texts{"0", "1", "2"});
  CHECK(read_many("a,class\n0,0\n5,1\n6,2\n", {{"missing", "0"}}).values.size() == 3);
  CHECK(std::isnan(read_many("a,class\n0,0\n5,1\n6,2\n", {{"missing", "0"}}).values[0]));
  CHECK(stops_at({{"EU", 9}, {"AS", 9}, {"NA", 9}}) == "label class");
  CHECK(stops_at({{"LOW", 30}, {"MID", 30}, {"HIGH", 20}, {"NA", 3}}).empty());
  CHECK(stops_at({{"A", 9}, {"B", 9}, {"C", 9}, {"NA", 7}}).empty());
}

TEST_CASE("a label of many classes is found by its name, or last, or first") {
  const auto table = [](const std::string& header, const char* row_format) {
    std::string text = header + '\n';
    for (int row = 0; row < 60; ++row)
      text += fmt::format(fmt::runtime(row_format), "abc"[row % 3], row * 0.37, row % 7 % 2, row % 11 % 4) + '\n';
    return read_many(text);
  };
  CHECK(table("x,flag,kind", "{1},{2},{0}").target == "kind");
  CHECK(table("kind,flag,x", "{0},{2},{1}").target == "kind");
  CHECK(table("x,label,size", "{1},{0},{3}").target == "label");
  CHECK(stops(table("x,label,size", "{1},{0},{3}")).empty());
  CHECK(stops(table("kind,x,size", "{0},{1},{3}")) == "label size kind");
  CHECK(stops(table("kind,x,sex", "{0},{1},{2}")) == "label kind sex");
}

TEST_CASE("a holdout's file may have a class that training lacks") {
  const testing::Scratch scratch;
  const auto with_holdout = [&](const std::string& rows) {
    return read_many(labelled({{"apple", 20}, {"cherry", 20}, {"date", 20}}),
                     {{"holdout", scratch.write("later.csv", "x,class\n" + rows).string()}});
  };
  const core::Dataset dataset = with_holdout("0.1,Date\n0.2,banana\n0.3,apple\n0.4,Banana\n");
  CHECK(dataset.classes == Texts{"apple", "banana", "cherry", "date"});
  CHECK(core::Labels(dataset.labels.end() - 5, dataset.labels.end()) == core::Labels{3, 3, 1, 0, 1});
  CHECK(notices(dataset) == Has("\"banana\" has rows only in the holdout"));
  CHECK(stops(dataset).empty());
  CHECK(stops(with_holdout("0.1,date\n0.2,chery\n")) == "label class");
}

// 600 rows of four classes, with two honest features and those of `header`.
std::string four_classes(const std::string& header, const std::function<std::string(core::Random&, int)>& cells) {
  core::Random random(1);
  std::string text = "p,q," + header + ",class\n";
  for (int row = 0; row < 600; ++row) {
    const int label = std::array{0, 0, 0, 0, 1, 1, 2, 2, 3}[random.index(9)];
    const double p = random.uniform() + random.uniform() + 0.3 * label;
    text += fmt::format("{:.3f},{:.3f},", p, random.uniform() + random.uniform());
    text += fmt::format("{},k{}\n", cells(random, label), label);
  }
  return text;
}

TEST_CASE("a column that gives away the label or any one class is a leak, and a strong measurement is not") {
  const auto stops_for = [](const std::function<double(core::Random&, int)>& value) {
    return stops(
        read_many(four_classes("a", [&](core::Random& r, int y) { return fmt::format("{:.3f}", value(r, y)); })));
  };
  CHECK(stops_for([](core::Random&, int y) { return (y + 2) % 4; }) == "leak a");
  for (const int leaked : {1, 2, 3})
    CHECK(stops_for([=](core::Random& r, int y) { return y == leaked ? 5 + r.uniform() : 0; }) == "leak a");
  CHECK(stops_for([](core::Random& r, int y) { return r.uniform() + r.uniform() + r.uniform() + 4 * y - 9; }).empty());
  CHECK(stops_for([](core::Random& r, int y) { return y + static_cast<int>(r.index(2)); }).empty());
}

TEST_CASE("over-sampling of any class is a doubt, and copies and the rows of an id stay together") {
  const std::string plain = four_classes("a", [](core::Random& r, int) { return fmt::format("{:.3f}", r.uniform()); });
  const auto with_copies = [&](std::string_view ending) {
    std::string text = plain;
    for (const std::string& line : core::split(plain.substr(plain.find('\n') + 1), '\n'))
      if (!line.empty() && line.ends_with(ending)) text += line + '\n';
    return read_many(text);
  };
  CHECK(read_many(plain).groups.empty());
  CHECK(stops(with_copies("k2")) == "resampled");
  CHECK(stops(with_copies("")).empty());
  CHECK(with_copies("").groups.at(600) == 0);

  const core::Dataset visits = read_many(four_classes(
      "patient", [](core::Random& r, int y) { return fmt::format("P{}", 4 * static_cast<int>(r.index(20)) + y); }));
  CHECK(std::ranges::max(visits.groups) < 80);
}

}  // namespace
}  // namespace skewbench::data
