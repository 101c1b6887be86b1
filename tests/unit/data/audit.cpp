// Each trap stands beside the honest table that is most like it.
#include <cmath>
#include <set>

#include "core/random.hpp"
#include "reading.hpp"

namespace skewbench::data {
namespace {

class Draw {
 public:
  explicit Draw(std::uint64_t seed) : random_(seed) {}
  double uniform() { return random_.uniform(); }
  int below(int count) { return static_cast<int>(random_.index(count)); }
  bool chance(double share) { return uniform() < share; }
  double normal() {
    double sum = -6;
    for (int i = 0; i < 12; ++i) sum += uniform();
    return sum;
  }

 private:
  core::Random random_;
};

// Two columns of noise, then those of `header`, which `cells` fills from the label.
core::Dataset with_noise(const std::string& header, const std::function<std::string(Draw&, bool)>& cells) {
  Draw draw(1);
  std::string text = "p,q," + header + ",class\n";
  for (int row = 0; row < 500; ++row) {
    const bool positive = row % 6 == 0;
    const double p = draw.normal();
    text += fmt::format("{:.3f},{:.3f},", p, draw.normal());
    text += fmt::format("{},{:d}\n", cells(draw, positive), positive);
  }
  return read(text);
}

// As "leak a b".
std::string doubts(const core::Dataset& dataset) {
  Texts words;
  for (const core::Finding& finding : dataset.findings) {
    if (finding.level != core::Level::doubt) continue;
    words.push_back(finding.code);
    words.insert(words.end(), finding.columns.begin(), finding.columns.end());
  }
  return core::join(words, " ");
}

std::string doubts_of_column(const std::function<double(Draw&, bool)>& value, const std::string& name = "a") {
  return doubts(with_noise(name, [&](Draw& draw, bool positive) {
    const double cell = value(draw, positive);
    return std::isnan(cell) ? "" : fmt::format("{:.3f}", cell);
  }));
}

TEST_CASE("what only positives have is a leak, and a gap or a symptom that they have more often is not") {
  CHECK(doubts_of_column([](Draw& d, bool y) { return y && d.chance(0.5) ? d.normal() : NAN; }) == "leak a");
  CHECK(doubts_of_column([](Draw& d, bool y) { return y && d.chance(0.5) ? 9 + d.normal() : 0; }) == "leak a");
  CHECK(doubts_of_column([](Draw& d, bool y) { return y ? NAN : d.normal(); }) == "leak a");
  CHECK(doubts_of_column([](Draw& d, bool y) { return d.chance(y ? 0.7 : 0.05) ? NAN : d.normal(); }).empty());
  CHECK(doubts_of_column([](Draw& d, bool y) { return d.chance(y ? 0.9 : 0.03); }).empty());
  CHECK(doubts(with_noise("a,b,c,d,e", [](Draw& d, bool y) {
          std::string flags = "0,0,0,0,0";
          if (y) flags[2 * static_cast<std::size_t>(d.below(5))] = '1';
          return flags;
        })) == "leak a b c d e");
}

TEST_CASE("a cause may have a few false entries, and a limit of detection is no cause") {
  const auto cause = [](Draw& d, bool y) {
    return d.chance(y ? 0.9 : 0.015) ? fmt::format("c{}", d.below(3)) : "none";
  };
  CHECK(doubts(with_noise("a", cause)) == "leak a");
  CHECK(doubts_of_column([](Draw& d, bool y) { return std::max(0.01, std::exp(d.normal() - (y ? 1.5 : 8))); }).empty());
}

TEST_CASE("a measurement may separate the classes, but not at a knife's edge") {
  CHECK(doubts_of_column([](Draw& d, bool y) { return d.normal() + 9 * y; }).empty());
  CHECK(doubts_of_column([](Draw& d, bool y) { return d.below(4) + 7 * y; }).empty());
  CHECK(doubts_of_column([](Draw& d, bool y) { return y ? d.below(2) : 2 + d.below(3); }) == "leak a");
  CHECK(doubts_of_column([](Draw& d, bool y) { return (y ? 500'000 : 100'000) + d.below(90'000); }) == "leak a");
  CHECK(doubts_of_column([](Draw& d, bool y) { return y ? 5 + d.uniform() : 5 * d.uniform(); }) == "leak a");
}

TEST_CASE("gaps that were filled by class are a leak, and those filled alike are not") {
  const auto filled = [](double positives, double negatives) {
    return doubts_of_column([=](Draw& d, bool y) {
      if (d.chance(y ? 0.5 : 0.3)) return y ? positives : negatives;
      return std::round(100 + 20 * d.normal() + 6 * y);
    });
  };
  CHECK(filled(106.2, 99.7) == "leak a");
  CHECK(filled(106, 100) == "leak a");
  CHECK(filled(100.8, 100.8).empty());
  CHECK(doubts_of_column([](Draw& d, bool y) {
          return y && d.chance(0.5) ? 101.84 : std::round(100 + 20 * d.normal());
        }) == "leak a");
}

TEST_CASE("a sampling weight is a leak under any name, and a body's weight is not") {
  CHECK(doubts_of_column([](Draw& d, bool y) { return (0.5 + d.uniform()) * (y ? 1 : 3); }) == "leak a");
  CHECK(doubts_of_column([](Draw& d, bool y) { return std::pow(1.3, d.below(4)) * (y ? 1 : 1.9); }) == "leak a");
  CHECK(doubts_of_column([](Draw& d, bool y) { return 70 + 9 * d.normal() + 25 * y; }, "weight").empty());
}

TEST_CASE("the parts of a label are named, and a count that only goes with it is not") {
  const auto table = [](bool has_total, int unrecorded) {
    Draw draw(1);
    std::string text = "size,a,b,c,class\n";
    for (int row = 0; row < 400; ++row) {
      const std::array<int, 5> counts{draw.below(3), draw.below(4), draw.below(3), draw.below(unrecorded + 1),
                                      draw.below(30)};
      const int total = counts[0] + counts[1] + counts[2] + counts[3];
      text += fmt::format("{},{},{},{},{}\n", 50 + 4 * total + counts[4], counts[0], counts[1], counts[2],
                          has_total ? total : static_cast<int>(total > 4));
    }
    return doubts(read(text, {{"target", "class"}, {"positive", has_total ? ">4" : "1"}}));
  };
  CHECK(table(true, 0) == "leak a b c");
  CHECK(table(true, 1) == "leak a b c");
  CHECK(table(false, 0) == "leak a b c");
  CHECK(table(false, 3).empty());
}

// 80 entities of six rows, which share their label. `likeness` is how far apart entities are, in units of noise.
std::string entities(const std::string& name, const std::function<std::string(int entity, int take)>& id,
                     double likeness, bool in_runs = false) {
  Draw draw(1);
  Texts lines;
  for (int entity = 0; entity < 80; ++entity) {
    const std::array<double, 3> own{draw.normal(), draw.normal(), draw.normal()};
    const bool positive = draw.chance(0.25);
    for (int take = 0; take < 6; ++take) {
      std::string& line = lines.emplace_back(id(entity, take));
      for (const double value : own) line += fmt::format(",{:.3f}", likeness * value + draw.normal());
      line += fmt::format(",{:d}\n", positive);
    }
  }
  if (!in_runs) core::Random(1).shuffle(lines);
  return name + ",p,q,r,class\n" + core::join(lines, "");
}

std::size_t count_groups(const core::Dataset& dataset) {
  return std::set(dataset.groups.begin(), dataset.groups.end()).size();
}

TEST_CASE("an id that repeats, whole or in part, makes groups") {
  const auto whole = [](int entity, int) { return std::to_string(1000 + entity * 37 % 101); };
  const auto part = [](int entity, int take) { return fmt::format("t{}-P{}.wav", take, entity); };
  for (const core::Dataset& dataset : {read(entities("patient_id", whole, 4)), read(entities("a", part, 4)),
                                       read(entities("a", whole, 4), {{"drop", "a"}})}) {
    CHECK(count_groups(dataset) == 80);
    CHECK(doubts(dataset).empty());
  }
  CHECK(read(entities("a", part, 0)).groups.empty());
  const auto kind = [](int entity, int) { return fmt::format("k{}", entity % 16); };
  CHECK(read(entities("a", kind, 4), {{"drop", "a"}}).groups.empty());
  const auto unknown = [](int entity, int) { return std::to_string(entity < 50 ? 0 : entity); };
  CHECK(count_groups(read(entities("patient_id", unknown, 4))) == 50 * 6 + 30);
  CHECK(read(entities("a", part, 4), {{"allow", "dependent"}}).groups.empty());
}

TEST_CASE("a feature that names entities is a doubt, which either reading settles") {
  const std::string table = entities(
      "a", [](int entity, int) { return std::to_string(entity * 37 % 101); }, 2);
  CHECK(doubts(read(table)) == "dependent a");
  CHECK(doubts(read(table, {{"group", "a"}})).empty());
  CHECK(doubts(read(table, {{"categorical", "a"}})).empty());
}

TEST_CASE("neighbours in time or in the file, and near copies, are a doubt only where they are alike") {
  const auto day = [](int entity, int) { return fmt::format("2024-{:02}-{:02}", 1 + entity / 28, 1 + entity % 28); };
  const auto nothing = [](int, int take) { return std::to_string(take % 2); };
  CHECK(doubts(read(entities("a", day, 4))) == "dependent a");
  CHECK(doubts(read(entities("a", day, 4), {{"time", "a"}})).empty());
  CHECK(doubts(read(entities("a", day, 0))).empty());
  const auto clock = [](int entity, int take) { return fmt::format("{}", 0.25 * (6 * entity + take)); };
  CHECK(doubts(read(entities("a", clock, 4))) == "dependent a");
  CHECK(doubts(read(entities("a", nothing, 4, true), {{"target", "class"}})) == "dependent");
  CHECK(doubts(read(entities("a", nothing, 0, true), {{"target", "class"}})).empty());
  CHECK(doubts(read(entities("a", nothing, 80), {{"target", "class"}})) == "dependent");
}

TEST_CASE("identical rows are copies only beyond chance, and over-sampling only in one class") {
  const auto table = [](int values, const std::function<bool(int row)>& is_copied) {
    Draw draw(1);
    std::string text = "a,b,c,class\n";
    for (int row = 0; row < 300; ++row) {
      std::string line;
      for (int j = 0; j < 3; ++j) line += fmt::format("{}.5,", draw.below(values));
      line += row % 7 == 0 ? "yes\n" : "no\n";
      text += is_copied(row) ? line + line : line;
    }
    return read(text);
  };
  CHECK(table(6, [](int) { return false; }).groups.empty());
  const core::Dataset twice = table(900, [](int row) { return row % 3 == 0; });
  CHECK(count_groups(twice) == 300);
  CHECK(doubts(twice).empty());
  CHECK(doubts(table(900, [](int row) { return row % 7 == 0; })) == "resampled");
}

}  // namespace
}  // namespace skewbench::data
