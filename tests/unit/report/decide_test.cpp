// The verdict as a value.
#include "analysis/selection.hpp"
#include "core/random.hpp"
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

TEST_CASE("resampling helps only against the same classifier with a threshold tuned for the metric") {
  MadeUp results = finding(1, baselines(), {4, 8, 10, 18});
  const auto answer = [&] { return Decided(results).resampling.at(0).kind; };
  CHECK(answer() == Answer::helps);
  results.study.metrics = {"f1"};
  CHECK(answer() == Answer::no_fair_baseline);
  results.study.tune_metric = "f1";
  CHECK(answer() == Answer::helps);

  for (const std::vector<core::Named>& other : std::vector<std::vector<core::Named>>{
           {{"threshold", "0.3"}}, {{"weight", "3"}}, {{"threshold", "tuned"}, {"C", "0.001"}}}) {
    results.study.methods[2].classifier.parameters = other;
    CHECK(answer() == Answer::no_fair_baseline);
  }
  CHECK_FALSE(Written(results).says("esampling helps"));
  results.study.metrics = {"auc"};
  CHECK(answer() == Answer::helps);
}

TEST_CASE("on noise nothing beats chance, however many methods try, and a weak signal still does") {
  constexpr std::size_t studies = 60;
  const auto winners = [&](double shift, std::size_t shifted) {
    std::size_t count = 0;
    for (std::size_t seed = 0; seed < studies; ++seed) {
      // One split, whose variance is not doubled: the test has no slack here.
      MadeUp results(1, std::vector(12, method("a")), 1, 1);
      results.study.metrics = {"auc"};
      results.cell = [&](const Place& at) {
        core::Random random(100 * seed + at.method);
        core::Trial trial = calling(0, 0);
        for (std::size_t row = 0; row < trial.scores.size(); ++row)
          trial.scores[row] = random.uniform() + (row < shifted ? shift : 0);
        return succeeded({trial});
      };
      const Decided verdict(results);
      CHECK(verdict.suggestions.empty() == !verdict.best);
      count += verdict.best ? 1 : 0;
    }
    return count;
  };
  CHECK(winners(0, 0) <= 7);  // 3 are expected, and more than 7 in 1% of such runs
  CHECK(winners(0.25, 20) >= studies - 3);
  CHECK(winners(1, 7) >= studies - 3);
}

TEST_CASE("a data set at chance among others is named, and gets no model") {
  MadeUp results(2, baselines());
  results.cell = [](const Place& at) { return succeeded({calling(at.dataset == 0 ? 2 : 15, 8)}); };
  const Decided verdict(results);
  CHECK(verdict.caution(Limit::at_chance)->datasets == Indices{0});
  CHECK(analysis::mapped(verdict.suggestions, &analysis::Suggestion::dataset) == Indices{1});
}

TEST_CASE("a method that sits out a large data set has not failed, and costs the others no data set") {
  MadeUp results = finding(3, baselines(), {5, 10, 12, 18});
  results.study.datasets[2].sat_out = {"d"};
  results.cell = [whole = results.cell](const Place& at) {
    return at.dataset == 2 && at.method == 3 ? core::Cell() : whole(at);
  };
  const Decided verdict(results);
  CHECK(verdict.study->pool().datasets == Indices{0, 1, 2});
  CHECK(verdict.best == 2);
  CHECK(analysis::mapped(verdict.suggestions, &analysis::Suggestion::method) == Indices{3, 3, 2});
  CHECK(verdict.caution(Limit::sat_out)->methods == Indices{3});
  CHECK_FALSE(verdict.caution(Limit::incomplete));
  CHECK(Written(results).summary.complete);

  const analysis::Selection alone(results, {.methods = {"d"}});
  CHECK(analysis::Analysis(alone).pool().datasets == Indices{0, 1});
  CHECK(analysis::Analysis(alone).pool().datasets_left_out.empty());
}

TEST_CASE("data sets of one source count once") {
  // b wins on eight cuts of one table, and a on each of six other tables.
  MadeUp results(14, {method("a"), method("b")});
  results.study.metrics = {"balanced_accuracy"};
  results.cell = [](const Place& at) {
    return succeeded({calling(at.method == 0 ? 12 : at.dataset < 8 ? 13 : 10, 8)});
  };
  for (std::size_t dataset = 0; dataset < 8; ++dataset) results.study.datasets[dataset].source = "one";
  const Decided verdict(results);
  const analysis::Pair& pair = verdict.study->ranking().pairs.at(0);
  CHECK(verdict.best == 0);
  CHECK(std::array{pair.wins, pair.losses} == std::array<std::size_t, 2>{6, 1});
  CHECK(pair.test.p == doctest::Approx(2 * 2.0 / 128));
  CHECK(pair.lead == doctest::Approx((6 * 0.05 - 0.025) / 7));
  CHECK(verdict.caution(Limit::shared_sources));

  const analysis::Selection each(results, {.by_dataset = true});
  CHECK(analysis::Analysis(each).ranking().order[0] == 1);
}

TEST_CASE("the catalogue knows the sources that a store does not give") {
  MadeUp results = finding(4, baselines(), {5, 10, 10, 15});
  const std::array names{"keel/glass0", "glass", "keel/yeast4", "keel/glass1"};
  for (std::size_t i = 0; i < names.size(); ++i) results.study.datasets[i].name = names[i];
  for (std::size_t i = 0; i < 3; ++i) results.study.datasets[i].credit = "UCI";
  CHECK(Decided(results).study->source == Indices{0, 0, 2, 3});
}

TEST_CASE("for one table the verdict opens with the model and how good it is") {
  MadeUp results(1, {method("a"), method("b")});
  results.cell = [](const Place& at) { return succeeded({calling(at.method == 0 ? 10 : 15, 5)}); };
  for (const auto& [metric, words] :
       {std::pair("f1", "it finds 75.0% of the positives, and 75.0% of the rows that it flags are positive."),
        {"auc", "it scores a positive above a negative 84.4% of the time."},
        {"precision@20%", "of the 20% of rows that it scores highest, 75.0% are positive, against 20.0% of all rows"},
        {"recall@5%",
         "the 5% of rows that it scores highest hold 18.8% of the positives, where a perfect model would reach about "
         "25.0%."},
        {"tpr@10%", "it can find 75.0% of the positives while it flags at most 10% of the negatives"}}) {
    results.study.metrics = {metric};
    CHECK(Written(results).says(std::string("## Verdict\n\nUse b for set1: ") + words));
  }
}

TEST_CASE("a slight lead counts as none, and the baseline is suggested too") {
  MadeUp results(1, baselines());
  results.cell = [](const Place& at) {
    return succeeded({calling(6 * std::min<std::size_t>(at.method, 2), at.method == 3 && at.split == 0 ? 7 : 8)});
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
  CHECK(Written(results).says("on average, yet the test finds it worse"));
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
  CHECK(Written(results).says("With bags, which itself resamples, further resampling is not shown to help"));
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
