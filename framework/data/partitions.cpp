#include "data/partitions.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "data/grid.hpp"
#include "data/spelling.hpp"

namespace skewbench::data {
namespace {

namespace fs = std::filesystem;

std::optional<Partitions> parse_name(const fs::path& file) {
  const std::string whole = file.filename().string();
  if (!whole.ends_with("tra.dat") && !whole.ends_with("tst.dat")) return std::nullopt;
  const std::string stem = whole.substr(0, whole.size() - 7);
  const std::size_t last = stem.rfind('-');
  if (last == std::string::npos || last == 0) return std::nullopt;
  const std::size_t first = stem.rfind('-', last - 1);
  if (first == std::string::npos || first == 0) return std::nullopt;
  const std::string scheme = stem.substr(first + 1, last - first - 1);
  const auto folds = read_count(scheme.substr(0, scheme.find("dobscv")));
  const auto fold = read_count(stem.substr(last + 1));
  if (!folds || !fold || *folds < 2 || *folds > 100 || *fold < 1 || *fold > *folds) return std::nullopt;
  return Partitions{file.parent_path(), stem.substr(0, first), scheme, *folds};
}

bool is_there(const fs::path& file) {
  std::error_code absent;
  return fs::exists(file, absent);
}

// The same for the same rows in any order, and additive.
std::uint64_t fingerprint(const Grid& grid, std::size_t first_row) {
  std::uint64_t sum = 0;
  for (std::size_t row = first_row; row < grid.rows(); ++row)
    sum += hash_cells(std::span(grid.cells).subspan(row * grid.width(), grid.width()));
  return sum;
}

}  // namespace

fs::path Partitions::file(std::size_t fold, std::string_view part) const {
  return folder / fmt::format("{}-{}-{}{}.dat", name, scheme, fold + 1, part);
}

std::vector<fs::path> Partitions::files() const {
  std::vector<fs::path> all;
  for (const char* part : {"tst", "tra"})
    for (std::size_t fold = 0; fold < folds; ++fold) all.push_back(file(fold, part));
  return all;
}

std::optional<Partitions> find_partitions(const fs::path& path, const Options& options) {
  if (options.partitions == "no") return std::nullopt;
  std::error_code unreadable;
  std::optional<Partitions> found;
  if (!fs::is_directory(path, unreadable)) {
    found = parse_name(path);
    return found && std::ranges::count_if(found->files(), is_there) > 1 ? found : std::nullopt;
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

Grid read_partitions(const Partitions& partitions, const Options& options) {
  std::optional<Grid> grid;
  std::vector<std::uint64_t> prints;  // of each file
  std::uint64_t whole = 0;
  for (const fs::path& path : partitions.files()) {
    if (!is_there(path))
      throw core::Refusal("{}: this partition file is missing. Add it, or read one file alone with --partitions no.",
                          path.string());
    const TextFile file(path, options.encoding);
    const auto reader = open_records(file, options);
    if (!grid) grid.emplace(reader->header, file.name(), options);
    if (reader->header.names() != grid->header.names())
      throw core::Refusal("{}: the columns differ from those of {}. Use partition files of one data set.", file.name(),
                          grid->source);
    grid->header.columns = reader->header.columns;  // each file may declare only the values that it has
    const std::size_t before = grid->rows();
    grid->append(file, *reader);
    if (grid->rows() == before) throw core::Refusal("{}: there are no rows. Download the file again.", file.name());
    prints.push_back(fingerprint(*grid, before));
    if (prints.size() <= partitions.folds) {
      whole += prints.back();
      continue;
    }
    if (prints.back() + prints[prints.size() - 1 - partitions.folds] != whole)
      throw core::Refusal(
          "{}: these are not the rows of the other folds' test files, as happens after over-sampling. Use the original "
          "partition files, or read one file alone with --partitions no.",
          file.name());
    grid->filter(std::vector<bool>(before, true));
  }
  return std::move(*grid);
}

}  // namespace skewbench::data
