#include "report/report.hpp"

#include <array>

#include "core/files.hpp"
#include "report/csv.hpp"
#include "report/paper/paper.hpp"
#include "report/pictures/pictures.hpp"
#include "report/sections/classes.hpp"
#include "report/sections/sections.hpp"
#include "report/verdict/verdict.hpp"

namespace skewbench::report {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 7> file_names{"summary.csv", "classes.csv", "folds.csv",  "tests.csv",
                                                     "tables.md",   "tables.tex",  "report.html"};

// A terminal shows only the means and ranks of such a study.
bool large(const core::Outline& outline) {
  return outline.datasets.size() > 1 && outline.datasets.size() * outline.methods.size() > 300;
}

bool complete(const Measurements& study) {
  const auto failed = [](const Remark& remark) { return remark.status != core::Status::ok; };
  return std::ranges::none_of(study.remarks, failed) &&
         std::ranges::count(study.outline.datasets, State::missing, &core::DatasetInfo::state) == 0;
}

void add_section(Document& document, const std::string& heading, const std::vector<Document>& parts) {
  if (std::ranges::all_of(parts, &Document::empty)) return;
  document.emplace_back(Heading{heading, 2, true});
  for (const Document& part : parts) append(document, part);
}

Document bullets(std::vector<std::string> items) {
  return items.empty() ? Document() : Document{Bullets{std::move(items)}};
}

std::string title_of(const core::Outline& outline) {
  return outline.title.empty() ? "Skewbench report" : outline.title;
}

// That of the first level, and a sentence for each other.
Document verdict_of(const Levels& levels) {
  Document document = verdict_section(levels[0].study, levels[0].verdict);
  append(document, bullets(level_sentences(levels)));
  return document;
}

std::vector<Document> condition_parts(const Levels& levels) {
  std::vector<Document> parts;
  for (const Condition& condition : find_conditions(levels))
    parts.push_back({condition_figure(condition), condition_table(condition)});
  for (std::size_t i = 1; i < levels.size(); ++i) parts.push_back(level_tables(levels[i].study));
  return parts;
}

// The verdict and one picture, and the rest in sections that HTML folds away. Apart from one figure it holds no time,
// path or version, so a rerun that finds the same leaves a committed report as it is.
Document body(const Measurements& whole, const Levels& levels) {
  const Analysis& study = levels[0].study;
  const core::Outline& outline = study.outline;
  const std::string size =
      core::counted(outline.methods.size(), "method") + " on " + core::counted(outline.datasets.size(), "data set");
  Document document{Heading{title_of(outline), 1}, Paragraph{size + '.'}, Heading{"Verdict"}};
  append(document, verdict_of(levels));
  append(document, interval_figure(study));

  const auto by_each_metric = [&](const auto& table) {
    return mapped(lead_first(study), [&](std::size_t metric) { return table(study, study.comparisons[metric]); });
  };
  add_section(document, "The control and its rivals", by_each_metric(control_table));
  add_section(document, "Overview", {overview_tables(study), control_by_group(study)});
  add_section(document, "Label noise and thinning", condition_parts(levels));
  add_section(document, "Each sampler with each classifier", by_each_metric(sampler_table));
  add_section(document, "What resampling adds", by_each_metric(gain_table));
  add_section(document, "Sensitivity to parameters", {variation_figures(study)});
  add_section(document, "Results", {result_tables(study)});
  add_section(document, "Classes", {class_tables(study)});
  add_section(document, "Published figures", {published_tables(study)});
  add_section(document, "Probabilities and costs", {calibration_table(study), decision_figures(study)});
  add_section(document, "Ranks and tests", {rankings(study)});
  add_section(document, "Curves", {sweep_figures(study), curve_figures(study)});
  add_section(document, "How the study was run", {protocol(levels)});
  add_section(document, "Data sets and fitted models", {fact_tables(study)});
  add_section(document, "Failures", {bullets(remark_lines(whole, true, 100, ": see folds.csv."))});
  make_names_unique(document);
  return document;
}

std::vector<std::string> notice_lines(const Measurements& study) {
  std::vector<std::string> lines;
  for (const core::DatasetInfo& dataset : study.outline.datasets) {
    if (!dataset.reason.empty()) add_once(lines, dataset.table() + ": " + dataset.reason);
    for (const core::Finding& finding : dataset.findings) add_once(lines, dataset.table() + ": " + finding.text);
  }
  std::ranges::move(remark_lines(study, false, 1000, "."), std::back_inserter(lines));
  return lines;
}

// What a paper's labels know the study by. The folder stays as it is when the study changes.
std::string label_of(const fs::path& folder) {
  return slug(fs::weakly_canonical(fs::absolute(folder) / "x").parent_path().filename().string());
}

// Writes the formats for people and the figures, and returns the notices that this gave.
std::vector<std::string> write_pages(const Measurements& whole, const Levels& levels, const fs::path& folder,
                                     const ReportOptions& options) {
  const Analysis& study = levels[0].study;
  const Verdict& verdict = levels[0].verdict;
  const core::Outline& outline = whole.outline;
  Document document = body(whole, levels);
  update_file(folder / "tables.md", to_markdown(document));
  append(document, tracebacks(whole));
  add_section(document, "Run time", {time_table(study)});
  update_file(folder / "tables.tex", all_tables(levels, document));

  Document for_paper = plots_in(folder);
  std::vector<std::string> notices;
  for (const Block& block : for_paper)
    if (const Figure& plot = std::get<Figure>(block); !in_section(plot))
      notices.push_back(fmt::format(
          "figures/{}.svg is too large for a page, so section.tex leaves it out. Draw fewer panels.", plot.name));
  append(for_paper, document);
  std::vector<SignedFile> files = paper_files(levels, for_paper, label_of(folder));
  for (const Block& block : for_paper) {
    const Figure* figure = std::get_if<Figure>(&block);
    // A study with a control is meant for a paper.
    if (figure != nullptr)
      files.push_back({"figures/" + figure->name + ".svg", figure->svg,
                       options.pdf || (!outline.control.empty() && in_section(*figure))});
  }

  add_section(document, "Notices", {bullets(notice_lines(whole))});
  add_section(document, "Provenance", {provenance(outline)});
  const auto first_fold = std::ranges::find_if(document, [](const Block& block) {
    return std::holds_alternative<Heading>(block) && std::get<Heading>(block).folded;
  });
  const Document step = next_step(study, verdict, options.results);
  document.insert(first_fold, step.begin(), step.end());
  update_file(folder / "report.html", to_html(document, title_of(outline)));
  std::ranges::move(write_signed(folder, files), std::back_inserter(notices));
  return notices;
}

// The verdict comes last, where it stays in view.
Document terminal_page(const Levels& levels, const ReportOptions& options) {
  const Analysis& study = levels[0].study;
  const core::Outline& outline = study.outline;
  const MetricComparison& comparison = study.leading();
  Document document;
  if (!outline.published.empty()) document.emplace_back(dataset_table(study));
  if (large(outline)) {
    document.emplace_back(Paragraph{"The results on each data set are in report.html and tables.md."});
    if (const Document tables = overview_tables(study); !tables.empty()) document.push_back(tables[0]);
  } else {
    append(document, result_tables(study));
    append(document, published_tables(study));
  }
  append(document, comparison.controls.empty() ? gain_table(study, comparison) : control_table(study, comparison));
  if (outline.datasets.size() == 1)
    if (const Document tables = class_tables(study); !tables.empty()) document.push_back(tables[0]);
  for (const Condition& condition : find_conditions(levels)) document.emplace_back(condition_table(condition));
  add_section(document, "Verdict", {verdict_of(levels), next_step(study, levels[0].verdict, options.results)});
  return document;
}

}  // namespace

