// What the verdict says of a control, of partial results, and of results that should not be trusted.
#include <fmt/core.h>

#include "report/paper/paper.hpp"
#include "written.hpp"

using namespace skewbench;
using namespace skewbench::testing;

namespace {

// Each of two classifiers plain, weighted, and after two samplers.
std::vector<core::MethodInfo> two_families() {
  std::vector<core::MethodInfo> methods;
  for (const std::string name : {"knn", "svm"}) {
    for (core::MethodInfo one : {method(name), method("weighted-" + name, "", {{"weight", "balanced"}}),
                                 method("smote+" + name, "smote"), method("mine+" + name, "mine")}) {
      one.classifier.plugin = name;
      one.classifier.name = one.sampler.plugin.empty() ? one.name : name;
      methods.push_back(one);
    }
  }
  return methods;
}

core::Cell failing(std::string reason) { return {core::Status::error, std::move(reason), {}, {}, 0}; }

}  // namespace

TEST_CASE("a sampler as the control meets the methods of each classifier, and Holm counts only those") {
  MadeUp results = finding(8, two_families(), {2, 6, 10, 14, 4, 18, 8, 12});
  results.study.control = "mine";
  const Written written(results);
  CHECK(written.numbers("tests.csv", "gmean,control-wilcoxon,,mine+knn,smote+knn,") ==
        std::vector{0.0, 2.0 / 256, 6.0 / 256});
  CHECK(written.numbers("tests.csv", "gmean,bayes-worse,,mine+svm,weighted-svm,")[0] > 0.99);
  CHECK_FALSE(has(written.file("tests.csv"), "control-wilcoxon,,mine+knn,svm,"));
  CHECK(written.says("Claim a lead for mine over only some of its rivals."));
  CHECK(written.says("significantly better in 5 of its 6 comparisons, and significantly worse in 1"));
  CHECK(
      written.says("ranked 2 among itself and its 3 rivals) is significantly better than svm and smote+svm, and is "
                   "significantly worse than weighted-svm."));
  CHECK(written.says("Of all 8 methods, weighted-svm has the best mean rank"));

  results.study.control = "knn";
  const Written untested(results);
  CHECK(untested.says("too few data sets for a test against 7 rivals: Wilcoxon's test needs at least 9"));
  CHECK_FALSE(untested.says("95% sure"));
  results.study.control = "gone";
  CHECK(Written(results).says("The control, gone, was not tested"));
}

TEST_CASE("a control with the best mean but not the best rank is told so") {
  MadeUp results(3, {method("a"), method("b")});
  results.study.control = "b";
  results.cell = [](const Place& at) {
    return succeeded({calling(at.method == 0 ? 11 : at.dataset == 0 ? 20 : 10, 8)});
  };
  const Written written(results);
  CHECK(written.says("The means and the ranks disagree: b has the best mean."));
  CHECK_FALSE(has(written.file("section.tex"), "chi-squared"));
}

TEST_CASE("where lower is better, so is the control") {
  MadeUp results = finding(1, {method("a"), method("b", "smote")}, {5, 15});
  results.study.metrics = {"cost@50"};
  const Written plain(results);
  CHECK(plain.says("Use b for set1"));
  CHECK(plain.says("b leads a (no sampler) by 5.000"));
  results.study.control = "b";
  const Written written(results);
  CHECK(written.numbers("tests.csv", "cost@50,bayes-better,set1,b,a,")[0] == 1);
  CHECK(written.says("| b | a | **+5.000** |"));
}

TEST_CASE("resampling is said not to help only where a test finds it worse") {
  MadeUp results(1, {method("a", "", {{"threshold", "tuned"}}), method("b", "smote")});
  results.cell = [](const Place& at) { return succeeded({calling(at.method == 0 ? 15 : 10 + at.split % 2 * 8, 8)}); };
  const Written unsure(results);
  CHECK(unsure.says("Resampling is not shown to help. At best, b trails a"));
  CHECK(unsure.says("which could be chance"));
  CHECK(unsure.says("Another may be as good"));

  const Written sure(finding(1, results.study.methods, {15, 10}));
  CHECK(sure.says("Resampling does not help: even b trails a"));
  CHECK(sure.says("Its lead is clear"));
}

TEST_CASE("every mean in the table of gains is of the same data sets") {
  MadeUp results(6, two_families());
  results.study.metrics = {"balanced_accuracy"};
  results.cell = [](const Place& at) {
    if (at.dataset >= 4 && at.method == 3) return at.split == 0 ? failing("no") : core::Cell();
    return succeeded({calling(at.dataset < 4 ? 16 : 0, 0)});
  };
  const Written written(results);
  for (const char* words : {"| knn | 0.900 |", "| svm | 0.900 |", "error in 1, missing in 9 of 10",
                            "The means and ranks are on 4 data sets."})
    CHECK(written.says(words));
}

