// Over-sampling by polynomial fitting (Gazzah and Ben Amara 2008), as Kovács's smote_variants reads it. A line that
// gets c new rows has them at 1/(c + 1), ..., c/(c + 1) of its length. The lines run
//
//   star: from each positive to their mean      bus: from each to the next      mesh: between any two
//
// With `curve`, each feature is fitted by a polynomial in the positive's place, and the rows are evenly spaced on that.
//
// Departures. The rows are dealt out to the lines, so that the total is exact.
#pragma once

#include <skewbench/toolkit/interpolation.hpp>

namespace skewbench::variants {

// `lines` names a line for each new row, in ascending order. ends_of(line) gives the two rows of `points` that it
// joins.
template <class Ends>
Matrix along_lines(const Matrix& points, const Indices& lines, Ends ends_of) {
  Matrix added(std::ssize(lines), points.cols());
  for (auto first = lines.begin(), last = first; first != lines.end(); first = last) {
    last = std::upper_bound(first, lines.end(), *first);
    const auto [from, to] = ends_of(*first);
    for (Index i = 0; i < last - first; ++i) {
      const double share = static_cast<double>(i + 1) / static_cast<double>(last - first + 1);
      added.row(first - lines.begin() + i) = points.row(from) + share * (points.row(to) - points.row(from));
    }
  }
  return added;
}

inline Matrix star(const Matrix& positives, Index count, Random& random) {
  const Index n = positives.rows();
  Matrix points(n + 1, positives.cols());
  points.topRows(n) = positives;
  // Taking a row off first keeps a constant feature exactly as it is.
  points.row(n) = positives.row(0) + (positives.rowwise() - positives.row(0)).colwise().mean();
  return along_lines(points, toolkit::deal(count, Vector::Ones(n), random), [n](Index i) { return std::pair(i, n); });
}

inline Matrix bus(const Matrix& positives, Index count, Random& random) {
  return along_lines(positives, toolkit::deal(count, Vector::Ones(positives.rows() - 1), random),
                     [](Index i) { return std::pair(i, i + 1); });
}

inline Matrix mesh(const Matrix& positives, Index count, Random& random) {
  const Index n = positives.rows();
  const Index pairs = n * (n - 1) / 2;
  // Each pair gets its share. They may be too many to list, so one is drawn from each of `count` equal stretches.
  const Indices order = random.choose(n, n);
  Indices lines(count);
  const double offset = random.uniform();
  const double stretch = static_cast<double>(pairs) / static_cast<double>(count);
  for (Index i = 0; i < count; ++i)
    lines[i] = std::min(pairs - 1, static_cast<Index>((static_cast<double>(i) + offset) * stretch));
  // Around a ring of the positives: first those that are one apart, then two apart, and so on.
  return along_lines(positives, lines,
                     [&](Index line) { return std::pair(order[line % n], order[(line % n + 1 + line / n) % n]); });
}

// Least squares on the polynomials that are orthogonal over n equal steps, which have a three-term recurrence.
inline Matrix curve(const Matrix& positives, Index count, Index degree) {
  const Index n = positives.rows();
  const auto size = static_cast<double>(n);
  Eigen::ArrayXd places(n + count);  // of the positives and then of the new rows, from the middle
  for (Index i = 0; i < n; ++i) places[i] = static_cast<double>(i) - (size - 1) / 2;
  for (Index i = 0; i < count; ++i)
    places[n + i] = (size - 1) * (static_cast<double>(i + 1) / static_cast<double>(count + 1) - 0.5);
  Eigen::ArrayXd before = Eigen::ArrayXd::Zero(n + count);
  Eigen::ArrayXd basis = Eigen::ArrayXd::Ones(n + count);
  Matrix added = positives.row(0).replicate(count, 1);
  for (Index power = 0; power <= std::min(degree, n - 1); ++power) {
    Row coefficients = Row::Zero(positives.cols());
    for (Index i = 0; i < n; ++i) coefficients += basis[i] * (positives.row(i) - positives.row(0));
    coefficients /= basis.head(n).square().sum();
    for (Index i = 0; i < count; ++i) added.row(i) += basis[n + i] * coefficients;
    const auto square = static_cast<double>(power * power);
    before = places * basis - square * (size * size - square) / (4 * (4 * square - 1)) * before;
    before.swap(basis);
  }
  return added;
}

struct PolynomFit {
  static constexpr About about{
      .name = "polynom-fit",
      .summary = "New positives evenly spaced on the lines from each one to their mean",
      .citation =
          "Gazzah, S. and Ben Amara, N. E. (2008), New oversampling approaches based on polynomial fitting for "
          "imbalanced data sets, in IAPR Workshop on Document Analysis Systems, 677-684, doi:10.1109/DAS.2008.74"};

  Rate rate;
  std::string topology = "star";
  int degree = 2;

  void declare(Parameters& p) {
    p.add("rate", rate, "How many rows to add");
    p.add("topology", topology, "Lines to the mean, to the next positive or between any two; or one fitted curve")
        .one_of("star bus mesh curve");
    p.add("degree", degree, "The degree of the curve's polynomials").at_least(1).at_most(10);
  }

  Data resample(const DataView& train, Random& random) const {
    const Index count = rate.rows_to_add(train);
    if (count == 0) return train.unchanged();
    const Matrix positives = train.positives();
    if (positives.rows() == 1) return toolkit::smote(train, count, Vector::Ones(1), 1, random);
    if (positives.rows() == 2)
      train.notice("there are only two positives, so the new rows lie on the line between them.");
    if (topology == "bus" || positives.rows() == 2) return train.with_positives(bus(positives, count, random));
    if (topology == "mesh") return train.with_positives(mesh(positives, count, random));
    if (topology == "curve") return train.with_positives(curve(positives, count, degree));
    return train.with_positives(star(positives, count, random));
  }
};

}  // namespace skewbench::variants
