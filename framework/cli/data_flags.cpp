#include "cli/data_flags.hpp"

#include "core/error.hpp"

namespace skewbench::cli {

std::vector<Flag> data_flags() {
  std::vector<Flag> flags;
  for (const data::OptionKey& key : data::option_keys())
    flags.push_back({.name = std::string(key.name),
                     .value = std::string(key.value),
                     .help = std::string(key.help),
                     .repeatable = key.repeatable,
                     .of_data = true});
  return flags;
}

Flag raw_flag() {
  return {"raw", "", "Omit the apostrophe that keeps a spreadsheet from running a value as a formula"};
}

data::Options data_options(const Arguments& arguments) {
  data::Options options;
  try {
    for (const data::OptionKey& key : data::option_keys())
      for (const std::string& value : arguments.texts(key.name)) data::set_option(options, key.name, value);
  } catch (const core::Refusal& refusal) {
    throw core::Refusal("--{}", refusal.what());
  }
  return options;
}

data::Loaded load_one(const std::string& name, const data::Options& options) {
  const std::vector<data::Source> sources = data::resolve(name, {}, options);
  if (sources.size() > 1)
    throw core::Refusal("{}: this names {} data sets. Give one, such as {}.", name, sources.size(),
                        sources[0].file.empty() ? sources[0].name : sources[0].file.string());
  auto loaded = data::load(sources[0], tell);
  if (const auto* absent = std::get_if<data::Absent>(&loaded)) throw core::Refusal("{}: {}", name, absent->reason);
  return std::get<data::Loaded>(std::move(loaded));
}

}  // namespace skewbench::cli
