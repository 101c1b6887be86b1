#include <cmath>

#include "formats/date.hpp"
#include "reading.hpp"

namespace skewbench::data {
namespace {

// The first column of a table whose rows take turns at these cells.
std::string taking_turns(const Texts& cells) {
  return with_column("a", [&](int row) { return core::csv_quoted(cells[row % cells.size()]); });
}

std::vector<double> first_values(const Texts& cells) {
  const core::Dataset dataset = read(taking_turns(cells));
  REQUIRE_FALSE(dataset.columns[0].categorical());
  std::vector<double> values(cells.size());
  for (std::size_t row = 0; row < values.size(); ++row) values[row] = dataset.row(row)[0];
  return values;
}

TEST_CASE("amounts are numbers, and a column of mixed units is refused") {
  using Values = std::vector<double>;
  CHECK(first_values({"17.5%", "3 %", "-0.25%"}) == Values{17.5, 3, -0.25});
  CHECK(first_values({"$1,187.69", "($82.05)", "-$3", "$ -", "$1,000"}) == Values{1187.69, -82.05, -3, 0, 1000});
  CHECK(first_values({"EUR 668.92", "EUR 1,000.00", "EUR -4.50"}) == Values{668.92, 1000, -4.5});
  CHECK(first_values({"1.187,69 \u20ac", "1.000 \u20ac", "2,5 \u20ac"}) == Values{1187.69, 1000, 2.5});
  CHECK(first_values({"<0.5", "1.25", "(82.05)"}) == Values{0.5, 1.25, -82.05});
  CHECK(first_values({"2,5", "1,204", "7"}) == Values{2.5, 1.204, 7});
  for (const Texts& units : {Texts{" $", " \u20ac"}, {"mm", "cm"}, {"%", ""}}) {
    const auto mixed = [&](int row) { return fmt::format("{}.5{}", row, units[row % 2]); };
    CHECK(refusal(with_column("a", mixed)) == Has("--drop a"));
  }
}

TEST_CASE("a blank is a level, and NA is one among codes") {
  CHECK(read(taking_turns({"Yes", "", "?"})).columns[0].levels == Texts{"Yes", ""});
  CHECK(read(taking_turns({"1", "", ""})).columns[0].levels == Texts{"1", ""});
  CHECK(read(taking_turns({"EU", "NA", ""})).columns[0].levels == Texts{"EU", "NA", ""});
}

TEST_CASE("a clear code is a gap, alone or with its like, and an ordinary extreme is a number") {
  const auto gaps = [](const Texts& odd, const Flags& flags = {}) {
    const auto cell = [&](std::size_t row) {
      return row % 4 == 1 ? odd[row / 4 % odd.size()] : std::to_string(row % 23);
    };
    return std::ranges::count_if(read(with_column("a", cell), flags).values,
                                 [](double value) { return std::isnan(value); });
  };
  for (const Texts& odd :
       {Texts{"-999"}, {"-1"}, {"365243"}, {"96", "98"}, {"-9", "-8", "-7"}, {"-999", "999"}, {"-999", "-99"}})
    CHECK(gaps(odd) == 10);
  for (const Texts& odd : {Texts{"60"}, {"-3", "-2", "-1"}, {"999", "500"}, {"99", "98.5"}, {"-1", "0", "0", "1"}})
    CHECK(gaps(odd) == 0);
  CHECK(gaps({"-999"}, {{"numeric", "a"}}) == 0);
  for (const char* code : {"-999.25", "9999"}) {
    const auto cell = [&](int row) { return row % 4 == 1 ? code : std::to_string(row * 211 - 800); };
    CHECK(std::isnan(read(with_column("a", cell)).row(1)[0]));
  }
  for (const Texts& prices : {Texts{"9", "19", "29", "49", "99"}, {"5", "10", "20", "100", "10"}})
    CHECK(first_values(prices)[3] + first_values(prices)[4] == std::stod(prices[3]) + std::stod(prices[4]));
}

TEST_CASE("codes among numbers, and padded codes, are categories as spelt; measurements and slips are not") {
  const auto levels = [](const Texts& cells) { return read(taking_turns(cells)).columns[0].levels; };
  for (const Texts& codes : {Texts{"250.1", "250.10", "V57", "E909", "428"},
                             {"0742", "5812", "7011"},
                             {"1.6", "2.0", "2.0T"},
                             {"1.6 TDI", "2.0 TDI", "2.0 TFSI", "1.6 FSI"}})
    CHECK(levels(codes) == codes);
  CHECK_FALSE(
      read(with_column("a", [](int row) { return fmt::format("{:03}", row % 15 * 5); })).columns[0].categorical());
  CHECK(refusal(with_column("a", [](int row) {
          return row < 2 ? fmt::format("O.{}", row) : fmt::format("{}.5", row);
        })) == Has("--drop a"));
  const auto features = [](const std::string& name, long first) {
    return read(with_column(name, [&](int row) { return std::to_string(first + 7919L * row * row); })).columns.size();
  };
  CHECK(features("loan_nr_chk", 1'000'000'000) == 1);
  CHECK(features("revenue", 200'000'000) == 2);
}

TEST_CASE("--positive names several classes or compares, unless a class is spelt so") {
  const std::string counts = "a,bugs\n1.5,0\n2.5,0\n3.5,1\n4.5,2\n5.5,0\n6.5,7\n";
  CHECK(read(counts, {{"positive", ">0"}}).labels == core::Labels{0, 0, 1, 1, 0, 1});
  CHECK(read(counts, {{"positive", ">=2"}}).labels == core::Labels{0, 0, 0, 1, 0, 1});
  CHECK(read(counts, {{"positive", "1"}, {"positive", ">2"}}).labels == core::Labels{0, 0, 1, 0, 0, 1});
  CHECK(read("a,class\n1,>5\n2,<=5\n4,9\n", {{"positive", ">5"}}).labels == core::Labels{1, 0, 0});
  CHECK(read("who,a,bugs\nu,1.5,0\nv,2.5,3\nu,3.5,0\nTotal,7.5,3\n", {{"positive", ">0"}}).rows() == 3);
}

TEST_CASE("a backslash before a doubled quote is text, and ARFF's quoted ? is a value") {
  CHECK(read("a,class\n\"{\"\"k\"\": \"\"x\\\"\"y\"\"}\",n\nb,p\nb,n\n").columns[0].levels[0] == R"({"k": "x\"y"})");
  const core::Dataset arff =
      read("@attribute a {'?','',b}\n@attribute x real\n@attribute c {n,p}\n@data\n'?',1,n\n'' 2,p\n?,4 n\nb,5,n\n");
  CHECK(arff.columns[0].levels.size() == 4);
}

TEST_CASE("a date has one value in all its spellings") {
  constexpr double day = 1706659200;  // date -u -d 2024-01-31 +%s
  const auto is = [](const char* text, double expected) {
    INFO(std::string(text));
    const formats::Moments moments = formats::read_date(text);
    CHECK(std::ranges::count(moments, expected) > 0);
    CHECK(std::ranges::count(moments, expected) + std::ranges::count(moments, std::optional<double>()) == 3);
  };
  for (const char* text :
       {"2024-01-31", "2024/1/31", "20240131", "31012024", "1312024", "31.01.2024", "1/31/24", "31JAN2024",
        "31 January 2024", "Wed, Jan 31st, 2024", "1/31/2024 12:00 AM", "2024\u5e741\u670831\u65e5"})
    is(text, day);
  for (const char* text : {"2024-01-31T13:45:00Z", "2024-01-31 14:45:00.000+01:00", "1/31/2024 1:45 pm",
                           "31JAN2024:13:45:00", "Wed Jan 31 08:45:00 -0500 2024", "2024-01-31 13:45 UTC"})
    is(text, day + 13.75 * 3600);
  is("2024-01-31 00:00:01.5", day + 1.5);
  is("Jan-2024", day - 30 * 86400);
  for (const char* text : {"", "2024-02-30", "2024-13", "2024.5", "12345678", "10-14", "13:45", "2024-01-31 25:00",
                           "May", "2024-01-31 10:00 XYZ", ":", "1234:"})
    CHECK_FALSE(formats::is_date(text));
}

TEST_CASE("the whole column settles the order of day, month and year") {
  const auto ranks = [](const Texts& dates, const Flags& flags = {{"time", "a"}}) {
    std::vector<double> times = read(taking_turns(dates), flags).times;
    times.resize(dates.size());
    return times;
  };
  using Ranks = std::vector<double>;
  CHECK(ranks({"01/02/2024", "02/01/2024", "13/01/2024"}) == Ranks{2, 0, 1});
  CHECK(ranks({"01/02/2024", "02/01/2024", "01/13/2024"}) == Ranks{0, 2, 1});
  CHECK(ranks({"01/02/24", "02/01/24", "13/01/24"}) == Ranks{2, 0, 1});
  CHECK(ranks({"1022024", "2012024", "13012024"}) == Ranks{2, 0, 1});
  CHECK(ranks({"10", "9.5", "-3"}) == Ranks{2, 1, 0});
  const Texts doubtful{"24-01-02", "24-02-01", "24-01-13"};
  CHECK(refusal(taking_turns(doubtful), {{"time", "a"}}) == Has("--dates ymd or --dates dmy"));
  CHECK(ranks(doubtful, {{"time", "a"}, {"dates", "ymd"}}) == Ranks{0, 2, 1});
  const auto declared = [](const std::string& pattern) {
    const std::string rest =
        "\n@attribute x real\n@attribute c {n,p}\n@data\n01/02/2024,1,n\n02/01/2024,2,p\n03/01/2024,4,n\n";
    return read("@attribute a date " + pattern + rest, {{"time", "a"}}).times;
  };
  CHECK(declared("\"dd/MM/yyyy\"") == Ranks{2, 0, 1});
  CHECK(declared("MM/dd/yyyy % day second") == Ranks{0, 1, 2});
  CHECK(refusal(taking_turns({"13/01/2024", "01/13/2024"}), {{"time", "a"}}) == Has(":3: column \"a\""));
  CHECK(refusal(taking_turns({"2024-01-01", ""}), {{"time", "a"}}) == Has(":3: column \"a\": the time is missing"));
}

}  // namespace
}  // namespace skewbench::data
