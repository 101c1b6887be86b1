#include "report/report.hpp"

#include <algorithm>
#include <array>

#include "core/files.hpp"
#include "report/csv.hpp"
#include "report/sections.hpp"

namespace skewbench::report {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 6> file_names{"summary.csv", "folds.csv",  "tests.csv",
                                                     "tables.md",   "tables.tex", "report.html"};

bool complete(const Digest& digest) {
  const auto failed = [](const Remark& remark) { return remark.status != store::Status::ok; };
  return std::ranges::none_of(digest.remarks, failed) &&
         std::ranges::count(digest.outline.datasets, store::DatasetInfo::State::missing, &store::DatasetInfo::state) ==
             0;
}

}  // namespace

Summary write_report(const store::Results& results, const fs::path& folder, const Options& options) {
  const store::Outline& outline = results.outline();
  const std::vector<fs::path> inputs(outline.inputs.begin(), outline.inputs.end());
  for (const std::string_view name : file_names) core::refuse_overwriting(folder / name, inputs);

  core::AtomicFile folds(folder / "folds.csv");
  folds.write(folds_heading(outline));
  const Digest all = digest(results, [&](const CellView& view) { folds.write(folds_lines(outline, view)); });
  folds.commit();
  Comparisons comparisons;
  for (std::size_t metric = 0; metric < all.metrics.size(); ++metric) comparisons.push_back(compare(all, metric));

  const Document tables = result_tables(all, comparisons);
  Document document = tables;
  append(document, dataset_table(all));
  append(document, fact_tables(all));
  core::write_file(folder / "summary.csv", summary_csv(all));
  core::write_file(folder / "tests.csv", tests_csv(all, comparisons));
  core::write_file(folder / "tables.md", to_markdown(document));
  core::write_file(folder / "tables.tex", to_latex(document));
  core::write_file(folder / "report.html", to_html(document, outline.title));
  return {to_terminal(tables, options.terminal_width), remark_lines(all, 12), complete(all)};
}

bool is_report_file(const fs::path& relative) {
  return std::ranges::count(file_names, relative.lexically_normal().string()) > 0;
}

}  // namespace skewbench::report
