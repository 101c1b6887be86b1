// Checks for studies of more than two classes. Each throws to fail.
#include <cmath>

#include "host/checks/test_bed.hpp"

namespace skewbench::host::checks {
namespace {

std::size_t best_class(const std::vector<double>& scores, std::size_t row, std::size_t classes) {
  const std::span<const double> own = std::span(scores).subspan(row * classes, classes);
  return std::ranges::max_element(own) - own.begin();
}

void finds_each_class(const TestBed& bed) {
  // Balanced, so that a method which leans to the larger classes is not blamed for it.
  const Problem problem({.positives = 60, .negatives = 60, .shift = 4, .further = {60, 60}});
  const core::Samples& test = problem.test;
  const std::vector<double> scores = Trained(bed, problem).scores();
  std::vector<int> lead(test.classes);  // of right answers over wrong ones
  for (std::size_t i = 0; i < test.y.size(); ++i)
    lead[test.y[i]] += best_class(scores, i, test.classes) == test.y[i] ? 1 : -1;
  for (std::size_t label = 0; label < lead.size(); ++label)
    require(
        lead[label] > 0,
        "On four well-separated classes most rows of class {} scored higher for another. Column c must be the score "
        "of the class c.",
        label);
}

std::uint8_t class_of_nearest(const core::Samples& train, std::span<const double> row) {
  std::vector<double> distances(train.y.size());
  for (std::size_t i = 0; i < distances.size(); ++i)
    for (std::size_t j = 0; j < row.size(); ++j) distances[i] += std::pow(train.x.row(i)[j] - row[j], 2);
  return train.y[std::ranges::min_element(distances) - distances.begin()];
}

void labels_each_class(const TestBed& bed) {
  const Problem problem({.shift = 4, .further = bed.shape.further});
  Remarks unread;
  const core::Samples added = bed.method.open(problem.train).resample(bed.given.settings, 1, unread).added;
  std::vector<int> made(problem.train.classes);
  std::vector<int> astray(made.size());
  for (std::size_t i = 0; i < added.y.size(); ++i) {
    ++made[added.y[i]];
    if (class_of_nearest(problem.train, added.x.row(i)) != added.y[i]) ++astray[added.y[i]];
  }
  // Some samplers aim at the boundary, so only a clear majority on the far side is a fault.
  for (std::size_t label = 0; label < made.size(); ++label)
    require(4 * astray[label] <= 3 * made[label],
            "On four well-separated classes {} of the {} new rows of class {} lie among another class.", astray[label],
            made[label], label);
}

void tells_classes_apart(const TestBed& two) {
  const TestBed bed = two.with_more_classes();
  if (bed.subject.method.kind == Kind::sampler)
    labels_each_class(bed);
  else
    finds_each_class(bed);
}

void tiny_classes(const TestBed& bed) { bed.with_more_classes().outcome(Problem({.further = {1, 2}})); }

// The two-class problems that the host makes of classes with 90, 30, 2 and 1 rows, where they are unlike the usual.
void parts_of_classes(const TestBed& bed) {
  for (const auto& [positives, negatives] : {std::pair<std::size_t, std::size_t>{90, 33}, {1, 122}, {1, 2}}) {
    try {
      bed.outcome(Problem({.positives = positives, .negatives = negatives}));
    } catch (const MethodError& error) {
      require(false, "With classes of {} and {} rows, as in one part of a study of more classes: {}", positives,
              negatives, error.what());
    }
  }
}

}  // namespace

std::vector<Check> class_checks(const Description& method) {
  constexpr bool always = true;
  constexpr bool only_warns = true;
  return {{"classes", "tells four classes apart", method.classes, tells_classes_apart},
          {"tiny-classes", "copes with classes of one and two rows", method.classes, tiny_classes},
          {"class-parts", "copes with the two-class parts of more classes: one positive, or mostly positives", always,
           parts_of_classes, only_warns}};
}

}  // namespace skewbench::host::checks
