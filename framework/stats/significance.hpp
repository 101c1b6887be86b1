// Tests of whether methods differ, after Demšar, "Statistical comparisons of classifiers over multiple data sets",
// JMLR 7, 2006. Every p is two-sided unless it is a tail.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace skewbench::stats {

struct Test {
  double statistic = 0;
  double p = 1;
  bool positive = false;  // the side that a test of differences takes
};

struct Range {
  double low = 0;
  double high = 0;
};

// Rounds to 1e-12, so that the order of a sum cannot break a tie.
double rounded(double score);

// 1 for the highest score; ties share the mean of their ranks.
std::vector<double> ranks(std::span<const double> scores);

// From scores[data set][method].
std::vector<double> mean_ranks(std::span<const std::vector<double>> scores);

// Friedman's chi-squared without a correction for ties, and the F that Iman and Davenport derive from it. Where
// every data set ranks the methods alike F is unbounded, and its p is the exact chance of such agreement.
Test friedman(std::span<const double> mean_ranks, std::size_t datasets);
Test iman_davenport(std::span<const double> mean_ranks, std::size_t datasets);

// Nemenyi's: the least gap between two mean ranks that is significant at `alpha`.
double critical_difference(std::size_t methods, std::size_t datasets, double alpha);

// The signed-rank test, with zeros dropped. The statistic is the smaller rank sum. The p is exact over all sign flips
// up to 200 differences, and from the normal approximation beyond.
Test wilcoxon(std::span<const double> differences);

// The fewest data sets on which Wilcoxon's test can reach `alpha` after Holm's correction for this many pairs.
std::size_t datasets_needed(std::size_t pairs, double alpha);

double student_cdf(double t, double degrees_of_freedom);

// The standard error of a mean over overlapping training sets (Nadeau and Bengio, Machine Learning 52, 2003), and the
// 95% interval and t-test that follow. With a ratio of 0 they are the usual ones. Each needs two values.
double corrected_error(std::span<const double> values, double test_rows_per_training_row);
Range corrected_interval(std::span<const double> values, double test_rows_per_training_row);
Test corrected_t(std::span<const double> differences, double test_rows_per_training_row);

// The chance of a value this high or higher: from a normal distribution with a mean of 0, and from a gamma distribution
// with a mean of 1.
double normal_tail(double value, double variance);
double gamma_tail(double value, double variance);

// The p that any of these hypotheses is false (Simes, Biometrika 73, 1986). Unlike Bonferroni's, it does not grow when
// the same test is repeated.
double simes(std::vector<double> p);

// Holm's step-down adjustment, in the order given.
std::vector<double> holm(std::span<const double> p);

}  // namespace skewbench::stats
