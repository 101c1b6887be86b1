// A comparison as the user asked for it, checked against the installed methods. No data has been read yet.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/outline.hpp"
#include "core/scale.hpp"
#include "data/source.hpp"
#include "study/conditions.hpp"
#include "study/input/request.hpp"
#include "study/methods/grid.hpp"
#include "tuning/nested.hpp"

namespace skewbench::study {

inline constexpr std::uint32_t most_folds = 100'000;
inline constexpr std::uint32_t most_repeats = 100'000;

struct DataEntry {
  data::Source source;
  core::Protocol protocol;
  Grid grid;  // the study's, with this entry's own lists
  std::string place;
  std::string cut_from{};  // its key `source`: the table that it shares with other entries
  Condition condition{};
};

struct Study {
  std::string name;  // for the default result folder
  std::string title;
  std::string text;
  Request request;
  std::vector<std::filesystem::path> files;  // those that the study itself was read from

  std::uint64_t seed = 1;
  core::Scale scale = core::Scale::standard;
  tuning::Goal tuning;
  std::vector<stats::Metric> metrics{stats::Metric::auc, stats::Metric::ap, stats::Metric::gmean, stats::Metric::f1};
  bool metrics_given = false;  // by the user, and not by default or by a preset
  process::Limits limits;

  std::string preset;
  std::string control;
  double rope = 0.01;
  std::vector<std::string> notices;

  Grid grid;
  std::vector<Method> methods;
  std::vector<DataEntry> data;
  std::vector<core::Published> published;
  std::vector<Condition> conditions;
  std::vector<core::Named> names;            // as the outline has them
  std::vector<std::filesystem::path> reuse;  // result folders to take cells from

  // One that is reported or tuned on, and needs probabilities.
  std::optional<stats::Metric> metric_of_probabilities() const;

  // Those that the methods use, as each data set has them.
  std::vector<const Entry*> entries() const;
};

// The one way to a study, from a file, from flags, or from both. Anything unknown or malformed is refused at its place.
// The registry must outlive the study.
Study build_study(const Request& request, const host::Registry& registry);

}  // namespace skewbench::study
