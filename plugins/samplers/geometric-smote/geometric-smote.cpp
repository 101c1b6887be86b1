// Geometric SMOTE (Douzas and Bacao 2019). A new row is drawn evenly from the ball around a positive that reaches to a
// surface point: one of its k nearest positives, its nearest negative, or the nearer of the two. With e the direction
// of that point, and z the draw in the unit ball,
//
//   truncation t:   z is mirrored along e where |t − z·e| > 1, so t = 1 leaves the half that faces the point;
//   deformation d:  the part of z across e shrinks by the factor 1 − d, so d = 1 leaves a line.
//
// With t = 1, d = 1 and positives as surface points the rows lie on SMOTE's lines.
#include <cmath>
#include <string>

#include <skewbench/toolkit/interpolation.hpp>

namespace sb = skewbench;

struct GeometricSmote {
  static constexpr sb::About about{
      .name = "geometric-smote",
      .summary = "New positives in a ball that stops at the nearest negative",
      .citation =
          "Douzas, G. and Bacao, F. (2019), Geometric SMOTE: a geometrically enhanced drop-in replacement for SMOTE, "
          "Information Sciences 501, 118-135, doi:10.1016/j.ins.2019.06.007",
      .uses_threads = true};

  sb::Rate rate;
  int k = 5;
  std::string selection = "combined";
  double truncation = 1;
  double deformation = 0;

  void declare(sb::Parameters& p) {
    p.add("rate", rate, "How many rows to add");
    p.add("k", k, "Nearest positives to choose a surface point from").at_least(1);
    p.add("selection", selection, "The surface point: a near positive, the nearest negative, or the nearer of the two")
        .one_of("combined minority majority");
    p.add("truncation", truncation, "1 keeps the half that faces that point, -1 the other").at_least(-1).at_most(1);
    p.add("deformation", deformation, "0 keeps the ball round, and 1 flattens it to a line").at_least(0).at_most(1);
  }

  // From the centre to a new row, where `reach` goes from the centre to the surface point.
  sb::Row step(const sb::Row& reach, sb::Random& random) const {
    const double radius = reach.norm();
    if (radius == 0) return reach;
    const sb::Row direction = reach / radius;
    sb::Row draw = random.normals(reach.size()).normalized();
    draw *= std::pow(random.uniform(), 1 / static_cast<double>(reach.size()));
    const double along = draw.dot(direction);
    const sb::Row across = draw - along * direction;
    return (std::abs(truncation - along) > 1 ? -along : along) * reach + (1 - deformation) * radius * across;
  }

  sb::Data resample(const sb::DataView& train, sb::Random& random) const {
    const sb::Index count = rate.rows_to_add(train);
    if (count == 0) return train.unchanged();
    const sb::Matrix positives = train.positives();
    const sb::Index used = selection == "majority" ? 0 : sb::toolkit::usable_neighbours(train, k);
    const auto find_positives = [&] { return sb::toolkit::nearest_others(positives, used); };
    const auto find_negatives = [&] {
      return sb::numerics::SearchIndex(sb::toolkit::rows_of(train.x()), train.negative_rows())
          .nearest(train.positive_rows(), 1);
    };
    const auto* near = used > 0 ? &train.shared(find_positives, used) : nullptr;
    const auto* negatives = selection != "minority" ? &train.shared(find_negatives) : nullptr;

    sb::Matrix added(count, train.features());
    sb::Index row = 0;
    for (const sb::Index seed : sb::toolkit::deal(count, sb::Vector::Ones(positives.rows()), random)) {
      const sb::Index partner = near != nullptr ? (*near)(seed, random.index(used)) : seed;
      sb::Row reach = positives.row(partner) - positives.row(seed);
      if (negatives != nullptr) {
        const sb::Row to_negative = train.x().row((*negatives)[seed]) - positives.row(seed);
        if (partner == seed || to_negative.squaredNorm() < reach.squaredNorm()) reach = to_negative;
      }
      added.row(row++) = positives.row(seed) + step(reach, random);
    }
    return train.with_positives(std::move(added));
  }
};

SKEWBENCH_SAMPLER(GeometricSmote)
