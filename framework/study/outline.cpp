#include "study/outline.hpp"

#include <cmath>
#include <map>
#include <set>

#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/install.hpp"
#include "data/findings.hpp"

namespace skewbench::study {
namespace {

namespace fs = std::filesystem;

bool is_shipped(const fs::path& file) {
  const std::string whole = fs::absolute(file);
  return whole.starts_with(core::share_folder().string()) || whole.starts_with(host::plugin_folders().front().string());
}

// The libraries of an entry's methods, and the sources that a bridge loads.
std::set<std::string> code_files(const Entry& entry, const host::Code& code) {
  std::set<std::string> files;
  for (const host::Use* use : entry.uses()) {
    files.insert(use->method->library);
    if (is_bridge(*use->method)) files.insert(code.greeting(*use).sources.begin(), code.greeting(*use).sources.end());
  }
  return files;
}

// It holds no path, so that a co-author's copy has the same.
std::string hash_own_code(const Entry& entry, const host::Code& code) {
  std::set<std::string> hashes;
  for (const std::string& file : code_files(entry, code))
    if (!is_shipped(file)) hashes.insert(core::file_sha256(file));
  return hashes.empty() ? "" : core::sha256(core::join(std::vector(hashes.begin(), hashes.end()), ""));
}

// What its plugins say of an entry.
core::Part describe_part(const Entry& entry, const host::Code& code) {
  core::Part part{entry.name, "", {}, ""};
  part.varied_of = entry.varied_of;
  if (!entry.varied.empty()) part.varied = entry.varied[0];
  if (entry.varied.size() > 1) part.also_varied = entry.varied[1];
  if (entry.method == nullptr) return part;
  part.own_code = hash_own_code(entry, code);
  part.plugin = entry.method->name;
  part.saves = entry.method->saves;
  const host::Greeting& greeting = code.greeting(*entry.settings.front().uses().front());
  part.wraps = greeting.wraps;
  std::vector<std::string> citations;
  const auto able = [&](const char* extension) {
    return [&code, extension](const pipeline::Recipe& recipe) {
      return code.greeting(*recipe.uses().front()).abilities.contains(extension);
    };
  };
  part.resamples = entry.method->resamples || std::ranges::any_of(entry.settings, able("resamples/1"));
  part.log_odds = entry.method->log_odds || std::ranges::all_of(entry.settings, able("log-odds/1"));
  for (const host::Use* use : entry.uses())
    if (!use->method->citation.empty() && std::ranges::count(citations, use->method->citation) == 0)
      citations.push_back(use->method->citation);
  part.citation = core::join(citations, "\n");
  // Where the next step itself is tuned, no one list of its defaults holds.
  std::string prefix;
  for (const host::Use* use : entry.settings.front().uses()) {
    for (const host::Value& value : use->settings.values)
      if (entry.parameter(prefix + value.name) == nullptr) part.defaults.push_back({prefix + value.name, value.text});
    const WrittenParameter* next = entry.parameter(prefix + "then");
    if (next == nullptr || next->values.size() > 1) break;
    prefix += "then.";
  }
  for (const core::Named& own : greeting.parameters)
    if (entry.parameter(own.name) == nullptr) part.defaults.push_back(own);
  return part;
}

// With the values that are in force, which data entries may have replaced.
core::Part outline_part(const Study& study, const host::Code& code, std::vector<Entry> Grid::*side, std::size_t index) {
  core::Part part = describe_part((study.data.front().grid.*side)[index], code);
  std::map<std::string, std::multiset<std::string>> texts;  // of each parameter, one for each set that has it
  for (const DataEntry& data : study.data) {
    for (const auto& [name, values] : (data.grid.*side)[index].lists()) {
      if (!texts.contains(name)) part.parameters.push_back({name, core::join(values, "/")});
      texts[name].insert(core::join(values, "/"));
    }
  }
  for (auto& [name, text] : part.parameters)
    if (texts[name].count(text) < study.data.size()) text = "per data set";
  return part;
}

// The methods' libraries, and the files that their parameters name, as "mine.py:Mine" does.
std::set<fs::path> method_files(const Study& study, const host::Code& code) {
  std::set<std::string> files;
  for (const Entry* entry : study.entries()) {
    files.merge(code_files(*entry, code));
    const fs::path folder = entry->folder;
    for (const core::WrittenList& list : entry->lists())
      for (const std::string& value : list.values)
        files.insert({folder / value, folder / value.substr(0, value.rfind(':'))});
  }
  std::error_code absent;
  std::erase_if(files, [&](const fs::path& file) { return !fs::is_regular_file(file, absent); });
  return {files.begin(), files.end()};
}

}  // namespace

std::vector<OwnFile> own_sources(const Study& study, const host::Code& code) {
  std::set<fs::path> paths = method_files(study, code);
  paths.insert(study.files.begin(), study.files.end());
  paths.erase(study.request.file);
  std::vector<OwnFile> files;
  for (const fs::path& path : paths) {
    if (is_shipped(path)) continue;
    files.push_back(
        {path, path.extension() == ".so" ? OwnFile::Role::plugin : OwnFile::Role::source, core::file_sha256(path)});
  }
  return files;
}

core::Outline outline_study(const Study& study, const host::Code& code) {
  core::Outline outline;
  outline.title = study.title;
  outline.text = study.text;
  outline.seed = study.seed;
  outline.scale = core::name(study.scale);
  outline.tune_on_test = study.tuning.on_test;
  outline.tune_folds = study.tuning.folds;
  outline.tune_metric = stats::name(study.tuning.metric);
  for (const stats::Metric metric : study.metrics) outline.metrics.emplace_back(stats::name(metric));
  for (const Method& method : study.methods)
    outline.methods.push_back({method.name, outline_part(study, code, &Grid::samplers, method.sampler),
                               outline_part(study, code, &Grid::classifiers, method.classifier)});
  outline.tune_trials = study.tuning.trials;
  outline.control = study.control;
  outline.rope = study.rope;
  outline.names = study.names;
  outline.published = study.published;
  outline.provenance = {{"Skewbench", core::version()}, {"compiler", __VERSION__}, {"CPU", core::cpu_name()}};
  std::ranges::move(code.provenance(), std::back_inserter(outline.provenance));
  for (const fs::path& file : study.files) outline.inputs.push_back(fs::absolute(file));
  for (const fs::path& file : method_files(study, code)) outline.inputs.push_back(fs::absolute(file));
  return outline;
}

core::DatasetInfo outline_dataset(const DataEntry& entry, const std::variant<data::Loaded, data::Absent>& found) {
  core::DatasetInfo info;
  info.name = entry.source.name;
  info.protocol = entry.protocol;
  info.source = entry.cut_from;
  if (info.source.empty() && !entry.source.file.empty())
    info.source = fs::absolute(entry.source.file).lexically_normal().string() + entry.source.options.sheet;
  if (const auto* absent = std::get_if<data::Absent>(&found)) {
    info.state = absent->is_public ? core::DatasetInfo::State::missing : core::DatasetInfo::State::not_public;
    info.reason = absent->reason;
    return info;
  }
  const auto& loaded = std::get<data::Loaded>(found);
  info.rows = loaded.dataset.rows();
  info.features = loaded.dataset.columns.size();
  info.positives = loaded.dataset.positives();
  info.positive = loaded.dataset.classes[1];
  if (loaded.dataset.class_count() > 2) {
    const std::vector<std::size_t> sizes = core::class_sizes(loaded.dataset.labels, loaded.dataset.class_count());
    info.classes = loaded.dataset.classes;
    info.class_rows.assign(sizes.begin(), sizes.end());
  }
  info.weighted = !loaded.dataset.weights.empty();
  info.credit = loaded.credit;
  info.target = loaded.dataset.target;
  info.time = loaded.time;
  info.holdout = loaded.holdout;
  info.findings = loaded.dataset.findings;
  info.gaps_filled = loaded.dataset.fill_gaps &&
                     std::ranges::any_of(loaded.dataset.values, [](double value) { return std::isnan(value); });
  return info;
}

std::string introduce(const core::DatasetInfo& dataset) {
  if (dataset.state == core::DatasetInfo::State::missing)
    return fmt::format("{}: missing: {}", dataset.name, dataset.reason);
  if (dataset.state == core::DatasetInfo::State::not_public)
    return fmt::format("{}: notice: {}", dataset.name, dataset.reason);
  const std::string label =
      dataset.classes.empty()
          ? fmt::format(R"(the positive class is "{}" of column "{}", with {})", dataset.positive, dataset.target,
                        core::counted(dataset.positives, "row"))
          : fmt::format(R"(column "{}" has {} classes, of {} to {} rows)", dataset.target, dataset.classes.size(),
                        std::ranges::min(dataset.class_rows), std::ranges::max(dataset.class_rows));
  std::string text = fmt::format("{}: {}, {}; {}", dataset.name, core::counted(dataset.rows, "row"),
                                 core::counted(dataset.features, "feature"), label);
  for (const std::string& line : data::lines_of(dataset.findings)) text += "\n  " + line;
  return text;
}

}  // namespace skewbench::study
