#include "cli/study_flags.hpp"

#include <algorithm>

#include "cli/data_flags.hpp"
#include "core/files.hpp"
#include "core/install.hpp"
#include "core/text.hpp"
#include "store/folder.hpp"

namespace skewbench::cli {

namespace fs = std::filesystem;

namespace {

// The operand, if it is a result folder to run again.
std::optional<fs::path> earlier_run(const Arguments& arguments) {
  const bool found = !arguments.operands.empty() && store::has_results(arguments.operands.front());
  return found ? std::optional<fs::path>(arguments.operands.front()) : std::nullopt;
}

study::Request repeat_request(const fs::path& folder, const study::Request& changes) {
  const bool folded = fs::exists(store::store_file(folder));
  const store::Store store(
      folded ? store::store_file(folder) : store::store_file(folder, store::stored_shards(folder).front()), false);
  return core::at(folder.string(), [&] {
    if (!store.has_study() || !changes.file.empty())
      throw core::Refusal("give the study's own file, with -o {}.", core::shell_word(folder.string()));
    return study::again(store.outline(), changes);
  });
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
  for (const study::KeyFlag& flag : study::key_flags())
    if (names.size() == 0 || std::ranges::count(names, flag.name) > 0 ||
        std::ranges::count(data::option_keys(), flag.name, &data::OptionKey::name) > 0)
      own.push_back({std::string(flag.name), std::string(flag.value), std::string(flag.help), flag.repeatable});
  return own;
}

bool is_study_file(const fs::path& operand) { return core::lower(operand.extension().string()) == ".toml"; }

study::Request read_request(const Arguments& arguments) {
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
  return earlier ? repeat_request(*earlier, request) : request;
}

fs::path result_folder(const Arguments& arguments, const study::Study& study) {
  return arguments.text("output").value_or(earlier_run(arguments).value_or(fs::path("results") / study.name));
}

unsigned job_count(const Arguments& arguments) {
  return arguments.integer("jobs", 1, 1000).value_or(core::usable_cores());
}

}  // namespace skewbench::cli
