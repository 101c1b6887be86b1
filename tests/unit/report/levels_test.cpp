// Conditions, varied parameters and names: what is compared with what, and how it is shown.
#include <fmt/core.h>

#include "analysis/levels.hpp"
#include "render/canvas.hpp"
#include "written.hpp"

using namespace skewbench;
using namespace skewbench::testing;

namespace {

// Eight sets at each of two levels, the noisy one first. Without noise "a" is the better by far, and with it "b".
MadeUp at_two_levels() {
  MadeUp results(16, {method("a"), method("b", "smote")});
  for (std::size_t i = 0; i < 16; ++i) {
    core::DatasetInfo& set = results.study.datasets[i];
    set.altered_of = fmt::format("set{}", i / 2);
    set.condition = {"noise", i % 2 == 0 ? "0.3" : "0"};
    set.name = fmt::format("{}[noise={}]", set.altered_of, set.condition.value);
  }
  results.cell = [](const Place& at) {
    return succeeded({calling((at.dataset % 2 == at.method ? 8 : 16) + at.dataset / 4, 8)});
  };
  return results;
}

core::MethodInfo varied(const std::string& entry, const core::Named& first, const core::Named& second = {}) {
  const std::string more = second.name.empty() ? "" : fmt::format(",{}={}", second.name, second.value);
  const std::string name = fmt::format("{}[{}={}{}]", entry, first.name, first.value, more);
  core::MethodInfo info = method(name + "+svm", name);
  info.sampler.varied_of = entry;
  info.sampler.varied = first;
  info.sampler.also_varied = second;
  return info;
}

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

const std::string control_colour(render::trace_stroke({0, render::Style::Emphasis::strong}).colour);

}  // namespace

TEST_CASE("methods are compared within each level, and the verdict is about the least altered") {
  const Written written(at_two_levels());
  const std::string tests = written.file("tests.csv");
  CHECK(tests.starts_with("metric,test,dataset,a,b,statistic,p,p_adjusted,condition\n"));
  for (const char* line : {"gmean,wins,,a,b,8,,,noise=0\n", "gmean,wins,,a,b,0,,,noise=0.3\n",
                           "gmean,wilcoxon,,a,b,0,0.0078125,0.0078125,noise=0\n"})  // 2 / 2^8
    CHECK(has(tests, line));
  CHECK(written.says("On 8 data sets at noise = 0, by G-mean, a has the best mean rank"));
  CHECK(written.says("At noise = 0.3, b has the best mean rank"));
  CHECK(has(written.file("figures/condition-noise.svg"), ">b<"));
  CHECK(has(written.file("subsection.tex"), "figures/condition-noise.pdf"));
  CHECK(has(written.file("tables/gmean-svm-noise-0-3.tex"), "set0 & 0.600 & \\textbf{0.849}"));  // √(tpr · 0.9)
  CHECK_FALSE(has(Written(finding(2, baselines(), {9, 9, 9, 9})).file("tests.csv"), "condition"));
}

TEST_CASE("a set that fails at one level is left out of every level's line, and of no other level's tests") {
  MadeUp results = at_two_levels();
  results.cell = [whole = results.cell](const Place& at) {
    return at.dataset == 0 && at.method == 0 ? core::Cell{core::Status::error, "no", {}, {}, 0} : whole(at);
  };
  const analysis::Levels levels = find_levels(analysis::measure(results, {}));
  CHECK(levels[0].study.pool().sources == 8);
  CHECK(levels[1].study.pool().sources == 7);
  const analysis::Condition noise = find_conditions(levels).at(0);
  for (const analysis::Indices& sets : noise.datasets) CHECK(sets == analysis::Indices{1, 2, 3, 4, 5, 6, 7});
  CHECK_FALSE(Written(results).summary.complete);
}