Printout write_report(const store::Results& results, const fs::path& folder, const ReportOptions& options) {
  const core::Outline& outline = results.outline();
  if (options.pdf) require_pdf_converter();

  core::AtomicFile folds(folder / "folds.csv");
  folds.write(folds_heading(outline));
  const Measurements study =
      measure(results, [&](const MethodCells& given) { folds.write(folds_lines(outline, given)); });
  folds.commit(core::Sync::skip);
  update_file(folder / "summary.csv", summary_csv(study));
  if (study.has_more_classes())
    update_file(folder / "classes.csv", classes_csv(study));
  else if (file_starts(folder / "classes.csv", classes_heading))
    fs::remove(folder / "classes.csv");
  const Levels levels = find_levels(study);
  update_file(folder / "tests.csv", tests_csv(levels));

  Printout printout{to_terminal(terminal_page(levels, options), options.terminal_width),
                    remark_lines(study, false, 8, ": see report.html."), complete(study)};
  std::ranges::move(write_pages(study, levels, folder, options), std::back_inserter(printout.notices));
  std::ranges::move(remark_lines(study, true, 20, ": see folds.csv."), std::back_inserter(printout.notices));
  return printout;
}

bool is_report_file(const fs::path& relative) {
  const fs::path file = relative.lexically_normal();
  return contains(file_names, file.string()) || may_be_signed(file);
}

}  // namespace skewbench::report
