#include "report/report.hpp"

#include <array>

#include "core/files.hpp"
#include "report/paper.hpp"
#include "report/sections.hpp"

namespace skewbench::report {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 6> file_names{"summary.csv", "folds.csv",  "tests.csv",
                                                     "tables.md",   "tables.tex", "report.html"};

// A terminal shows only the means and ranks of such a study.
bool large(const core::Outline& outline) {
  return outline.datasets.size() > 1 && outline.datasets.size() * outline.methods.size() > 300;
}

bool complete(const Findings& found) {
  const auto failed = [](const Remark& remark) { return remark.status != core::Status::ok; };
  return std::ranges::none_of(found.remarks, failed) &&
         std::ranges::count(found.outline.datasets, State::missing, &core::DatasetInfo::state) == 0;
}

void add_section(Document& document, const std::string& heading, Document content) {
  if (content.empty()) return;
  document.emplace_back(Heading{heading, 2, true});
  append(document, std::move(content));
}

Document bullets(std::vector<std::string> items) {
  return items.empty() ? Document() : Document{Bullets{std::move(items)}};
}

std::string title_of(const core::Outline& outline) {
  return outline.title.empty() ? "Skewbench report" : outline.title;
}

// The verdict and one picture, and the rest in sections that HTML folds away. Apart from one figure it holds no time,
// path or version, so a rerun that finds the same leaves a committed report as it is.
Document body(const Findings& found) {
  const core::Outline& outline = found.outline;
  const std::string size =
      core::counted(outline.methods.size(), "method") + " on " + core::counted(outline.datasets.size(), "data set");
  Document document{Heading{title_of(outline), 1}, Paragraph{size + '.'}, Heading{"Verdict"}};
  append(document, verdict(found));
  append(document, interval_figure(found));

  Document overview = overview_table(found);
  append(overview, imbalance_table(found));
  Document secondary;
  for (const Comparison& comparison : found.comparisons) {
    if (comparison.metric == found.lead) continue;
    append(secondary, control_table(found, comparison));
    if (std::ranges::any_of(comparison.gains, [](const Gains& one) { return !one.family.corrected.empty(); }))
      append(secondary, gain_table(found, comparison));
  }
  add_section(document, "Rivals", control_table(found, found.leading()));
  add_section(document, "Overview", std::move(overview));
  add_section(document, "Resampling", gain_table(found, found.leading()));
  add_section(document, "Sensitivity", variation_figures(found));
  add_section(document, "Results", result_tables(found));
  add_section(document, "Published figures", published_tables(found));
  add_section(document, "Probabilities and costs", decision_exhibits(found));
  add_section(document, "Ranks and tests", rankings(found));
  add_section(document, "Figures", figures(found));
  add_section(document, "Protocol", protocol(found));
  add_section(document, "Other metrics", std::move(secondary));
  add_section(document, "Data and fits", fact_tables(found));
  add_section(document, "Failures", bullets(remark_lines(found, true, 100)));
  make_names_unique(document);
  return document;
}

std::vector<std::string> dataset_notices(const core::Outline& outline) {
  std::vector<std::string> lines;
  for (const core::DatasetInfo& dataset : outline.datasets) {
    const auto add = [&](const std::string& text) {
      lines.push_back(text.starts_with(dataset.name + ':') ? text : dataset.name + ": " + text);
    };
    if (!dataset.reason.empty()) add(dataset.reason);
    std::ranges::for_each(core::texts(dataset.findings), add);
  }
  return lines;
}

// What a paper's labels know the study by. The folder stays as it is when the study changes.
std::string label_of(const fs::path& folder) {
  return slug(fs::weakly_canonical(fs::absolute(folder) / "x").parent_path().filename().string());
}

// Writes the formats for people and the figures, and returns the notices that this gave.
std::vector<std::string> write_pages(const Findings& found, const fs::path& folder, bool pdf) {
  const core::Outline& outline = found.outline;
  Document document = body(found);
  update_file(folder / "tables.md", to_markdown(document));
  append(document, tracebacks(found));
  add_section(document, "Run time", time_table(found));
  update_file(folder / "tables.tex", all_tables(found, document));

  std::vector<SignedFile> files = paper_files(found, document, label_of(folder));
  for (const Block& block : document) {
    const Figure* figure = std::get_if<Figure>(&block);
    // A study with a control is meant for a paper.
    if (figure != nullptr)
      files.push_back(
          {"figures/" + figure->name + ".svg", figure->svg, pdf || (!outline.control.empty() && in_section(*figure))});
  }

  std::vector<std::string> notices = dataset_notices(outline);
  std::ranges::move(remark_lines(found, false, most_notices), std::back_inserter(notices));
  add_section(document, "Notices", bullets(std::move(notices)));
  add_section(document, "Provenance", provenance(outline));
  const auto first_fold = std::ranges::find_if(document, [](const Block& block) {
    return std::holds_alternative<Heading>(block) && std::get<Heading>(block).folded;
  });
  const Document step = next_step(found);
  document.insert(first_fold, step.begin(), step.end());
  update_file(folder / "report.html", to_html(document, title_of(outline)));
  return write_signed(folder, files);
}

// The verdict comes last, where it stays in view.
Document terminal_page(const Findings& found) {
  const core::Outline& outline = found.outline;
  const Comparison& comparison = found.leading();
  Document document;
  if (!outline.published.empty()) append(document, dataset_table(found));
  if (large(outline)) {
    document.emplace_back(Paragraph{"The figures for each data set are in report.html and tables.md."});
    append(document, overview_table(found));
  } else {
    append(document, result_tables(found));
    append(document, published_tables(found));
  }
  append(document, comparison.challenges.empty() ? gain_table(found, comparison) : control_table(found, comparison));
  add_section(document, "Verdict", verdict(found));
  append(document, next_step(found));
  return document;
}

}  // namespace

Summary write_report(const store::Results& results, const fs::path& folder, const Options& options) {
  const core::Outline& outline = results.outline();
  const std::vector<fs::path> inputs(outline.inputs.begin(), outline.inputs.end());
  for (const std::string_view name : file_names) core::refuse_overwriting(folder / name, inputs);
  if (options.pdf) require_pdf_converter();

  core::AtomicFile folds(folder / "folds.csv");
  folds.write(folds_heading(outline));
  const Findings found(measure(results, [&](const MethodCells& given) { folds.write(folds_lines(outline, given)); }));
  folds.commit();
  update_file(folder / "summary.csv", summary_csv(found));
  update_file(folder / "tests.csv", tests_csv(found));

  Summary summary{to_terminal(terminal_page(found), options.terminal_width), remark_lines(found, false, 8),
                  complete(found)};
  std::ranges::move(write_pages(found, folder, options.pdf), std::back_inserter(summary.notices));
  std::ranges::move(remark_lines(found, true, 20), std::back_inserter(summary.notices));
  return summary;
}

bool is_report_file(const fs::path& relative) {
  const fs::path file = relative.lexically_normal();
  return contains(file_names, file.string()) || may_be_signed(file);
}

}  // namespace skewbench::report
