// The verdict as a value.
#include "report/verdict/verdict.hpp"
#include "written.hpp"

using namespace skewbench;
using namespace skewbench::testing;
using analysis::Indices;
using Answer = analysis::ResamplingAnswer::Kind;
using Limit = analysis::Caution::Kind;

TEST_CASE("the best method stands against each other, and a tie goes to the simpler") {
  const Decided verdict(finding(1, baselines(), {4, 16, 12, 15}));
  CHECK(verdict.best == 1);
  CHECK(verdict.standing->level_with == Indices{3});
  CHECK(verdict.standing->ahead_of == Indices{2, 0});

  const Decided tied(finding(1, {method("sampled", "smote"), method("plain")}, {10, 10}));
  CHECK(tied.best == 1);
  CHECK(tied.tied == Indices{0});

  CHECK_FALSE(Decided(finding(3, baselines(), {4, 16, 12, 15})).standing);
}

TEST_CASE("a sampler gets the least answer that any baseline gives it") {
  const Decided matched(finding(1, baselines(), {4, 16, 12, 15}));
  CHECK(matched.resampling.at(0).kind == Answer::no_lead);
  CHECK(matched.resampling[0].pair.b == 1);

  const Decided ahead(finding(1, baselines(), {4, 8, 10, 18}));
  CHECK(ahead.resampling.at(0).kind == Answer::helps);
  CHECK(ahead.resampling[0].pair.b == 2);
  CHECK(ahead.suggestions.size() == 1);
  CHECK(Decided(finding(3, baselines(), {4, 8, 10, 18})).resampling.at(0).kind == Answer::untested);

  std::vector<core::MethodInfo> methods = baselines();
  methods.push_back(method("e", "smote", {{"weight", "balanced"}}));
  const Decided beside_weights(finding(1, methods, {4, 10, 8, 8, 18}));
  CHECK(beside_weights.resampling.at(0).kind == Answer::helps);
  CHECK(beside_weights.resampling[0].pair.a == 4);
}

TEST_CASE("a slight lead counts as none, and the baseline is suggested too") {
  MadeUp results(1, baselines());
  results.cell = [](const Place& at) {
    return succeeded({calling(5 * std::min<std::size_t>(at.method, 2), at.method == 3 && at.split == 0 ? 7 : 8)});
  };
  const Decided verdict(results);
  CHECK(verdict.resampling.at(0).kind == Answer::slight_lead);
  CHECK(analysis::mapped(verdict.suggestions, &analysis::Suggestion::method) == Indices{3, 2});
}

TEST_CASE("a lead on average that the test puts behind is not put down to chance") {
  MadeUp results(20, {method("a", "", {{"threshold", "tuned"}}), method("b", "smote")});
  results.cell = [](const Place& at) {
    const bool plain = at.method == 0;
    return succeeded({at.dataset == 0 ? calling(plain ? 0 : 20, 0) : calling(15, plain ? 8 : 9)});
  };
  CHECK(Decided(results).resampling.at(0).kind == Answer::behind_by_test);
}

TEST_CASE("classifiers whose values vary by data set are not taken for one") {
  std::vector<core::MethodInfo> methods;
  for (const std::string name : {"narrow", "wide"}) {
    for (core::MethodInfo one : {method(name), method("smote+" + name, "smote")}) {
      one.classifier = {name, "svm", {{"width", "per data set"}}, ""};
      methods.push_back(one);
    }
  }
  const Decided apart(finding(1, methods, {2, 2, 18, 16}));
  CHECK(apart.resampling.at(0).pair.b == 0);
  CHECK(apart.resampling.at(1).pair.b == 2);

  methods.resize(3);
  methods[2].classifier.parameters.push_back({"weight", "per data set"});
  CHECK(Decided(finding(1, methods, {2, 10, 18})).resampling.at(0).pair.b == 2);
}

TEST_CASE("resampling is not judged where none took place, or the classes are swapped") {
  MadeUp results = finding(1, baselines(), {10, 10, 10, 10});
  results.rows_added = 0;
  const Decided unchanged(results);
  CHECK(unchanged.caution(Limit::idle_sampler)->methods == Indices{3});
  CHECK(unchanged.resampling.empty());

  results.rows_added = 1;
  results.study.datasets[0].positives = 400;
  const Decided swapped(results);
  CHECK(swapped.caution(Limit::mostly_positive));
  CHECK_FALSE(swapped.caution(Limit::idle_sampler));
  CHECK(swapped.resampling.empty());
}

TEST_CASE("an ensemble that resamples inside is no plain classifier") {
  std::vector<core::MethodInfo> methods{method("svm", "", {{"threshold", "tuned"}}), method("bags"),
                                        method("smote+bags", "smote")};
  methods[1].classifier =
      methods[2].classifier = {.name = "bags", .plugin = "bags", .parameters = {}, .citation = "", .resamples = true};
  const MadeUp results = finding(1, methods, {5, 15, 15});
  const Decided verdict(results);
  CHECK(verdict.ensemble->a == 1);
  CHECK(verdict.ensemble->b == 0);
  CHECK(Written(results).says("With bags, which resamples inside, further resampling does not help"));
}

TEST_CASE("a leak comes before other warnings, whatever their words") {
  MadeUp results = finding(2, baselines(), {5, 10, 10, 15});
  results.study.datasets[0].findings = {{"dependent", "leak", {}, core::Level::warning}, {"leak", "leak"}};
  results.study.datasets[1].findings = {{"leak", "", {}, core::Level::doubt}};
  CHECK(analysis::mapped(Decided(results).warnings, &analysis::Warning::dataset) == Indices{1, 0});
}

TEST_CASE("every caution has its words") {
  const MadeUp results = finding(1, baselines(), {5, 10, 10, 15});
  const analysis::Analysis study(results);
  for (int kind = 0; kind <= static_cast<int>(Limit::data_absent); ++kind)
    if (const analysis::Caution caution{static_cast<Limit>(kind), {0}, {0}}; caution.kind != Limit::incomplete)
      CHECK(report::caution_sentence(study, caution).text.ends_with('.'));
}
