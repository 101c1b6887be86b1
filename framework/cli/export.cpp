#include "jobs/export.hpp"

#include "cli/apply_flags.hpp"
#include "cli/commands.hpp"
#include "cli/data_flags.hpp"
#include "cli/study_flags.hpp"

namespace skewbench::cli {
namespace {

int export_onnx(const Arguments& arguments) {
  data::Options options = data_options(arguments);
  const std::string path = arguments.required("output");
  const pipeline::LiveModel live = pipeline::open_model(arguments.operands[0], find_methods());
  Paths inputs{arguments.operands[0]};
  if (const auto table = arguments.text("levels")) inputs.push_back(data::locate(*table, options, tell));
  Output output(arguments, path, Product::onnx, inputs);

  std::optional<data::SpecReader> levels;
  if (inputs.size() > 1) levels.emplace(inputs[1], live.saved.spec, options);
  const jobs::Exported exported = jobs::export_model(live, levels ? &*levels : nullptr);
  output.write(exported.onnx);
  output.commit();
  tell_findings(path, exported.findings);
  tell(fmt::format("Wrote {}, with {} and the outputs score{} and predicted.", path,
                   core::counted(live.saved.spec.features.size(), "input"),
                   live.saved.calibrator ? ", probability" : ""));
  return done;
}

}  // namespace

Command export_command() {
  std::vector<Flag> flags{
      {"output,o", "FILE.onnx", "The file to write"},
      {"levels", "DATA", "The training table; needed if the model holds only hashes of a category's values"}};
  std::ranges::move(reading_flags({}), std::back_inserter(flags));
  return {"export", "MODEL", "Write a saved model as ONNX, to score rows without Skewbench", flags, export_onnx};
}

}  // namespace skewbench::cli
