#include "cli/study_flags.hpp"

#include <algorithm>

#include "cli/data_flags.hpp"
#include "core/files.hpp"
#include "core/install.hpp"
#include "core/text.hpp"
#include "jobs/compare.hpp"
#include "store/shards.hpp"
#include "study/levels.hpp"

namespace skewbench::cli {

namespace fs = std::filesystem;

namespace {

// The operand, if it is a result folder to run again.
std::optional<fs::path> earlier_run(const Arguments& arguments) {
  const bool found = !arguments.operands.empty() && store::has_results(arguments.operands.front());
  return found ? std::optional<fs::path>(arguments.operands.front()) : std::nullopt;
}

study::Request repeat_request(const fs::path& folder, const study::Request& changes) {
  const std::optional<core::Outline> stored = jobs::stored_outline(folder);
  return core::at(folder.string(), [&] {
    if (!stored || !changes.file.empty())
      throw core::Refusal("give the study's own file, with -o {}.", core::shell_word(folder.string()));
    return study::again(*stored, changes);
  });
}

// What the command line itself says, without a folder to run again.
study::Request typed_request(const Arguments& arguments) {
  data_options(arguments);  // which refuses a bad value in the words of a flag
  study::Request request;
  const std::optional<fs::path> earlier = earlier_run(arguments);
  for (const std::string& operand : std::span(arguments.operands).subspan(earlier ? 1 : 0)) {
    if (!is_study_file(operand)) {
      request.data.push_back(operand);
      continue;
    }
    if (!request.file.empty()) throw core::Refusal("{}: this is a second study file. Run each on its own.", operand);
    request.file = operand;
    request.text = core::read_file(operand);
  }
  for (const study::KeyFlag& flag : study::key_flags())
    for (const std::string& value : arguments.texts(flag.name))
      request.flags.push_back({std::string(flag.name), value});
  return request;
}

std::optional<study::Study> find_part(core::Outline merged, const Arguments& arguments) {
  std::set<std::string> tables;
  for (const core::DatasetInfo& info : merged.datasets)
    if (const std::string wanted = arguments.text("dataset").value_or(info.name);
        wanted == info.name || wanted == info.table())
      tables.insert(info.table());
  if (tables.size() != 1) return std::nullopt;
  for (const std::string& record : study::merged_records(merged)) {
    merged.request = record;
    study::Study part = study::build_study(study::again(merged, typed_request(arguments)), find_methods());
    const auto is_wanted = [&](const study::DataEntry& entry) { return tables.contains(entry.source.name); };
    if (std::ranges::count(part.methods, arguments.required("method"), &study::Method::name) > 0 &&
        std::ranges::any_of(part.data, is_wanted))
      return part;
  }
  return std::nullopt;
}

}  // namespace

const host::Registry& find_methods() {
  static const host::Registry registry = [] {
    host::Registry found = host::discover();
    std::ranges::for_each(found.problems, tell);
    return found;
  }();
  return registry;
}

std::vector<Flag> study_flags(std::vector<Flag> own, std::initializer_list<std::string_view> names) {
  const std::vector<Flag> of_data = data_flags();
  for (const study::KeyFlag& flag : study::key_flags())
    if ((names.size() == 0 || std::ranges::count(names, flag.name) > 0) &&
        std::ranges::count(of_data, flag.name, &Flag::name) == 0)
      own.push_back({std::string(flag.name), std::string(flag.value), std::string(flag.help), flag.repeatable});
  own.insert(own.end(), of_data.begin(), of_data.end());
  return own;
}

bool is_study_file(const fs::path& operand) { return core::lower(operand.extension().string()) == ".toml"; }

study::Request read_request(const Arguments& arguments) {
  const std::optional<fs::path> earlier = earlier_run(arguments);
  return earlier ? repeat_request(*earlier, typed_request(arguments)) : typed_request(arguments);
}

study::Study read_study(const Arguments& arguments) {
  const std::optional<fs::path> earlier = earlier_run(arguments);
  if (earlier && arguments.has("method"))
    if (const auto stored = jobs::stored_outline(*earlier))
      if (std::optional<study::Study> part = find_part(*stored, arguments)) return std::move(*part);
  return study::build_study(read_request(arguments), find_methods());
}

fs::path result_folder(const Arguments& arguments, const study::Study& study) {
  return arguments.text("output").value_or(earlier_run(arguments).value_or(fs::path("results") / study.name));
}

PlannedRun plan_run(const Arguments& arguments) {
  const bool may_replace = arguments.has("output") || arguments.has("force") || arguments.has("dry-run");
  const std::optional<fs::path> earlier = earlier_run(arguments);
  const auto is_given = [&](const study::KeyFlag& flag) { return arguments.has(flag.name); };
  if (earlier && !may_replace && (arguments.operands.size() > 1 || std::ranges::any_of(study::key_flags(), is_given)))
    throw core::Refusal(
        "{0}: this would change the folder's own study. Give -o with a new folder to keep both, or -o {1} to change it "
        "and reuse its cells.",
        earlier->string(), core::shell_word(earlier->string()));

  study::Study study = read_study(arguments);
  for (const std::string& other : arguments.texts("reuse")) study.reuse.emplace_back(other);
  for (const fs::path& other : study.reuse)
    if (!store::has_results(other)) throw store::no_results(other);
  study::Plan plan = study::make_plan(std::move(study), study::Plan::Purpose::compare, tell);
  study::add_levels(plan, tell);
  const fs::path folder = result_folder(arguments, plan.study);
  if (!earlier && !may_replace)
    if (const auto stored = jobs::stored_outline(folder); stored && !jobs::continues(plan, *stored))
      throw core::Refusal(
          "{}: this folder holds another study of the same name. Give -o with a new folder, or --force to replace it.",
          folder.string());
  Claim claim = claim_results(arguments, folder, inputs_of(plan.layout.outline));
  std::error_code absent;
  std::erase_if(plan.study.reuse, [&](const fs::path& other) { return fs::equivalent(other, folder, absent); });
  for (const fs::path& other : plan.study.reuse) {
    for (const fs::path& file : store::store_files(other)) claim.derive_from(file);
    tell(jobs::describe_reusable(plan, other));
  }
  if (!arguments.has("dry-run")) jobs::complete_outline(plan, folder);
  return {std::move(plan), folder, std::move(claim)};
}

unsigned job_count(const Arguments& arguments) {
  return arguments.integer("jobs", 1, 1000).value_or(core::usable_cores());
}

}  // namespace skewbench::cli
