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

core::Dataset five_rows() {
  core::Dataset dataset;
  dataset.columns = {{"size", {}}, {"colour", {"blue", "green", "red"}}, {"constant", {}}};
  dataset.values = {1, 2, 0.1, 3, 2, 0.1, NAN, 0, 0.1, NAN, NAN, NAN, 1000, 1, 7};
  dataset.labels = {0, 0, 1, 0, 1};
  return dataset;
}

std::vector<double> last_rows(const pipeline::Preparation& preparation) {
  const core::Matrix rows = preparation.encode(five_rows(), {3, 4}).x;
  return {rows.values.begin(), rows.values.end()};
}

TEST_CASE("a gap takes the training mean or mode, and is marked where training has gaps; a new level is all zeros") {
  core::Dataset dataset = five_rows();
  CHECK(last_rows(pipeline::learn_preparation(dataset, {0, 1, 2}, core::Scale::standard)) ==
        std::vector<double>{0, 0, 1, 0, 1, 998, 0, 0, 0, 0});
  dataset.fill_gaps = true;
  CHECK(last_rows(pipeline::learn_preparation(dataset, {0, 1, 2}, core::Scale::standard)) ==
        std::vector<double>{0, 0, 1, 0, 998, 0, 0, 0});
}

TEST_CASE("a raw row keeps its units and its gaps, and numbers the training levels alone") {
  const std::vector<double> rows = last_rows(pipeline::learn_raw_preparation(five_rows(), {0, 1, 2}));
  CHECK(std::isnan(rows.at(0)));
  CHECK(std::vector(rows.begin() + 1, rows.end()) == std::vector<double>{1, 0.1, 1000, -1, 7});
}

core::Samples random_rows(std::size_t count, std::size_t columns, core::Random& random) {
  core::Samples rows{core::Matrix(count, columns), core::Labels(count)};
  for (double& value : rows.x.values) value = random.uniform();
  for (std::uint8_t& label : rows.y) label = random.index(2);
  return rows;
}

TEST_CASE("a parent is the nearest row of its class, as by brute force") {
  core::Random random(1);
  for (const auto& [count, columns] : {std::pair(200, 12), std::pair(3000, 2)}) {
    const core::Samples real = random_rows(count, columns, random);
    const core::Samples added = random_rows(50, columns, random);
    core::Rows parents(50, pipeline::new_row);
    pipeline::find_parents(real, added, parents);
    for (std::size_t i = 0; i < parents.size(); ++i) {
      std::vector<double> distances(count);
      for (int row = 0; row < count; ++row) {
        if (real.y[row] != added.y[i]) distances[row] = HUGE_VAL;
        for (int j = 0; j < columns; ++j) distances[row] += std::pow(real.x.row(row)[j] - added.x.row(i)[j], 2);
      }
      CHECK(parents[i] == std::ranges::min_element(distances) - distances.begin());
    }
  }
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
