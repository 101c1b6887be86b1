#include "jobs/bundle.hpp"

#include <set>

#include "core/hash.hpp"
#include "core/text.hpp"
#include "jobs/bundle/parts.hpp"
#include "report/csv.hpp"

namespace skewbench::jobs {
namespace {

namespace fs = std::filesystem;

ReadFiles files_read(const store::Store& store) {
  ReadFiles reads;
  for (const auto& series : store.ingredients())
    for (const core::FileRead& file : store.reads(series.second.key()))
      if (file.sha256.find_first_not_of('0') != std::string::npos)  // or else it was looked for, and not there
        reads.emplace(file.path, file.sha256);
  return reads;
}

// `wanted`, or else that with a number, so that `taken` has none twice.
std::string unused_name(const std::string& wanted, const std::vector<std::string>& taken) {
  std::string name = wanted;
  for (int number = 2; std::ranges::count(taken, name) > 0; ++number) name = fmt::format("{}-{}", wanted, number);
  return name;
}

class Bundler {
 public:
  explicit Bundler(const study::Tell& tell) : tell_(tell) {}

  // A merged folder's studies are run apart, and merged again.
  void add_folder(const Reported& reported, const std::string& flags, bool alone) {
    const core::Outline& outline = reported.store.outline();
    const std::string own_name = fs::canonical(reported.folder).filename();
    const std::string place = alone ? "." : unused_name("studies/" + own_name, guide_.folders);
    guide_.folders.push_back(place);
    guide_.outlines.push_back(&outline);

    const ReadFiles reads = files_read(reported.store);
    ReadFiles unfound = reads;
    const auto add = [&](const std::string& record, const fs::path& where) {
      const study::Record parsed =
          core::at(reported.folder.string(), [&] { return study::read_record(record, outline); });
      add_study(pack_study(parsed, outline, reads, unfound, tell_), where.lexically_normal());
    };
    const std::vector<std::string> records = study::merged_records(outline);
    std::string merge = "skewbench merge";
    for (std::size_t part = 1; part <= records.size(); ++part) {
      add(records[part - 1], fmt::format("{}/part-{}", place, part));
      merge += fmt::format(" part-{}/results", part);
    }
    if (records.empty())
      add(outline.request, place);
    else
      guide_.steps.push_back({place, fmt::format("{} --title={} -o results", merge, core::shell_word(outline.title))});
    if (!unfound.empty()) refuse_changed(unfound.begin()->first);
    if (!flags.empty()) guide_.steps.push_back({place, "skewbench report results" + flags});

    const analysis::Measurements found = analysis::measure(reported.results, {});
    add_entry(place, {"expected/summary.csv", report::summary_csv(found)});
    add_entry(place, {"expected/tests.csv", report::tests_csv(analysis::find_levels(found))});
  }

  std::string finish() {
    const std::string requirements = pinned_requirements(guide_.outlines);
    guide_.has_requirements = !requirements.empty();
    if (guide_.has_requirements) add_entry(".", {"requirements.txt", requirements});
    std::string sums;
    for (const formats::ZipEntry& entry : entries_)
      sums += fmt::format("{}  {}\n", core::sha256(entry.bytes), entry.name);
    for (const auto& [name, hash] : guide_.left_out) sums += fmt::format("{}  {}\n", hash, name);
    add_entry(".", {"SHA256SUMS", sums});
    add_entry(".", {"run.sh", write_run_script(guide_), true});
    add_entry(".", {"README.txt", write_readme(guide_)});
    return formats::make_zip(entries_);
  }

 private:
  void add_entry(const fs::path& place, formats::ZipEntry entry) {
    entry.name = (place / entry.name).lexically_normal();
    if (std::ranges::count(entries_, entry.name, &formats::ZipEntry::name) > 0)
      throw core::Refusal(
          "{}: the bundle needs this name for a file of its own. Rename yours, and run the study again.", entry.name);
    entries_.push_back(std::move(entry));
  }

  void add_study(PackedStudy packed, const fs::path& place) {
    for (formats::ZipEntry& entry : packed.entries) add_entry(place, std::move(entry));
    for (const auto& [name, hash] : packed.left_out)
      guide_.left_out.push_back({(place / name).lexically_normal(), hash});
    for (const fs::path& library : packed.plugins)
      if (libraries_.insert(library).second) add_source(library);
    guide_.steps.push_back({place, packed.command, true});
  }

  void add_source(const fs::path& library) {
    std::vector<formats::ZipEntry> files = plugin_source(library);
    if (files.empty())
      return tell_(
          fmt::format("notice: the bundle has {} only as it was built, since it is not in its CMake build "
                      "folder. Add its source for reviewers on other systems.",
                      library.filename().string()));
    const std::string place =
        guide_.sources.emplace_back(unused_name("source/" + library.stem().string(), guide_.sources));
    tell_(fmt::format("notice: the bundle holds the source of {}: {} in {}.", library.filename().string(),
                      core::counted(files.size(), "file"), place));
    for (formats::ZipEntry& file : files) add_entry(place, std::move(file));
  }

  const study::Tell& tell_;
  BundleGuide guide_;
  std::vector<formats::ZipEntry> entries_;
  std::set<fs::path> libraries_;
};

}  // namespace

std::string make_bundle(const std::vector<Reported>& folders, const std::string& flags, const study::Tell& tell) {
  std::set<std::string> told;  // studies may share a table
  const study::Tell tell_once = [&](const std::string& notice) {
    if (told.insert(notice).second) tell(notice);
  };
  Bundler bundler(tell_once);
  for (const Reported& reported : folders) bundler.add_folder(reported, flags, folders.size() == 1);
  return bundler.finish();
}

}  // namespace skewbench::jobs
