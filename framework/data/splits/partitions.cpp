#include "data/splits/partitions.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"

namespace skewbench::data {
namespace {

namespace fs = std::filesystem;
using namespace formats;

std::optional<Partitions> parse_name(const fs::path& file) {
  const std::string whole = file.filename().string();
  if (!whole.ends_with("tra.dat") && !whole.ends_with("tst.dat")) return std::nullopt;
  Names parts = core::split(whole.substr(0, whole.size() - 7), '-');  // the name, the folds and this file's fold
  if (parts.size() < 3 || parts[0].empty()) return std::nullopt;
  const std::size_t fold = read_count(parts.back()).value_or(0);
  parts.pop_back();
  const std::string stem = core::join(parts, "-");
  const std::size_t folds = read_count(parts.back().substr(0, parts.back().find("dobscv"))).value_or(0);
  parts.pop_back();
  if (folds < 2 || folds > 100 || fold < 1 || fold > folds) return std::nullopt;
  Partitions partitions{core::join(parts, "-"), {}};
  for (const char* part : {"tst", "tra"})
    for (std::size_t i = 1; i <= folds; ++i)
      partitions.files.push_back(file.parent_path() / fmt::format("{}-{}{}.dat", stem, i, part));
  return partitions;
}

bool is_there(const fs::path& file) {
  std::error_code absent;
  return fs::exists(file, absent);
}

}  // namespace

std::optional<Partitions> find_partitions(const fs::path& path, const Options& options) {
  if (options.partitions == "no" || is_holdout_file(options.holdout)) return std::nullopt;
  std::error_code unreadable;
  std::optional<Partitions> found;
  if (!fs::is_directory(path, unreadable)) {
    found = parse_name(path);
    return found && std::ranges::count_if(found->files, is_there) > 1 ? found : std::nullopt;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(path, unreadable)) {
    const auto partitions = parse_name(entry.path());
    if (partitions && found && partitions != found)
      throw core::Refusal(
          "{}: this folder holds several sets of partition files. Name one of the files, or give \"{}\".",
          path.string(), (path / "*tst.dat").string());
    if (partitions) found = partitions;
  }
  return found;
}

Grid read_partitions(const Partitions& partitions, Loaded& loaded) {
  loaded.files = partitions.files;
  const std::size_t folds = partitions.files.size() / 2;
  note(loaded.dataset.findings, "layout", {},
       "Read the rows of all {} folds of KEEL's partition files. --partitions no reads one file alone.", folds);
  std::optional<Grid> grid;
  std::vector<std::uint64_t> prints;  // of each file: the same for the same rows in any order, and additive
  std::uint64_t whole = 0;
  for (const fs::path& path : loaded.files) {
    if (!is_there(path))
      throw core::Refusal("{}: this partition file is missing. Add it, or read one file alone with --partitions no.",
                          path.string());
    const TableOpener opener = open_table(path, loaded.origin.options);
    const auto table = opener();
    if (!grid) grid.emplace(*table, loaded.origin.options);
    if (table->header.names() != grid->header.names())
      throw core::Refusal("{}: the columns differ from those of {}. Use partition files of one data set.", table->name,
                          grid->source);
    const std::size_t before = grid->rows();
    grid->append(*table);
    if (grid->rows() == before) throw core::Refusal("{}: there are no rows. Download the file again.", table->name);
    prints.push_back(0);
    for (std::size_t row = before; row < grid->rows(); ++row) prints.back() += core::hash_cells(grid->row(row));
    if (prints.size() <= folds) {
      loaded.origin.tables.push_back(opener);
      whole += prints.back();
      continue;
    }
    if (prints.back() + prints[prints.size() - 1 - folds] != whole)
      throw core::Refusal(
          "{}: these are not the rows of the other folds' test files, as happens after over-sampling. Use the original "
          "partition files, or read one file alone with --partitions no.",
          table->name);
    grid->filter(std::vector<bool>(before, true));
  }
  return std::move(*grid);
}

}  // namespace skewbench::data
