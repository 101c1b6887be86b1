#include "cli/report.hpp"

#include <unistd.h>

#include <deque>

#include "analysis/selection.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "core/text.hpp"
#include "jobs/bundle.hpp"
#include "report/report.hpp"
#include "store/folder.hpp"
#include "store/shards.hpp"

namespace skewbench::cli {
namespace {

namespace fs = std::filesystem;

void refuse_file_of(const fs::path& folder, const fs::path& file) {
  const fs::path relative = fs::proximate(fs::absolute(file), folder);
  if (report::is_report_file(relative) || store::is_store_file(relative))
    throw core::Refusal("{}: the result folder needs this file. Choose another name.", file.string());
}

int present_part(const store::Store& store, const store::Results& part, const fs::path& kept_in, const fs::path& folder,
                 bool pdf) {
  const report::Printout printout =
      report::write_report(part, folder, {terminal_width(), pdf, {kept_in, store.outline().datasets.size()}});
  for (const std::string& notice : printout.notices) tell(notice);
  print(printout.text);
  for (const std::string& shard : store.missing_shards())
    tell(fmt::format("Shard {0} is missing or unfinished. Run it with --shard {0}, or submit again.", shard));
  tell(fmt::format("The results are in {}; open {}.", folder.string(), (folder / "report.html").string()));
  return printout.complete ? done : failed;
}

analysis::Selection::Subset read_selection(const Arguments& arguments) {
  analysis::Selection::Subset part{
      arguments.texts("datasets"), arguments.texts("methods"), {}, arguments.text("control"), {}};
  part.by_dataset = arguments.has("by-dataset");
  if (const auto metrics = arguments.text("metrics")) part.metrics = core::split(*metrics, ',');
  if (const auto rope = arguments.text("rope")) {
    part.rope = core::parse_number(*rope);
    if (part.rope.value_or(-1) < 0) throw core::Refusal("--rope {}: give a number of 0 or more, such as 0.01.", *rope);
  }
  return part;
}

void write_bundle(const Arguments& arguments, const std::vector<jobs::Reported>& folders, Output& zip) {
  std::string flags = arguments.has("by-dataset") ? " --by-dataset" : "";
  for (const char* name : {"methods", "datasets", "metrics", "control", "rope"})
    for (const std::string& value : arguments.texts(name))
      flags += fmt::format(" --{}{}{}", name, value.starts_with('-') ? '=' : ' ', core::shell_word(value));
  zip.write(jobs::make_bundle(folders, flags, tell));
  zip.commit();
  tell(fmt::format("Wrote {}. Its run.sh makes the results again and checks them.", arguments.required("bundle")));
}

// They are only read.
int bundle_several(const Arguments& arguments) {
  if (!arguments.has("bundle") || arguments.has("output") || arguments.has("scores") || arguments.has("pdf"))
    throw core::Refusal("Several folders go only into a --bundle. For one report of them all, use skewbench merge.");
  std::deque<store::ReadOnlyFolder> stores;
  std::deque<analysis::Selection> parts;
  std::vector<jobs::Reported> folders;
  Paths inputs;
  for (const std::string& folder : arguments.operands) {
    const store::Store& store = stores.emplace_back(folder).store();
    core::at(folder, [&] { parts.emplace_back(store, read_selection(arguments)); });
    folders.push_back({folder, store, parts.back()});
    refuse_file_of(folder, arguments.required("bundle"));
    for (const Paths& more : {inputs_of(store.outline()), store::store_files(folder)})
      inputs.insert(inputs.end(), more.begin(), more.end());
  }
  Output zip(arguments, arguments.required("bundle"), Product::bundle, inputs);
  write_bundle(arguments, folders, zip);
  return done;
}

// `output` is none where only the scores and the bundle can be written.
int report_store(const Arguments& arguments, const store::Store& store, const std::optional<fs::path>& output) {
  const fs::path folder = arguments.operands.front();
  if (!store.has_study()) throw store::no_results(folder);
  Paths inputs = inputs_of(store.outline());
  if (output == folder) claim_results(arguments, folder, inputs);
  inputs.push_back(store::store_file(folder));
  for (const store::Shard shard : store::stored_shards(folder)) inputs.push_back(store::store_file(folder, shard));
  if (output && output != folder) claim_results(arguments, *output, inputs);
  const analysis::Selection part(store, read_selection(arguments));
  const auto scores = arguments.text("scores");
  const auto bundle = arguments.text("bundle");
  for (const auto& file : {scores, bundle})
    for (const fs::path& place : {folder, output.value_or(folder)})
      if (file) refuse_file_of(place, *file);
  std::optional<Output> zip;
  if (bundle) zip.emplace(arguments, *bundle, Product::bundle, inputs);
  if (scores) claim_file(arguments, *scores, Product::scores, inputs);
  if (scores) report::write_scores(part, *scores);
  const int status = output ? present_part(store, part, folder, *output, arguments.has("pdf")) : done;
  if (!output)
    tell(fmt::format("{} is read-only, so its tables are not rewritten; -o puts them elsewhere.", folder.string()));
  if (zip) write_bundle(arguments, {{folder, store, part}}, *zip);
  return status;
}

int report_folder(const Arguments& arguments) {
  if (arguments.operands.size() > 1) return bundle_several(arguments);
  const fs::path folder = arguments.operands.front();
  if (!store::has_results(folder)) throw store::no_results(folder);
  const fs::path output = arguments.text("output").value_or(folder);
  std::error_code absent;
  const bool elsewhere = !fs::equivalent(output, folder, absent);
  if (elsewhere && store::has_results(output))
    throw core::Refusal("-o {}: this folder holds other results, whose tables would be replaced. Choose another.",
                        output.string());
  if (!elsewhere && (arguments.has("scores") || arguments.has("bundle")) && access(folder.c_str(), W_OK) != 0)
    return report_store(arguments, store::ReadOnlyFolder(folder).store(), std::nullopt);

  const auto lock = store::FolderLock::for_report(output);
  if (elsewhere) return report_store(arguments, store::ReadOnlyFolder(folder).store(), output);
  Claim claim(arguments, folder, {});  // before the store is made from its shards
  for (const store::Shard shard : store::stored_shards(folder)) claim.derive_from(store::store_file(folder, shard));
  claim.replace(store::store_file(folder), true);
  store::Store store(store::store_file(folder), true);
  lock.fold_shards_into(store);
  return report_store(arguments, store, folder);
}

}  // namespace

int present(const store::Store& store, const fs::path& folder, bool pdf) {
  return present_part(store, store, folder, folder, pdf);
}

Command report_command() {
  return {"report",
          "DIR...",
          "Write a report again from its stored results",
          {{"methods", "PATTERN", "Report only these methods; * stands for any text", true},
           {"datasets", "PATTERN", "Report only these data sets", true},
           {"metrics", "NAME,...", "Report these metrics, in place of the study's"},
           {"control", "NAME", "Test this method, sampler or classifier against all others; '' for none", false, true},
           {"rope", "NUMBER", "The largest difference that the control's Bayesian tests count as equal"},
           {"by-dataset", "", "Count every data set in ranks and tests, even those made from one source"},
           {"output,o", "DIR", "Write the report to this folder, and leave the result folder as it is"},
           {"scores", "FILE.csv", "Also write the score of every test row"},
           {"bundle", "FILE.zip", "Also write all that a reviewer needs to run the study again; takes several folders"},
           {"pdf", "", "Also convert each figure to PDF, with rsvg-convert"}},
          report_folder};
}

}  // namespace skewbench::cli
