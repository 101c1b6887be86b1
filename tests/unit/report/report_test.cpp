#include "report/report.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "core/files.hpp"
#include "core/text.hpp"
#include "written.hpp"

using namespace skewbench;
using namespace skewbench::testing;
namespace fs = std::filesystem;

TEST_CASE("the summary, folds and scores hold the figures of each cell") {
  MadeUp results(1, {method("svm")}, 2, 1);
  results.cell = [](const Place& at) { return succeeded({calling(at.split == 0 ? 10 : 20, 0)}); };
  const Written written(results);
  CHECK(written.numbers("summary.csv", "set1,svm,tpr,") == std::vector<double>{0.75, std::sqrt(0.125), 2});
  CHECK(has(written.file("folds.csv"), "\nset1,svm,1,1,ok,,,10,0,80,10,0.5,0.7071067811865476,0,"));
  CHECK(written.summary.complete);

  report::write_scores(results, written.folder.path() / "scores.csv");
  const std::string scores = written.file("scores.csv");
  CHECK(std::ranges::count(scores, '\n') == 201);
  CHECK(has(scores, "\nset1,svm,1,1,,11,1,-1,0\n"));
  CHECK(has(scores, "\nset1,svm,1,2,,111,1,1,1\n"));
}

TEST_CASE("tuning on test rows takes each repeat's best mean over folds, and says that it is optimistic") {
  MadeUp results(1, {method("smote+svm", "smote")}, 2, 2);
  results.study.tune_on_test = true;
  results.study.metrics = {"tpr", "sweep_auc", "fpr"};
  // The first repeat is best at the first rate although its second fold is not; the second at the second rate.
  const std::vector<std::vector<std::size_t>> found{{20, 10}, {8, 10}, {10, 18}, {10, 18}};
  results.cell = [&](const Place& at) {
    core::Cell cell = succeeded({calling(found[at.split][0], 0), calling(found[at.split][1], 40)});
    cell.trials[0].choices = {{"rate", "0%", true}};
    cell.trials[1].choices = {{"rate", "300%", true}};
    return cell;
  };
  const Written written(results);
  CHECK(written.numbers("summary.csv", "set1,smote+svm,tpr,")[0] == doctest::Approx((0.7 + 0.9) / 2));
  CHECK(written.numbers("summary.csv", "set1,smote+svm,fpr,")[0] == 0);
  const double first = 0.5 * (0.7 + 0.5) / 2 + 0.5 * (0.5 + 1) / 2;
  const double second = 0.5 * (0.5 + 0.9) / 2 + 0.5 * (0.9 + 1) / 2;
  CHECK(written.numbers("summary.csv", "set1,smote+svm,sweep_auc,")[0] == doctest::Approx((first + second) / 2));
  CHECK(std::ranges::count(written.file("folds.csv"), '\n') == 1 + 4 * 2);
  CHECK(has(written.summary.text, "(r=300%)"));
  for (const char* name : {"tables.md", "tables.tex", "report.html", "figures/sweep-gmean.svg", "figures/roc.svg"})
    CHECK(has(written.file(name), "optimistic"));
}

TEST_CASE("a failed cell leaves no mean, and takes its data set out of the ranks") {
  MadeUp results = finding(4, baselines(), {5, 10, 10, 15});
  results.study.datasets[3].state = core::DatasetInfo::State::not_public;
  CHECK(Written(results).summary.complete);

  results.cell = [whole = results.cell](const Place& at) {
    if (at.method == 2) return core::Cell();
    const bool crashed = at.dataset == 1 && at.method == 3 && at.split < 2;
    return crashed ? core::Cell{core::Status::crash, "a bad pointer", {}, {}, 0} : whole(at);
  };
  const Written written(results);
  CHECK_FALSE(written.summary.complete);
  CHECK(has(written.file("summary.csv"), "\nset2,d,gmean,,,8\n"));
  CHECK(has(written.file("summary.csv"), "\nset4,a,gmean,,,0\n"));
  for (const std::string& text :
       {written.summary.text, written.file("tables.md"), written.file("tables.tex"), written.file("report.html")})
    for (const char* mark : {"crash in 2 of 10", "missing in 10 of 10", "no public copy"}) CHECK(has(text, mark));
  CHECK(written.says("the comparison leaves out the method c, and the data set set2."));
  CHECK(written.says("On 2 data sets, by G-mean, d has the best mean rank"));
  CHECK(written.summary.notices.back() == "d on set2 (2 cells): crash: a bad pointer");
  const std::vector<std::string> lines = core::split(core::trim(written.file("folds.csv")), '\n');
  CHECK(lines.size() == 1 + 3 * 4 * 10);
  for (const std::string& line : lines) CHECK(std::ranges::count(line, ',') == std::ranges::count(lines[0], ','));
}

