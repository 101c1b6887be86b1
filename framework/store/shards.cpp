#include "store/shards.hpp"

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "store/folder.hpp"

namespace skewbench::store {
namespace {

// Equal for two runs of one study, on whichever machine and in whichever folder.
std::string hash_study(const core::Outline& outline,
                       const std::map<std::pair<std::string, std::string>, Ingredients>& series) {
  core::Packer packer;
  packer(outline.metrics, outline.control);
  for (const core::DatasetInfo& dataset : outline.datasets) packer(dataset.name, dataset.protocol);
  for (const auto& [names, ingredients] : series) packer(names.first, names.second, ingredients.key());
  return core::sha256(packer.bytes);
}

struct Lineage {
  std::filesystem::path file;
  std::string study;
  std::string origin;
  std::uint32_t shards = 0;
};

std::optional<Lineage> read_lineage(const std::filesystem::path& file) {
  const Store store(file, false);
  if (!store.has_study()) return std::nullopt;
  const std::string study = hash_study(store.outline(), store.ingredients());
  return Lineage{file, study, store.outline().origin.empty() ? study : store.outline().origin, store.shards()};
}

}  // namespace

std::string origin_of(const Layout& layout) {
  const core::Outline& outline = layout.outline;
  std::map<std::pair<std::string, std::string>, Ingredients> named;
  for (const Series& series : layout.series)
    named[{outline.datasets[series.dataset].name, outline.methods[series.method].name}] = series.ingredients;
  return hash_study(outline, named);
}

void refuse_foreign_shards(const std::filesystem::path& folder) {
  const std::vector<Shard> shards = stored_shards(folder);
  if (shards.empty()) return;
  std::optional<Lineage> own;
  if (std::filesystem::exists(store_file(folder))) own = read_lineage(store_file(folder));
  std::set<std::string> studies_run_here;
  if (own) studies_run_here.insert(own->study);
  std::vector<Lineage> strangers;
  for (const Shard shard : shards) {
    const std::optional<Lineage> other = read_lineage(store_file(folder, shard));
    if (!other) continue;
    const bool belongs = !own || (other->origin == own->origin && other->shards == shard.count);
    if (!own) own = other;
    if (belongs)
      studies_run_here.insert(other->study);
    else
      strangers.push_back(*other);
  }
  for (const Lineage& stranger : strangers) {
    if (studies_run_here.contains(stranger.study)) continue;
    throw core::Refusal(
        "{}: this is not a shard of the study in {}, and one would replace the other. Move it to a folder of its own, "
        "as results.db. Then join the two with: skewbench merge {} THAT-FOLDER -o NEW-FOLDER",
        stranger.file.string(), own->file.filename().string(), core::shell_word(folder.string()));
  }
}

std::vector<std::filesystem::path> store_files(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code absent;
  if (std::filesystem::exists(store_file(folder), absent)) files.push_back(store_file(folder));
  for (const Shard shard : stored_shards(folder)) files.push_back(store_file(folder, shard));
  return files;
}

ReadOnlyFolder::ReadOnlyFolder(const std::filesystem::path& folder) {
  refuse_foreign_shards(folder);
  const std::vector<std::filesystem::path> files = store_files(folder);
  if (files == std::vector{store_file(folder)}) {
    store_.emplace(files.front(), false);
  } else {
    store_.emplace(scratch_.emplace().path(), true);
    for (const std::filesystem::path& file : files) store_->absorb(Store(file, false));
  }
  if (!store_->has_study()) throw no_results(folder);
}

core::Refusal no_results(const std::filesystem::path& folder) {
  return core::Refusal("{0}: there are no results here. Give the folder of a run, or make one with run -o {0}.",
                       folder.string());
}

}  // namespace skewbench::store
