#include "jobs/export.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/apply/spellings.hpp"
#include "data/findings.hpp"
#include "onnx/inputs.hpp"
#include "onnx/model.hpp"

namespace skewbench::jobs {
namespace {

core::Findings findings_of_export(const data::TableSpec& spec) {
  core::Findings findings;
  data::Names categories;
  data::Names quoted;  // all of them, since the caller must know each input's type
  data::Names hashed;
  for (std::size_t k = 0; k < spec.features.size(); ++k) {
    const std::string& name = spec.features[k].name;
    if (spec.features[k].categorical()) {
      categories.push_back(name);
      quoted.push_back(formats::shown(name));
    }
    if (!spec.features[k].salt.empty()) hashed.push_back(name);
    if (const std::string input = onnx::input_name(spec, k); input != name)
      data::note(findings, "export", {name}, "Column {} has the name of an output, so its input is called {}.",
                 formats::shown(name), formats::shown(input));
  }
  if (!categories.empty())
    data::note(findings, "export", categories,
               "Pass {} as text, even where the values are numbers. Trim that text, and spell it as in training. "
               "Unlike predict, the export takes a value with stray spaces or mixed capitals for a new one, and "
               "gives it another score without a word.",
               core::join(quoted, ", "));
  if (!hashed.empty())
    data::note(findings, "export", hashed,
               "The export holds the levels of {}, of which the model has only hashes. Guard it as you do the data.",
               formats::listed(hashed));
  return findings;
}

}  // namespace

Exported export_model(const pipeline::LiveModel& live, data::SpecReader* levels) {
  if (!live.method.exports)
    throw core::Refusal(
        "A model of {} cannot be exported to ONNX. Fit logistic, svm, an RBF network or a tree method such as "
        "boosted-trees; or score rows with skewbench predict.",
        live.method.name);
  try {
    return {onnx::write_model(live, data::level_texts(live.saved.spec, levels)), findings_of_export(live.saved.spec)};
  } catch (const std::length_error&) {
    throw core::Refusal(
        "The model is larger than the 2 GB that an ONNX file holds. Fit fewer or smaller trees or bags.");
  }
}

}  // namespace skewbench::jobs
