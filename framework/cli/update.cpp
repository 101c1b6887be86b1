#include "jobs/update.hpp"
#include "cli/apply_flags.hpp"
#include "cli/commands.hpp"
#include "cli/data_flags.hpp"
#include "cli/study_flags.hpp"
#include "core/install.hpp"

namespace skewbench::cli {
namespace {

int update(const Arguments& arguments) {
  data::Options options = data_options(arguments);
  const std::string& model = arguments.operands[0];
  const std::string path = arguments.text("output").value_or(model);
  const host::Registry& registry = find_methods();
  std::error_code absent;
  const bool in_place = path == model || std::filesystem::equivalent(path, model, absent);
  const core::Descriptor lock = in_place ? pipeline::lock_model(model) : core::Descriptor();
  pipeline::LiveModel live = pipeline::open_model(model, registry);
  core::at(model, [&] { jobs::require_updates(live, registry); });

  const std::filesystem::path batch = data::locate(arguments.operands[1], options, tell);
  Output output(arguments, path, Product::model, in_place ? Paths{batch} : Paths{batch, model});
  data::SpecReader reader(batch, live.saved.spec, options);
  host::allow_threads(core::usable_cores());
  const jobs::Applied applied = jobs::update(live, reader);
  output.write(pipeline::model_bytes(live.saved));
  output.commit();
  tell_findings(reader.name(), applied.findings);
  const std::string positives = fmt::format(", {} of them \"{}\"", applied.positives, live.saved.spec.label.positive);
  print(core::printable(fmt::format("Wrote {}: learnt from {}{}; {} in all.\n", path,
                                    core::counted(applied.rows, "more row"),
                                    live.saved.class_count() == 2 ? positives : "", live.saved.rows)));
  return done;
}

}  // namespace

Command update_command() {
  std::vector<Flag> flags{{"output,o", "MODEL", "Write the new model here, and leave the old one"}};
  std::ranges::move(reading_flags({"target"}), std::back_inserter(flags));
  return {"update", "MODEL DATA", "Teach a saved model more labelled rows, if its classifier learns online", flags,
          update};
}

}  // namespace skewbench::cli