TEST_CASE("a report of nothing but failures has no verdict") {
  MadeUp results(2, baselines());
  results.cell = [](const Place& /*at*/) { return core::Cell(); };
  CHECK(Written(results).says("There is no verdict"));
}

TEST_CASE("a sampler's gain over each baseline is in the verdict, its table and tests.csv") {
  MadeUp results = finding(1, baselines(), {4, 8, 10, 18});
  results.study.metrics = {results.study.tune_metric = "balanced_accuracy"};
  const Written written(results);
  CHECK(written.says(
      "Resampling helps: d leads c (a tuned threshold, no sampler) by 0.200, which is significant (p &lt; 0.001)"));
  CHECK(written.says("| +0.350 | &lt; 0.001 | +0.250 | &lt; 0.001 | +0.200 | &lt; 0.001 |"));
  for (const char* line : {"set1,d,b,", "set1,d,c,"})
    CHECK(has(written.file("tests.csv"), std::string("gain-corrected-t,") + line));
}

TEST_CASE("too few data sets are called that, and enough tell the methods apart") {
  const Written few(finding(5, {method("a"), method("b", "smote")}, {5, 15}));
  CHECK(few.says("too few data sets"));
  CHECK_FALSE(few.says("does not differ"));
  CHECK(has(few.file("figures/ranks-gmean.svg"), "Too few data sets"));
  CHECK(few.numbers("tests.csv", "gmean,wilcoxon,,a,b,") == std::vector<double>{0, 0.0625, 0.0625});

  const Written enough(finding(6, {method("a"), method("b", "smote")}, {5, 15}));
  CHECK_FALSE(enough.says("too few"));
  CHECK(enough.says("is significantly better than a"));
  CHECK(enough.says("| 0 / 0 / 6 |"));
}

TEST_CASE("each classifier of a grid gets its own ranks and diagram") {
  std::vector<core::MethodInfo> methods;
  for (const char* classifier : {"Tree", "tree"}) {
    for (core::MethodInfo one : baselines()) {
      one.name += classifier;
      one.classifier.name = one.classifier.plugin = classifier;
      methods.push_back(one);
    }
  }
  const Written written(finding(12, methods, {2, 4, 6, 8, 18, 16, 14, 12}));
  CHECK(written.numbers("tests.csv", "gmean,mean-rank,,dTree,,")[0] == 5);
  CHECK(written.numbers("tests.csv", "gmean,mean-rank-by-classifier,,dTree,,")[0] == 1);
  CHECK(written.says("With Tree, resampling helps"));
  CHECK(written.says("With tree, resampling does not help"));
  CHECK(has(written.file("figures/ranks-gmean-tree.svg"), "with Tree<"));
  CHECK(has(written.file("figures/ranks-gmean-tree-2.svg"), "with tree<"));
}

TEST_CASE("published figures are judged by their own ±, or else by the reproduced one") {
  MadeUp results(2, {method("a"), method("b"), method("c"), method("d", "pdfos")});
  results.study.datasets[1].state = core::DatasetInfo::State::not_public;
  results.cell = [](const Place& at) {
    core::Cell cell = succeeded({calling(at.split < 5 ? 9 : 11, 0)});
    if (at.method == 3) cell.trials[0].facts = {{true, "sigma", 0.45}, {false, "nodes", 7}};
    return cell;
  };
  results.study.published = {{"set1", "a", "tpr", 0.52, 0.02, ""},      {"set1", "b", "tpr", 0.53, 0.02, ""},
                             {"set1", "c", "tpr", 0.40, 0.02, ""},      {"set1", "d", "tpr", 0.55, {}, ""},
                             {"set1", "pdfos", "sigma", 0.9, 0.01, ""}, {"set2", "a", "tpr", 0.5, 0.1, ""},
                             {"other", "a", "tpr", 0.5, 0.1, ""},       {"set1", "a", "mcc", 0.5, 0.1, ""}};
  const Written written(results);
  CHECK(written.says("| set1 | a | 0.52 ± 0.02 | 0.500 ± 0.053 | 0.450 to 0.550 | within ± (-0.020) |"));
  CHECK(written.says("below by 0.030"));
  CHECK(written.says("above by 0.100"));
  CHECK(written.says("| set1 | d | 0.55 | 0.500 ± 0.053 | 0.450 to 0.550 | within ± (-0.050) |"));
  CHECK(written.says("| set1 | pdfos | 0.90 ± 0.01 | 0.450 | differs by -0.45 |"));
  CHECK(written.says("| set2 | a | 0.50 ± 0.10 | *no public copy* |"));
  CHECK(written.says("is -0.020 for a, -0.030 for b, +0.100 for c and -0.050 for d."));
  CHECK(written.says("Of 4 published figures, 1 is reproduced within 0.02."));
  CHECK(written.says("2 rows of the published file: tpr of a on other and mcc of a on set1."));
  CHECK(written.says("| set1 | 7 |"));
}

