// A member that is added here needs no new format, as long as its default gives an older model its old scores.
#include "pipeline/model_format.hpp"

#include "core/bytes.hpp"
#include "core/json.hpp"

namespace skewbench::formats {
SKEWBENCH_RECORD(Notation, decimal, grouped)
SKEWBENCH_RECORD(NumberStyle, notation, amounts, unit)
}  // namespace skewbench::formats

namespace skewbench::data {
SKEWBENCH_RECORD(Usual, matters, filled, has_zeros, lowest, highest, small, large, floor, ceiling, is_count, shares)
SKEWBENCH_RECORD(FeatureSpec, name, levels, position, style, gap_level, missing, usual, salt)
SKEWBENCH_RECORD(LabelSpec, name, position, positive, negative, rest, classes, comparisons, negatives, missing,
                 all_classes)
SKEWBENCH_RECORD(WeightSpec, name, position, style, factor)
SKEWBENCH_RECORD(Layout, named, sparse, from_zero, width, separator, notation, encoding)
SKEWBENCH_RECORD(TableSpec, features, label, layout, missing, weights)
}  // namespace skewbench::data

namespace skewbench::stats {
NLOHMANN_JSON_SERIALIZE_ENUM(Calibration, {{Calibration::none, "none"},
                                           {Calibration::sigmoid, "sigmoid"},
                                           {Calibration::isotonic, "isotonic"},
                                           {Calibration::if_needed, "if_needed"}})
SKEWBENCH_RECORD(Bins, edges, levels, means, shares, rows)
}  // namespace skewbench::stats

namespace skewbench::pipeline {

NLOHMANN_JSON_SERIALIZE_ENUM(Scheme, {{Scheme::whole, "whole"}, {Scheme::ovr, "ovr"}, {Scheme::ovo, "ovo"}})
SKEWBENCH_RECORD(Decomposition, classes, scheme, log_odds, parts, absent)
SKEWBENCH_RECORD(Feature, fill, offset, spread, lowest, highest, levels, shows_gaps)
SKEWBENCH_RECORD(TargetEncoding, codes, width)
SKEWBENCH_RECORD(Preparation, features, encodings, raw)
SKEWBENCH_RECORD(Baseline, features, encoded_means, own_scores, inner_scores, inner_auc, group)
SKEWBENCH_RECORD(SavedModel, written_by, classifier, sampler, parameters, rows, positives, spec, preparation, threshold,
                 calibrator, shifted, tuned_for, calibration, independent_rows, offsets, labels, decompositions,
                 baseline)

std::string encode_model(const SavedModel& model) {
  return core::pack(nlohmann::json::to_cbor(nlohmann::json(model)), model.states);
}

std::optional<SavedModel> decode_model(std::string_view body, std::uint32_t format) try {
  if (format > model_format) return std::nullopt;
  nlohmann::json members;
  std::vector<std::string> states;
  if (format < model_format) {
    members = migrate_model(body, states);
  } else {
    std::string cbor;
    core::Unpacker{body}(cbor, states);
    members = nlohmann::json::from_cbor(cbor);
  }
  auto model = members.get<SavedModel>();
  model.states = std::move(states);

  // To pass over a member could change the scores.
  for (const nlohmann::json& change : nlohmann::json::diff(members, nlohmann::json(model)))
    if (change.at("op") == "remove") return std::nullopt;
  return model;
} catch (const nlohmann::json::exception& error) {
  throw std::out_of_range(error.what());
}

}  // namespace skewbench::pipeline