TEST_CASE("an interrupted study ranks the largest part that is complete") {
  MadeUp results = finding(4, baselines(), {5, 10, 12, 15});
  results.cell = [whole = results.cell](const Place& at) {
    const bool undone = (at.method == 0 && at.dataset < 2) || (at.method == 1 && at.dataset >= 2);
    return undone ? core::Cell() : whole(at);
  };
  const Written written(results);
  CHECK(written.says("On 2 data sets, by G-mean, d has the best mean rank"));
  CHECK(written.says("the method a, and the data sets set3 and set4"));
}

TEST_CASE("failures that differ only in numbers, setting or traceback take one line") {
  MadeUp results(3, baselines());
  results.cell = [](const Place& at) {
    if (at.method == 0) return failing(fmt::format("too few (in fit, with {})", at.dataset == 0 ? "C=1" : "k=3"));
    return failing(fmt::format("ValueError: {} rows\nTraceback:\n  File \"mine.py\", line 3, in f\n    g({})", at.split,
                               at.method));
  };
  const Written written(results);
  REQUIRE(written.summary.notices.size() == 2);
  CHECK(written.summary.notices[1] ==
        R"(b, c and d on set1, set2 and set3 (90 cells): error: ValueError: 0 rows (File "mine.py", line 3, in f))");
  CHECK(has(written.file("report.html"), "\n    g(1)"));
}

TEST_CASE("a best method that finds almost nothing comes with the remedy") {
  MadeUp results(1, {method("a")});
  results.cell = [](const Place& /*at*/) {
    core::Trial trial = calling(1, 0);
    for (double& score : std::span(trial.scores).subspan(1, 19)) score = -0.5;
    return succeeded({trial});
  };
  const Written written(results);
  CHECK(written.says("At its threshold, a finds only 5.0% of the positives."));
  CHECK(written.says("threshold=tuned"));
  CHECK_FALSE(Written(finding(1, {method("a")}, {10})).says("At its threshold"));
}

TEST_CASE("the label, a leak and mixed SIMD levels are named in every format") {
  MadeUp results = finding(1, baselines(), {5, 10, 10, 15});
  results.study.datasets[0].target = "fraud";
  results.study.datasets[0].findings = {{.code = "leak", .text = "refunded leaks", .level = core::Level::warning}};
  results.study.provenance = {{"SIMD levels", "AVX2 and SSE4"}};
  const Written written(results);
  for (const std::string& text : {written.summary.text, written.file("tables.md"), written.file("tables.tex"),
                                  written.file("section.tex"), written.file("report.html")})
    for (const char* words : {"fraud", "refunded leaks", "AVX2 and SSE4"}) CHECK(has(text, words));
  CHECK(has(written.file("tables/results.tex"), "refunded leaks"));
}

TEST_CASE("a sweep of any parameter is drawn against that parameter") {
  MadeUp results(1, {method("a")}, 2, 1);
  results.study.tune_on_test = true;
  results.cell = [](const Place& /*at*/) {
    core::Cell cell = succeeded({calling(5, 0), calling(15, 0)});
    cell.trials[0].choices = {{"kernel", "round", true}};
    cell.trials[1].choices = {{"kernel", "square", true}};
    return cell;
  };
  const std::string svg = Written(results).file("figures/sweep-gmean.svg");
  for (const char* text : {">kernel<", ">round<", ">square<"}) CHECK(has(svg, text));
}

TEST_CASE("a citation is taken apart, or else kept whole") {
  const report::Reference one =
      report::parse_reference("Chawla, N. V., Bowyer & Hall (2002). SMOTE, in 50% of {cases. JAIR 16, 321-357.");
  CHECK(one.key == "chawla2002smote");
  CHECK(one.label == "Chawla et al., 2002");
  for (const char* field :
       {"author = {Chawla, N. V. and Bowyer and Hall}", R"(title = {{SMOTE, in 50\% of \textbraceleft{}cases}})",
        "@article{", "journal = {JAIR},\n  volume = {16},\n  pages = {321--357}"})
    CHECK(has(one.entry, field));
  for (const auto& [venue, fields] : {std::pair{"Annals 29(5)", "volume = {29},\n  number = {5}\n}"},
                                      {"in KDD", "booktitle = {KDD}"},
                                      {"in KDD, 7-9, doi:10.1/a_9", "{KDD},\n  pages = {7--9},\n  doi = {10.1/a_9}\n}"},
                                      {"Logic 17(2-3), doi:10.1/A:2", "number = {2-3},\n  doi = {10.1/A:2}\n}"},
                                      {"KDD 2016", "howpublished = {KDD 2016}"},
                                      {"Report 666, Berkeley", "howpublished = {Report 666, Berkeley}"}})
    CHECK(has(report::parse_reference(std::string("Hall (2002), A title, ") + venue).entry, fields));
  CHECK(has(report::parse_reference("My own idea (2024)").entry, "howpublished = {My own idea (2024)}"));
}