TEST_CASE("a method's gaps keep their sign, and a figure that is better than every repeat is counted") {
  MadeUp results(3, {method("a")});
  results.study.metrics = {"tpr", "fpr"};
  results.cell = [](const Place& at) { return succeeded({calling(at.split < 5 ? 9 : 11, 5)}); };
  // The TP rate is 0.45 in one repeat and 0.55 in the other. The FP rate is 0.0625, which rounds to 0.06.
  results.study.published = {{"set1", "a", "tpr", 0.55, 0.5, ""},
                             {"set2", "a", "tpr", 0.60, 0.5, ""},
                             {"set3", "a", "tpr", 0.49, 0.5, ""},
                             {"set1", "a", "fpr", 0.06, 0.5, ""},
                             {"set2", "a", "fpr", 0.01, 0.5, ""}};
  CHECK(Written(results).says("| a | -0.039 | 0.043 | 2 of 5 | 2 of 5 |"));
}

TEST_CASE("a fact has three digits, and draws are not called folds") {
  MadeUp results(3, {method("a")}, 2, 1);
  for (core::DatasetInfo& dataset : results.study.datasets) dataset.protocol.kind = core::Protocol::Scheme::draws;
  results.cell = [](const Place& at) {
    core::Cell cell = succeeded({calling(10, 0)});
    const double size = std::pow(0.1, at.dataset) * (1 + at.split);
    cell.trials[0].facts = {{false, "loo_error", 0.2 * size}, {false, "tiny", 1e-8 * size}};
    return cell;
  };
  const Written written(results);
  for (const char* words : {"leave-one-out error", "| 0.300 ± 0.141 |", "| 0.00300 ± 0.00141 |",
                            "| 1.50e-10 ± 7.07e-11 |", "over the draws."})
    CHECK(written.says(words));
  CHECK_FALSE(written.says("over the folds"));
}

TEST_CASE("the protocol writes lists as lists, and names the parameters that vary by data set") {
  MadeUp results(
      1, {method("a", "", {{"C", "1/10"}, {"file", "x/y"}, {"width", "per data set"}, {"threshold", "per data set"}})});
  results.cell = [](const Place& /*at*/) {
    core::Cell cell = succeeded({calling(10, 0)});
    cell.trials[0].choices = {{"C", "10", true}, {"threshold", "tuned", false}};
    return cell;
  };
  const Written written(results);
  CHECK(written.says("- svm: C in {1, 10}, file = x/y, width set for each data set, threshold set for each data set."));
  CHECK(written.says("We tuned C for G-mean"));
  CHECK(written.says("A tuned threshold was set"));
}

TEST_CASE("a later report removes its own stale figures and nothing else") {
  const Written written(finding(3, baselines(), {5, 10, 10, 15}));
  const fs::path figures = written.folder.path() / "figures";
  fs::copy(figures / "ranks-gmean.svg", figures / "ranks-gmean-kept.svg");
  for (const char* name : {"notes.txt", "ranks-gmean.pdf", "roc.svg"}) core::write_file(figures / name, "mine");

  const MadeUp single = finding(1, baselines(), {5, 10, 10, 15});
  const report::Printout summary = report::write_report(single, written.folder.path(), {});
  CHECK_FALSE(fs::exists(figures / "ranks-gmean.svg"));
  CHECK(fs::exists(figures / "ranks-gmean-kept.svg"));
  for (const char* name : {"notes.txt", "ranks-gmean.pdf", "roc.svg"}) CHECK(core::read_file(figures / name) == "mine");
  CHECK(has(summary.notices.at(0), "roc.svg"));

  const Written fresh(finding(3, baselines(), {5, 10, 10, 15}));
  for (const auto& entry : fs::recursive_directory_iterator(fresh.folder.path()))
    CHECK(report::is_report_file(entry.path().lexically_relative(fresh.folder.path())) == entry.is_regular_file());
  CHECK_FALSE(report::is_report_file("figures/notes.txt"));
}
