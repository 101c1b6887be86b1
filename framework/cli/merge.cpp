#include "jobs/merge.hpp"

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/report.hpp"
#include "jobs/compare.hpp"
#include "study/input/request.hpp"

namespace skewbench::cli {
namespace {

namespace fs = std::filesystem;

void refuse_other_study(const Arguments& arguments, const fs::path& folder) {
  std::error_code absent;
  for (const std::string& input : arguments.operands)
    if (fs::equivalent(input, folder, absent))
      throw core::Refusal("-o {}: this folder is an input, which merge only reads. Choose another.", folder.string());
  const std::optional<core::Outline> stored = jobs::stored_outline(folder);
  if (stored && study::merged_records(*stored).empty() && !arguments.has("force"))
    throw core::Refusal("-o {}: this folder holds a study of its own. Choose another, or give --force to replace it.",
                        folder.string());
}

int merge(const Arguments& arguments) {
  const fs::path folder = arguments.required("output");
  refuse_other_study(arguments, folder);
  jobs::Merger merger({arguments.operands.begin(), arguments.operands.end()}, tell);
  if (!arguments.has("force") && jobs::stored_outline(folder))
    if (const auto lost = merger.lacks(store::ReadOnlyFolder(folder).store()))
      throw core::Refusal(
          "-o {}: this folder holds an earlier merge, whose {} would be lost. Choose another, or give "
          "--force to replace it.",
          folder.string(), *lost);
  core::Outline& outline = merger.outline();
  outline.title = arguments.text("title").value_or(outline.title);

  Paths inputs = inputs_of(outline);
  for (const std::string& input : arguments.operands)
    std::ranges::move(store::store_files(input), std::back_inserter(inputs));
  claim_results(arguments, folder, inputs);
  const auto lock = store::FolderLock::for_run(folder);
  store::Store store(store::store_file(folder), true);
  lock.fold_shards_into(store);
  merger.write_to(store);
  return present(store, folder);
}

}  // namespace

Command merge_command() {
  return {"merge",
          "DIR...",
          "Combine several result folders into a new one",
          {{"output,o", "DIR", "The folder of the merged study"}, {"title", "TEXT", "The report's heading"}},
          merge};
}

}  // namespace skewbench::cli
