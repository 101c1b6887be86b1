// The JSON columns of a store.
#pragma once

#include "core/json.hpp"
#include "store/layout.hpp"

namespace skewbench::core {

NLOHMANN_JSON_SERIALIZE_ENUM(Protocol::Scheme, {{Protocol::Scheme::folds, "folds"},
                                                {Protocol::Scheme::given_folds, "given_folds"},
                                                {Protocol::Scheme::draws, "draws"},
                                                {Protocol::Scheme::time_blocks, "time_blocks"},
                                                {Protocol::Scheme::holdout, "holdout"}})
NLOHMANN_JSON_SERIALIZE_ENUM(DatasetInfo::State, {{DatasetInfo::State::present, "present"},
                                                  {DatasetInfo::State::missing, "missing"},
                                                  {DatasetInfo::State::not_public, "not_public"}})
SKEWBENCH_RECORD(Named, name, value)
SKEWBENCH_RECORD(Protocol, kind, folds, repeats, train, tune, test, grouped)
NLOHMANN_JSON_SERIALIZE_ENUM(Level, {{Level::notice, "notice"}, {Level::warning, "warning"}, {Level::doubt, "doubt"}})
SKEWBENCH_RECORD(Finding, code, text, columns, level, figures)
SKEWBENCH_RECORD(Difficulty, examined, safe, borderline, rare, outlier, overlap)
SKEWBENCH_RECORD(DatasetInfo, name, state, reason, rows, features, positives, positive, hash, credit, protocol,
                 findings, target, time, holdout, source, sat_out, difficulty, altered_of, condition, gaps_filled,
                 weighted, classes, class_rows)
SKEWBENCH_RECORD(Part, name, plugin, parameters, citation, defaults, wraps, resamples, log_odds, varied_of, varied,
                 saves, also_varied, own_code)
SKEWBENCH_RECORD(MethodInfo, name, sampler, classifier)
SKEWBENCH_RECORD(Published, dataset, method, metric, mean, sd, best_at)
SKEWBENCH_RECORD(Outline, title, text, seed, scale, tune_on_test, tune_folds, tune_metric, metrics, datasets, methods,
                 published, provenance, inputs, control, rope, tune_trials, request, names, origin)
SKEWBENCH_RECORD(FileRead, path, sha256)
SKEWBENCH_RECORD(Cell, skips, reads)  // its extras: the members that have no column
SKEWBENCH_RECORD(Fact, of_sampler, name, value)
SKEWBENCH_RECORD(WrittenList, name, values)

}  // namespace skewbench::core

namespace skewbench::store {

template <class T>
std::string encode(const T& value) {
  return nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

// Throws std::invalid_argument for text that encode() did not write.
template <class T>
T decode(std::string_view text) try {
  return nlohmann::json::parse(text).get<T>();
} catch (const nlohmann::json::exception& error) {
  throw std::invalid_argument(error.what());
}

}  // namespace skewbench::store
