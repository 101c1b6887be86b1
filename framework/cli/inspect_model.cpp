#include "cli/inspect_model.hpp"

#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "pipeline/model_file.hpp"

namespace skewbench::cli {
namespace {

std::string calibration_of(const pipeline::SavedModel& model) {
  if (!model.calibrator) return "none";
  if (!model.calibrator->knot_scores.empty()) return "isotonic";
  return model.calibrator->intercept == 0 && model.calibrator->slope == 1 ? "log-odds" : "sigmoid";
}

std::string feature_kind(const pipeline::SavedModel& model, std::size_t k) {
  if (model.preparation.target_encoded(k)) return "target-encoded category";
  return model.spec.features[k].categorical() ? "category" : "number";
}

std::string model_as_json(const pipeline::SavedModel& model) {
  nlohmann::ordered_json features = nlohmann::ordered_json::array();
  for (std::size_t k = 0; k < model.spec.features.size(); ++k) {
    const data::FeatureSpec& feature = model.spec.features[k];
    const bool hashed = !feature.salt.empty();
    features.push_back({{"name", feature.name},
                        {"type", feature_kind(model, k)},
                        {"levels", hashed ? std::vector<std::string>() : feature.levels},
                        {"hashed_levels", hashed ? feature.levels.size() : 0}});
  }
  const nlohmann::ordered_json all{{"written_by", model.written_by},
                                   {"classifier", model.classifier},
                                   {"sampler", model.sampler},
                                   {"parameters", model.parameters},
                                   {"rows", model.rows},
                                   {"positives", model.positives},
                                   {"target", model.spec.label.name},
                                   {"positive", model.spec.label.positive},
                                   {"negative", model.spec.label.negative},
                                   {"threshold", model.threshold},
                                   {"calibration", calibration_of(model)},
                                   {"features", features},
                                   {"tuned_for", model.tuned_for}};
  return all.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string inspect_model(const std::filesystem::path& path, bool as_json) {
  const pipeline::SavedModel model = pipeline::read_model(path);
  if (as_json) return model_as_json(model);
  const data::TableSpec& spec = model.spec;
  std::string text = fmt::format("{}: a model of {}{}{}, written by Skewbench {}\n", path.string(), model.sampler,
                                 model.sampler.empty() ? "" : "+", model.classifier, model.written_by);
  const auto line = [&](std::string_view name, const std::string& value) {
    text += fmt::format("  {:<14} {}\n", name, value);
  };
  line("parameters", model.parameters.empty() ? "the defaults" : model.parameters);
  line("trained on",
       fmt::format("{}, with {}", core::counted(model.rows, "row"), core::counted(model.positives, "positive")));
  line("label",
       fmt::format(R"(column "{}": "{}" against "{}")", spec.label.name, spec.label.positive, spec.label.negative));
  line("threshold", fmt::format("a score above {}{}", model.threshold,
                                model.calibrator ? fmt::format(", which is a probability of {:.3g}",
                                                               model.calibrator->probability(model.threshold))
                                                 : ""));
  if (!model.tuned_for.empty()) line("tuned for", model.tuned_for);
  line("calibration", calibration_of(model));
  line("features", std::to_string(spec.features.size()));
  for (std::size_t k = 0; k < spec.features.size(); ++k) {
    const core::Column& column = spec.features[k];
    const pipeline::Feature& feature = model.preparation.features[k];
    text += fmt::format("    {}: {} {}\n", column.name, feature_kind(model, k),
                        column.categorical() ? "of " + core::counted(column.levels.size(), "level")
                                             : fmt::format("from {:g} to {:g}", feature.lowest, feature.highest));
  }
  return core::printable(text);
}

}  // namespace skewbench::cli
