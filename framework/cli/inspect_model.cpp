#include "cli/inspect_model.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "cli/study_flags.hpp"
#include "core/text.hpp"
#include "effects/coefficients.hpp"

namespace skewbench::cli {
namespace {

using Equations = std::vector<effects::Equation>;

std::string calibration_of(const pipeline::SavedModel& model) {
  if (!model.calibrator) return "none";
  const core::Calibrator& first =
      model.calibrator->by_class.empty() ? *model.calibrator : model.calibrator->by_class[0];
  if (!first.knot_scores.empty()) return "isotonic";
  return first.intercept == 0 && first.slope == 1 ? "log-odds" : "sigmoid";
}

std::string feature_kind(const pipeline::SavedModel& model, std::size_t k) {
  if (model.preparation.target_encoded(k)) return "target-encoded category";
  return model.spec.features[k].categorical() ? "category" : "number";
}

// All else is shown without the classifier's plugin.
Equations equations_of(const pipeline::SavedModel& model) {
  const host::Registry& registry = find_methods();
  const host::Description* method = registry.find(host::Kind::classifier, model.classifier);
  if (method == nullptr || !method->exports) return {};
  try {
    return effects::equations(pipeline::load_model(model, *method));
  } catch (const host::MethodError& error) {
    tell(fmt::format("Any coefficients are left out: {}.", error.what()));
    return {};
  }
}

nlohmann::ordered_json equations_as_json(const Equations& equations) {
  constexpr std::array kinds{"unit", "gap", "level", "code"};
  nlohmann::ordered_json all = nlohmann::ordered_json::array();
  for (const effects::Equation& equation : equations) {
    nlohmann::ordered_json terms = nlohmann::ordered_json::array();
    for (const auto& [feature, kind, level, value] : equation.terms)
      terms.push_back({{"feature", feature},
                       {"kind", kinds.at(static_cast<std::size_t>(kind))},
                       {"level", level},
                       {"value", value}});
    all.push_back({{"class", equation.name}, {"intercept", equation.intercept}, {"terms", terms}});
  }
  return all;
}

std::string model_as_json(const pipeline::SavedModel& model, const Equations& equations) {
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
                                   {"tuned_for", model.tuned_for},
                                   {"classes", model.spec.label.names()},
                                   {"offsets", model.offsets},
                                   {"coefficients", equations_as_json(equations)}};
  return all.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

std::string fact_line(std::string_view name, const std::string& value) {
  return fmt::format("  {:<14} {}\n", name, value);
}

std::string decision_lines(const pipeline::SavedModel& model) {
  const data::LabelSpec& label = model.spec.label;
  const std::string rows = core::counted(model.rows, "row");
  if (model.class_count() > 2) {
    const std::string offsets = fmt::format(", after adding the offsets {:.4g}", fmt::join(model.offsets, ", "));
    return fact_line("trained on", rows) +
           fact_line("label", fmt::format(R"(column "{}": "{}")", label.name, fmt::join(label.names(), "\", \""))) +
           fact_line("predicts", "the class with the highest score" + (model.offsets.empty() ? "" : offsets));
  }
  std::string threshold = fmt::format("a score above {}", model.threshold);
  if (model.calibrator)
    threshold += fmt::format(", which is a probability of {:.3g}", model.calibrator->probability(model.threshold));
  return fact_line("trained on", fmt::format("{}, with {}", rows, core::counted(model.positives, "positive"))) +
         fact_line("label",
                   fmt::format(R"(column "{}": "{}" against "{}")", label.name, label.positive, label.negative)) +
         fact_line("threshold", threshold);
}

std::string term_line(const effects::Term& term, const std::string& value) {
  using Kind = effects::Term::Kind;
  const auto& [feature, kind, level, exact] = term;
  if (kind == Kind::unit) return fmt::format("    {}: {} times its value\n", feature, value);
  if (kind == Kind::code)
    return fmt::format("    {}: {} times its target code{}{}\n", feature, value, level.empty() ? "" : " for ", level);
  return fmt::format("    {} {}: {}\n", feature, level.empty() ? "missing" : "= " + level, value);
}

std::string equation_lines(const effects::Equation& equation) {
  // A column far from 0 gives a large intercept, which its term must cancel.
  const int digits = 6 + static_cast<int>(std::log10(std::clamp(std::abs(equation.intercept), 1.0, 1e11)));
  const auto rounded = [&](double value) { return fmt::format("{:.{}g}", value, digits); };
  std::string text =
      fact_line("coefficients", fmt::format("the score of {} is the sum of those that apply", equation.name));
  text += fmt::format("    always: {}\n", rounded(equation.intercept));
  for (const effects::Term& term : equation.terms) text += term_line(term, rounded(term.value));
  return text;
}

}  // namespace

std::string inspect_model(const std::filesystem::path& path, bool as_json) {
  const pipeline::SavedModel model = pipeline::read_model(path);
  const Equations equations = equations_of(model);
  if (as_json) return model_as_json(model, equations);
  const data::TableSpec& spec = model.spec;
  std::string text = fmt::format("{}: a model of {}{}{}, written by Skewbench {}\n", path.string(), model.sampler,
                                 model.sampler.empty() ? "" : "+", model.classifier, model.written_by);
  text += fact_line("parameters", model.parameters.empty() ? "the defaults" : model.parameters);
  text += decision_lines(model);
  if (!model.tuned_for.empty()) text += fact_line("tuned for", model.tuned_for);
  text += fact_line("calibration", calibration_of(model));
  text += fact_line("features", std::to_string(spec.features.size()));
  for (std::size_t k = 0; k < spec.features.size(); ++k) {
    const core::Column& column = spec.features[k];
    const pipeline::Feature& feature = model.preparation.features[k];
    text += fmt::format("    {}: {} {}\n", column.name, feature_kind(model, k),
                        column.categorical() ? "of " + core::counted(column.levels.size(), "level")
                                             : fmt::format("from {:g} to {:g}", feature.lowest, feature.highest));
  }
  for (const effects::Equation& equation : equations) text += equation_lines(equation);
  return core::printable(text);
}

}  // namespace skewbench::cli
