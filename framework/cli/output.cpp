#include "cli/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <set>

#include "core/error.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "report/report.hpp"
#include "store/folder.hpp"

namespace skewbench::cli {
namespace {

namespace fs = std::filesystem;

struct Format {
  std::string_view name;
  std::string_view extension;
  std::string_view signature;  // a pattern for its first line, where that is enough to know it by
};

// In the order of Product.
constexpr auto product_formats = std::to_array<Format>({
    {"a Skewbench model", ".model", "skewbench model*"},
    {"plain CSV", ".csv", "dataset,method,metric,mean,sd,n"},
    {"plain CSV", ".csv", "dataset,method,stage,rows,*"},
    {"plain CSV", ".csv", "dataset,method,repeat,fold,params,row,label,*score*"},
    {"plain CSV", ".csv", ""},
    {"plain CSV", ".csv", "feature,importance,sd,group"},
    {"plain CSV", ".csv", ""},
    {"SVG", ".svg", R"(<svg * role="img" font-family="Helvetica*)"},
    {"a zip", ".zip", ""},
    {"ONNX", ".onnx", "\x08\x08\x12\tskewbench\x1a*"},
});

// Those by which other programs choose a reader. Any other, such as .txt or .out, promises nothing.
constexpr std::string_view format_extensions =
    " .7z .arff .arrow .avro .bmp .bz2 .cbm .csv .db .docx .dta .eps .feather .gif .gz .h5 .hdf5 .htm .html .joblib"
    " .jpeg .jpg .json .jsonl .keras .libsvm .lz4 .mat .md .model .ndjson .npy .npz .ods .onnx .orc .parquet .pb .pdf"
    " .pickle .pkl .pmml .png .pq .ps .pt .pth .py .rar .rda .rdata .rds .safetensors .sas7bdat .sav .so .sql .sqlite"
    " .sqlite3 .svg .svgz .tab .tar .tex .tgz .tif .tiff .toml .tsv .ubj .webp .xls .xlsb .xlsm .xlsx .xml .xz .yaml"
    " .yml .zip .zst ";

const Format& format_of(Product product) { return product_formats.at(static_cast<std::size_t>(product)); }

std::string first_line(const fs::path& file) {
  std::error_code absent;
  std::string start(1 << 16, '\0');
  if (fs::is_regular_file(file, absent)) std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start.substr(0, start.find('\n'));
}

// Resampled rows look like any other table, so a product without a signature is known by its time of change: the part
// below a millisecond is a hash of the rest and of the size. Any edit removes that mark, and unlike an extended
// attribute it needs nothing special of the file system.
timespec marked_time(const struct stat& file, Product product) {
  constexpr std::int64_t millisecond = 1'000'000;
  const std::uint64_t hash = core::derive_seed(
      file.st_size, {static_cast<std::uint64_t>(file.st_mtim.tv_sec), static_cast<std::uint64_t>(product)});
  const std::int64_t whole = file.st_mtim.tv_nsec / millisecond * millisecond;
  return {file.st_mtim.tv_sec, whole + 1 + static_cast<std::int64_t>(hash % (millisecond - 1))};
}

void refuse_input(const fs::path& file, const Paths& inputs) {
  std::error_code absent;
  for (const fs::path& input : inputs)
    if (fs::equivalent(file, input, absent))
      throw core::Refusal("{}: this is an input, and would be overwritten. Choose another place for the output.",
                          file.string());
}

// A folder can pass its own group on to what is made in it.
gid_t group_of_new_files(const fs::path& place) {
  struct stat status {};
  fs::path folder = fs::absolute(place);
  while ((stat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode)) && folder.has_relative_path())
    folder = folder.parent_path();
  return (status.st_mode & S_ISGID) != 0 ? status.st_gid : getegid();
}

}  // namespace