TEST_CASE("two entries that vary one parameter meet only at the same value") {
  const auto study = [](const char* low, const char* high) {
    MadeUp results = finding(9,
                             {method("svm"), varied("mine", {"k", "1"}), varied("mine", {"k", "2"}),
                              varied("smote", {"k", low}), varied("smote", {"k", high})},
                             {8, 10, 12, 14, 16});
    results.study.control = "mine";
    return results;
  };
  const Written written(study("1", "2"));
  const std::string tests = written.file("tests.csv");
  for (const char* pair : {"control-wilcoxon,,mine[k=1]+svm,smote[k=1]+svm", "control-wilcoxon,,mine[k=2]+svm,svm",
                           "wins,,mine[k=1]+svm,mine[k=2]+svm"})
    CHECK(has(tests, pair));
  CHECK_FALSE(has(tests, "mine[k=1]+svm,smote[k=2]+svm"));
  CHECK_FALSE(has(tests, "mine[k=2]+svm,smote[k=1]+svm"));
  CHECK(written.says("mine\\[k=2\\]+svm (mean 0.750, ranked 2 among itself and its 2 rivals)"));
  CHECK(written.says("are tested only at the same value"));
  const std::string figure = written.file("figures/vary-mine-k.svg");
  for (const char* line : {">mine+svm<", ">smote+svm<", ">svm<"}) CHECK(has(figure, line));
  CHECK(occurrences(written.file("section.tex"), "figures/vary-") == 1);
  CHECK(has(Written(study("7", "9")).file("tests.csv"), "control-wilcoxon,,mine[k=1]+svm,smote[k=9]+svm"));
}

TEST_CASE("two varied parameters make a heat map, with each mean in its place") {
  std::vector<core::MethodInfo> methods;
  for (const char* a : {"1", "2"})
    for (const char* b : {"x", "y"}) methods.push_back(varied("mine", {"a", a}, {"b", b}));
  MadeUp results(2, methods);
  results.cell = [](const Place& at) { return succeeded({calling(5 * (at.method + 1), 0)}); };
  const std::string map = Written(results).file("figures/vary-mine-a-b.svg");
  std::size_t at = 0;  // row by row: b = x and then b = y
  for (const char* cell : {">0.500<", ">0.866<", ">0.707<", "\"bold\">1.000<"})
    CHECK((at = map.find(cell, at)) < map.size());
}

TEST_CASE("the control is red in every figure, and a legend stays short") {
  std::vector<core::MethodInfo> methods{method("svm")};
  for (int i = 0; i < 45; ++i) methods.push_back(method(fmt::format("s{}+svm", i), fmt::format("s{}", i)));
  MadeUp results(2, methods, 2, 1);
  results.cell = [](const Place& at) { return succeeded({calling(19 - at.method / 4, 4)}); };
  CHECK_FALSE(has(Written(results).file("report.html"), control_colour));
  results.study.control = "s44";
  const Written written(results);
  for (const auto& file : std::filesystem::directory_iterator(written.folder.path() / "figures"))
    if (file.path().extension() == ".svg") CHECK(has(core::read_file(file), control_colour));
  const std::string roc = written.file("figures/roc.svg");
  CHECK(has(roc, ">s44<"));
  CHECK(has(roc, ">39 others<"));
  CHECK(has(roc, ">s0<") != has(roc, ">s20<"));
}

TEST_CASE("names are for people, and programs keep the study's") {
  MadeUp results = finding(1, {method("svm"), varied("smote", {"k", "1"})}, {8, 16});
  results.study.names = {{"smote", "SMOTE"}, {"svm", "SVM"}, {"set1", "First & only"}};
  const Written written(results);
  CHECK(has(written.summary.text, "Use SMOTE[k=1]+SVM for First & only"));
  CHECK(has(written.summary.text, "--method 'smote[k=1]+svm'"));
  CHECK(has(written.file("tables/gmean-svm.tex"), "First \\& only & "));
  for (const char* name : {"summary.csv", "folds.csv", "tests.csv"})
    for (const char* shown : {"SMOTE", "SVM", "First"}) CHECK_FALSE(has(written.file(name), shown));
}

TEST_CASE("the control's lead is given for each type of positives") {
  MadeUp results(4, {method("svm"), method("mine+svm", "mine"), method("weak+svm", "weak")});
  for (const std::size_t i : {0, 1, 2, 3})
    results.study.datasets[i].difficulty = {100, i < 3 ? 0.6 : 0.1, 0.1, i < 3 ? 0.1 : 0.6, 0.2, 0.5};
  results.cell = [](const Place& at) {
    if (at.method == 2) return succeeded({calling(1, 0)});  // it must not flatter the control
    return succeeded({calling(at.dataset == 3 && at.method == 0 ? 5 : 20, 0)});
  };
  results.study.control = "mine";
  const Written written(results);
  const std::string table = written.file("tables/control-groups.tex");
  CHECK(has(table, "Safe & 3 & +0.000 & 1.50"));
  CHECK(has(table, "Rare & 1 & +0.500 & 1.00"));
  CHECK(has(written.file("tables/datasets.tex"), "0.10 & 0.10 & 0.60 & 0.20 & 0.50"));
}
