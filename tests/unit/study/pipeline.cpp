#include <doctest/doctest.h>

#include <cmath>
#include <numeric>

#include "core/random.hpp"
#include "host/registry.hpp"
#include "pipeline/pipeline.hpp"
#include "store/store.hpp"
#include "study/spec.hpp"
#include "study/study.hpp"
#include "support.hpp"

namespace skewbench {
namespace {

const host::Registry& registry() {
  static const host::Registry found = host::discover();
  return found;
}

study::Entry entry(host::Kind kind, std::string_view spec) {
  return study::make_entry(kind, study::parse_spec(kind, spec, "here", registry()), registry());
}

TEST_CASE("a missing value takes the training mean or mode, and a level that training lacks is all zeros") {
  core::Dataset dataset;
  dataset.columns = {{"size", {}}, {"colour", {"blue", "green", "red"}}, {"constant", {}}};
  dataset.values = {1, 2, 0.1, 3, 2, 0.1, NAN, 0, 0.1, NAN, NAN, 0.1, 1000, 1, 7};
  dataset.labels = {0, 0, 1, 0, 1};
  const pipeline::Preparation preparation = pipeline::learn_preparation(dataset, {0, 1, 2}, core::Scale::standard);
  const core::Matrix test = preparation.encode(dataset, {3, 4}).x;
  CHECK(std::vector(test.values.begin(), test.values.end()) == std::vector<double>{0, 0, 1, 0, 998, 0, 0, 0});
  CHECK(preparation.decode(preparation.encode(dataset, {1}).x.row(0)) == std::vector<double>{3, 2, 0.1});
}

TEST_CASE("over-sampling never yields a fractional category") {
  core::Dataset dataset;
  dataset.columns = {{"colour", {"blue", "green", "red"}}, {"size", {}}};
  core::Random random(1);
  for (int row = 0; row < 80; ++row) {
    dataset.values.insert(dataset.values.end(), {static_cast<double>(random.index(3)), random.uniform()});
    dataset.labels.push_back(row % 8 == 0 ? 1 : 0);
  }
  for (const char* name : {"smote", "pdfos"}) {
    const study::Entry sampler = entry(host::Kind::sampler, name);
    const pipeline::Recipe& recipe = sampler.settings[0];
    const host::Code code({{recipe.uses().front(), "here"}}, process::Limits().starting());
    pipeline::Pipeline pipeline(dataset, dataset.all_rows(), {}, {core::Scale::standard, code, 1}, [](auto) {});
    const core::Matrix& added = pipeline.resample(recipe.samplers).after(1).rows.x;
    REQUIRE(added.rows == 140);
    for (std::size_t row = 80; row < added.rows; ++row) {
      CHECK(std::ranges::count(added.row(row).first(3), 1) == 1);
      CHECK(std::ranges::count(added.row(row).first(3), 0) == 2);
    }
  }
}

TEST_CASE("settings count with the first-written parameter slowest, and run with the first-declared slowest") {
  const study::Study study = study::build_study(
      {"study.toml", "data = 'glass'\nclassifiers.svm = { weight = [2, 3], C = 5, gamma = [7, 8, 9] }"}, registry());
  const study::Entry& svm = study.grid.classifiers.at(0);
  std::vector<double> weights;
  weights.reserve(svm.settings.size());
  for (const pipeline::Recipe& recipe : svm.settings) weights.push_back(recipe.weight.value());
  CHECK(weights == std::vector<double>{2, 2, 2, 3, 3, 3});
  CHECK(svm.order == std::vector<std::uint32_t>{0, 3, 1, 4, 2, 5});
}

TEST_CASE("a spec keeps a path's slashes and a JSON value's commas, and tells 1 from 1.0") {
  const study::Entry bridged =
      entry(host::Kind::classifier, R"(mine:python=a/b.py:C,sizes=[5,5],share=1/1.0,word="x/y")");
  REQUIRE(bridged.settings.size() == 2);
  std::vector<std::string> texts;
  for (const pipeline::Recipe& recipe : bridged.settings)
    for (const host::Value& value : recipe.classifier.settings.values) texts.push_back(value.text);
  CHECK(texts == std::vector<std::string>{"a/b.py:C", "1", "[5,5]", "\"x/y\"", "a/b.py:C", "1.0", "[5,5]", "\"x/y\""});
}

TEST_CASE("a store gives back what was committed, and nothing else") {
  const testing::Scratch scratch;
  store::Layout layout;
  layout.outline.datasets.emplace_back().name = "'); DROP TABLE cells; --";
  layout.outline.methods.emplace_back();
  layout.splits = {{{0, 0, 8, {4, 9}, {1, 0}}, {0, 1, 8, {1, 2}, {0, 1}}}};
  layout.series = {{0, 0, {"a", "b", "c", "d"}, {{"C", {"1", "10"}}}, {}}};
  const core::Cell cell{core::Status::ok, "", {{1, {}, 0.25, {0.1, -3e-300}, {{true, "sigma", 0.9}}, {}}}, {"hm"}, 2};
  {
    store::Store written(scratch.path() / "results.db", true);
    written.set_layout(layout);
    written.put(layout.series[0].ingredients.key(), {0, 1}, cell);
    written.commit();
    written.put(layout.series[0].ingredients.key(), {0, 0}, cell);
  }
  const store::Store read(scratch.path() / "results.db", false);
  CHECK(read.outline().datasets.at(0).name == layout.outline.datasets[0].name);
  CHECK(read.splits(0).at(0).row_numbers == layout.splits[0][0].row_numbers);
  const std::vector<core::Cell> cells = read.cells(0, 0);
  CHECK(cells.at(0).status == core::Status::missing);
  const core::Trial& trial = cells.at(1).trials.at(0);
  CHECK(trial.scores == cell.trials[0].scores);
  CHECK(trial.facts.at(0).value == 0.9);
  CHECK(core::describe(trial.choices) == "C=10");
}

}  // namespace
}  // namespace skewbench