bool is_product(const fs::path& file, Product product) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return false;
  const std::string line = first_line(file);
  if (product == Product::importances && line == "feature,importance,sd") return true;  // without the last column
  if (!format_of(product).signature.empty()) return core::matches(format_of(product).signature, line);
  // Scores end in these columns, unless the method adds its own.
  const std::string columns = ',' + line;
  const bool scores = columns.ends_with(",score,predicted") || columns.ends_with(",score,predicted,probability");
  if (product == Product::predictions && scores) return !is_product(file, Product::scores);
  return status.st_mtim.tv_nsec == marked_time(status, product).tv_nsec;
}

Claim::Claim(const Arguments& arguments, fs::path place, Paths inputs)
    : place_(std::move(place)), inputs_(std::move(inputs)), force_(arguments.has("force")) {
  for (const fs::path& input : inputs_) derive_from(input);
}

void Claim::derive_from(const fs::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || (status.st_mode & S_IROTH) != 0) return;
  const bool group_may_read = (status.st_mode & S_IRGRP) != 0 && status.st_gid == group_of_new_files(place_);
  closed_ |= group_may_read ? fs::perms::others_all : fs::perms::others_all | fs::perms::group_all;
  umask(umask(0) | static_cast<mode_t>(closed_));
}

void Claim::replace(const fs::path& file, bool ours) const {
  std::error_code ignored;
  refuse_input(file, inputs_);
  if (!fs::is_regular_file(file, ignored)) return;
  if (!ours && !force_ && !fs::is_empty(file, ignored))
    throw core::Refusal(
        "{}: this command did not write this file, and would replace it. Choose another place for the output, or give "
        "--force.",
        file.string());
  if (closed_ != fs::perms::none) fs::permissions(file, closed_, fs::perm_options::remove, ignored);
}

Claim claim_results(const Arguments& arguments, const fs::path& folder, const Paths& inputs) {
  Claim claim(arguments, folder, inputs);
  claim.derive_from(store::store_file(folder));
  // Tables are often shared without their store, and are then known by their summary.
  const bool ours = store::has_results(folder) || is_product(folder / "summary.csv", Product::summary);
  std::error_code absent;
  for (const fs::path part : {"", "figures", "tables"}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / part, absent)) {
      const fs::path name = part / entry.path().filename();
      // The report signs its figures and LaTeX, and itself leaves any others alone.
      if (store::is_store_file(name) || report::is_report_file(name))
        claim.replace(entry.path(), ours || !part.empty());
    }
  }
  return claim;
}

void claim_file(const Arguments& arguments, const fs::path& file, Product product, const Paths& inputs) {
  refuse_input(file, inputs);
  const Format& format = format_of(product);
  const std::string extension = core::lower(file.extension().string());
  if (extension != format.extension && format_extensions.find(' ' + extension + ' ') != std::string_view::npos)
    throw core::Refusal("{}: this file would be {}, and its name promises another format. End the name with {}.",
                        file.string(), format.name, format.extension);
  static std::set<fs::path> claimed;
  std::error_code unreadable;  // writing gives the cause
  if (!claimed.insert(fs::weakly_canonical(fs::absolute(file), unreadable)).second && file != "/dev/null")
    throw core::Refusal("{}: two outputs name the same file. Give each its own.", file.string());
  Claim(arguments, file, inputs).replace(file, is_product(file, product));
}

Output::Output(const Arguments& arguments, std::string path, Product product, const Paths& inputs)
    : path_(std::move(path)), product_(product) {
  if (path_ == "-") return;
  claim_file(arguments, path_, product, inputs);
  file_.emplace(path_);
}

void Output::commit() {
  if (!file_) return;
  file_->commit();
  struct stat status {};
  if (!format_of(product_).signature.empty() || stat(path_.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return;
  const std::array<timespec, 2> times{status.st_atim, marked_time(status, product_)};
  utimensat(AT_FDCWD, path_.c_str(), times.data(), 0);
}

TableAndPlot::TableAndPlot(const Arguments& arguments, Product product, const Paths& inputs)
    : table(arguments, arguments.text("output").value_or("-"), product, inputs) {
  if (const auto path = arguments.text("plot")) plot.emplace(arguments, *path, Product::plot, inputs);
}

void TableAndPlot::commit() {
  table.commit();
  if (plot) plot->commit();
}

}  // namespace skewbench::cli
