// The tables, figures and data files of a timing. Their names differ from a run's, so both can share a folder.
#pragma once

#include <array>
#include <filesystem>

#include "core/cell.hpp"

namespace skewbench::report {

constexpr std::array<std::string_view, 3> timed_stages{"resample", "fit", "score"};

// One stage on one number of training rows. The figures hold only if the status is ok.
struct Timing {
  std::size_t rows = 0;
  core::Status status = core::Status::missing;
  std::string reason{};
  double median = 0;  // seconds of wall time, as are the next four
  double fastest = 0;
  double slowest = 0;
  double deviation = 0;
  double spread = 0;       // the median distance from the median, which one slow call does not move
  double cpu_seconds = 0;  // the median
  std::uint64_t peak_bytes = 0;
  std::uint64_t added_bytes = 0;
};

// One stage of one method.
struct Growth {
  std::string method;             // "smote" or "smote+svm", with the values taken from lists: "svm (C=10)"
  std::string stage;              // one of timed_stages
  std::vector<Timing> timings{};  // by growing rows
  bool in_python = false;
};

struct TimedMethod {
  std::string name;
  std::vector<std::size_t> growths;  // one for each of its stages; methods share their sampler's
  bool in_python = false;            // any stage is
};

struct TimedSet {
  std::string name;
  std::size_t features = 0;
  std::size_t test_rows = 0;
  std::vector<std::size_t> sizes{};
  std::vector<Growth> growths{};
  std::vector<TimedMethod> methods{};
};

struct Timings {
  int runs = 0;
  std::vector<TimedSet> sets;
  std::vector<std::string> provenance;  // what the methods say that they run on
  std::vector<std::string> notices;     // the methods' own, and each failure
  bool complete = true;
  std::string json;  // Google Benchmark's
};

// Every file that write_timings() may replace, for this many data sets.
std::vector<std::filesystem::path> timing_files(const std::filesystem::path& folder, std::size_t sets);

// Returns the tables for a terminal of this width.
std::string write_timings(const Timings& timings, const std::filesystem::path& folder, std::size_t width);

}  // namespace skewbench::report
