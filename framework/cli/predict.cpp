#include "jobs/predict.hpp"
#include "cli/apply_flags.hpp"
#include "cli/commands.hpp"
#include "cli/data_flags.hpp"
#include "cli/study_flags.hpp"
#include "core/install.hpp"

namespace skewbench::cli {
namespace {

// Of two classes, the positive one alone.
std::string count_predictions(const std::vector<std::string>& names, const std::vector<std::size_t>& rows) {
  constexpr std::size_t most = 10;
  std::vector<std::string> counts;
  for (const std::uint8_t label : names.size() == 2 ? core::Labels{1} : core::largest_first(rows))
    counts.push_back(fmt::format("\"{}\" for {}", names[label], rows[label]));
  if (counts.size() > most) {
    counts.resize(most);
    counts.back() = "other classes for the rest";
  }
  return core::join(counts, ", ");
}

int predict(const Arguments& arguments) {
  data::Options options = data_options(arguments);
  const jobs::EffectsWanted wanted{arguments.has("effects"),
                                   static_cast<std::size_t>(arguments.integer("reasons", 1, 1000).value_or(0))};
  const pipeline::LiveModel live = pipeline::open_model(arguments.operands[0], find_methods());
  const Paths inputs{arguments.operands[0], data::locate(arguments.operands[1], options, tell)};
  const std::string path = arguments.text("output").value_or("-");
  Output output(arguments, path, Product::predictions, inputs);

  host::allow_threads(core::usable_cores());
  data::SpecReader reader(inputs[1], live.saved.spec, options);
  const jobs::Applied applied = jobs::predict(
      live, reader, arguments.texts("keep"), [&](std::string_view text) { output.write(text); }, arguments.has("raw"),
      wanted);
  output.commit();
  tell_findings(reader.name(), applied.findings);
  if (path != "-" || applied.rows == 0)
    tell(fmt::format("Scored {}, and predicted {}.", core::counted(applied.rows, "row"),
                     count_predictions(live.saved.spec.label.names(), applied.classes)));
  return done;
}

}  // namespace

Command predict_command() {
  std::vector<Flag> flags{{"output,o", "OUT.csv", "The file to write (default: standard output)"},
                          {"keep", "COLUMN", "Copy this column, such as an id, to the output; repeatable", true},
                          {"effects", "", "Also write how much each column adds to the row's score"},
                          {"reasons", "N", "Also name the N columns that raise the row's score most"},
                          raw_flag()};
  std::ranges::move(reading_flags({}), std::back_inserter(flags));
  return {"predict", "MODEL DATA", "Score rows with a saved model; - reads standard input", flags, predict};
}

}  // namespace skewbench::cli
