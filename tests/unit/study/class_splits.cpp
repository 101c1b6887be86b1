// Splits of more than two classes, of which some are tiny.
#include <doctest/doctest.h>

#include <set>

#include "core/error.hpp"
#include "core/random.hpp"
#include "study/splits.hpp"

namespace skewbench::study {
namespace {

core::Dataset with_class_sizes(const std::vector<std::size_t>& sizes, core::Random& random) {
  core::Dataset dataset;
  dataset.classes.resize(sizes.size(), "k");
  for (std::size_t label = 0; label < sizes.size(); ++label)
    dataset.labels.insert(dataset.labels.end(), sizes[label], label);
  random.shuffle(dataset.labels);
  return dataset;
}

// One large class, and several of one to four rows.
std::vector<std::size_t> lopsided_sizes(core::Random& random) {
  std::vector<std::size_t> sizes(7 + random.index(5));
  for (std::size_t& size : sizes) size = 1 + random.index(4);
  sizes[random.index(sizes.size())] = 40 + random.index(40);
  return sizes;
}

std::size_t count_classes_in(const core::Dataset& dataset, const core::Rows& rows) {
  const core::Labels labels = labels_of(dataset, rows);
  return std::set(labels.begin(), labels.end()).size();
}

TEST_CASE("tiny classes lower no number of folds, are spread evenly, and leave two classes in every part") {
  core::Random random(1);
  for (std::uint32_t trial = 0; trial < 100; ++trial) {
    const std::vector<std::size_t> sizes = lopsided_sizes(random);
    core::Dataset dataset = with_class_sizes(sizes, random);
    const bool grouped = trial % 2 == 1;
    for (std::size_t row = 0; grouped && row < dataset.rows(); ++row)
      dataset.groups.push_back(10 * dataset.labels[row] + random.index(10));
    const core::Protocol protocol = settle_protocol(dataset, {.folds = 5});
    REQUIRE(protocol.folds == 5);
    std::vector<int> tested(dataset.rows());
    for (std::uint32_t fold = 0; fold < 5; ++fold) {
      const Seeds seeds{trial, 0, fold};
      const Partition outer = outer_split(dataset, protocol, seeds);
      CHECK(count_classes_in(dataset, outer.test) >= 2);
      for (const std::uint32_t row : outer.test) ++tested[row];
      const auto in_test = core::class_sizes(labels_of(dataset, outer.test), sizes.size());
      for (std::size_t label = 0; !grouped && label < sizes.size(); ++label)
        CHECK((in_test[label] == sizes[label] / 5 || in_test[label] == (sizes[label] + 4) / 5));
      std::set<std::uint32_t> trained;
      for (const std::uint32_t row : grouped ? outer.train : core::Rows()) trained.insert(dataset.groups[row]);
      CHECK(
          std::ranges::none_of(outer.test, [&](auto row) { return grouped && trained.contains(dataset.groups[row]); }));

      REQUIRE(count_inner_splits(dataset, outer, 3) == 3);
      for (std::uint32_t inner = 0; inner < 3; ++inner)
        CHECK(count_classes_in(dataset, inner_split(dataset, outer, 3, inner, seeds).test) >= 2);
    }
    CHECK(tested == std::vector<int>(dataset.rows(), 1));
  }
}

TEST_CASE("draws of many classes have their sizes, and may take every row once") {
  core::Random random(2);
  for (std::uint32_t trial = 0; trial < 50; ++trial) {
    const core::Dataset dataset = with_class_sizes(lopsided_sizes(random), random);
    const auto rest = static_cast<std::uint32_t>(dataset.rows() - 30);
    const Partition parts = outer_split(dataset, {core::Protocol::Scheme::draws, 1, 1, rest, 13, 17}, {trial});
    CHECK(std::array{parts.train.size(), parts.tune.size(), parts.test.size()} ==
          std::array<std::size_t, 3>{rest, 13, 17});
    std::set<std::uint32_t> all;
    for (const core::Rows* part : {&parts.train, &parts.tune, &parts.test}) all.insert(part->begin(), part->end());
    CHECK(all.size() == dataset.rows());
  }
}

TEST_CASE("a block in time needs any two classes") {
  core::Dataset dataset;
  dataset.classes = {"a", "b", "c"};
  dataset.labels = {0, 0, 1, 1, 2, 2, 2, 0, 0};
  dataset.times = {0, 1, 2, 3, 4, 5, 6, 7, 8};
  CHECK(settle_protocol(dataset, {.folds = 2}).folds == 2);
  dataset.labels[3] = 2;
  CHECK_THROWS_WITH_AS(settle_protocol(dataset, {.folds = 2}),
                       doctest::Contains("block 2 of 3 in time has only the class \"c\""), core::Refusal);
}

}  // namespace
}  // namespace skewbench::study
