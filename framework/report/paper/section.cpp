// The experimental section of a paper, and the subsection that a further study adds to it.
#include "render/chart.hpp"
#include "render/latex.hpp"
#include "report/paper/paper.hpp"
#include "report/sections/sections.hpp"
#include "report/verdict/verdict.hpp"

namespace skewbench::report {
namespace {

// Beyond these, a section leaves a table to its own file: two pages of rows, and a page for each classifier.
constexpr std::size_t most_section_rows = 110;
constexpr std::size_t most_section_sets = 40;
constexpr std::size_t most_section_classifiers = 4;

// The sources that the text names, by their labels.
// NOLINTBEGIN(bugprone-suspicious-missing-comma): a source takes several lines
constexpr std::string_view named_sources[]{
    "Nadeau, C. and Bengio, Y. (2003), Inference for the generalization error, Machine Learning 52(3), 239-281, "
    "doi:10.1023/A:1024068626366",
    "Demšar, J. (2006), Statistical comparisons of classifiers over multiple data sets, JMLR 7, 1-30",
    "Benavoli, A., Corani, G., Demšar, J. and Zaffalon, M. (2017). Time for a change: a tutorial for comparing "
    "multiple classifiers through Bayesian analysis. JMLR 18(77), 1-36",
    "Napierala, K. and Stefanowski, J. (2016), Types of minority class examples and their influence on learning "
    "classifiers from imbalanced data, Journal of Intelligent Information Systems 46(3), 563-597, "
    "doi:10.1007/s10844-015-0368-1",
    "Ho, T. K. and Basu, M. (2002), Complexity measures of supervised classification problems, IEEE Trans. Pattern "
    "Analysis and Machine Intelligence 24(3), 289-300, doi:10.1109/34.990132"};
// NOLINTEND(bugprone-suspicious-missing-comma)

constexpr std::string_view keel_source =
    "Alcalá-Fdez, J., Fernández, A., Luengo, J., Derrac, J., García, S., Sánchez, L. and Herrera, F. (2011). KEEL "
    "data-mining software tool: data set repository, integration of algorithms and experimental analysis framework. "
    "Journal of Multiple-Valued Logic and Soft Computing 17(2-3), 255-287";

constexpr std::string_view cite_command =
    R"(% Cites from section.bib once the paper's bibliography has the entry, and by name until then.
\providecommand{\skewbenchcite}[2]{\ifcsname b@#1\endcsname\cite{#1}\else(#2)\nocite{#1}\fi}
)";

// Sets the floats that are still waiting, so that they stay in their subsection. With two columns a wide float always
// waits, and this would leave pages half empty.
constexpr std::string_view float_barrier = R"(
\par\csname if@twocolumn\endcsname\else\expandafter\ifx\csname @deferlist\endcsname\empty\else\clearpage\fi\fi)";

std::string sizes_sentence(const Analysis& study, const Indices& present) {
  const auto range = [&](const auto& size, int decimals) {
    const auto [least, most] = std::ranges::minmax(
        mapped(present, [&](auto one) -> double { return std::invoke(size, study.dataset_info(one)); }));
    const std::string low = number(least, decimals);
    return low == number(most, decimals) ? low : low + " to " + number(most, decimals);
  };
  return fmt::format("The data {} {} rows, {} features, and {} {}", present.size() == 1 ? "set has" : "sets have",
                     range(&core::DatasetInfo::rows, 0), range(&core::DatasetInfo::features, 0), range(imbalance, 1),
                     imbalance_words(study));
}

// Gathers the text, and what it cites.
class SectionWriter {
 public:
  SectionWriter(const Levels& levels, const Document& document, std::string prefix)
      : levels_(levels), study_(levels[0].study), document_(document), prefix_(std::move(prefix)) {}

  Section whole() && {
    add_heading("section", "Experiments", "experiments");
    add_heading("subsection", "Set-up");
    add_paragraph(with_citations(protocol_paragraph(levels_)));
    add_data();
    add_methods(true);
    add_figures("plot");
    add_heading("subsection", "Results");
    add_verdict(true);
    add_results();
    if (!condition_nouns().empty()) add_heading("subsection", "Results under " + listed(condition_nouns()));
    add_conditions();
    if (varies()) add_heading("subsection", "Sensitivity");
    add_figures("vary-");
    return {fmt::format("{}{}{}", latex_preamble, cite_command, text_), references_};
  }

  // It cites nothing, since BibTeX refuses an entry that two files have.
  std::string further() && {
    const std::string under = condition_nouns().empty() ? "" : " under " + listed(condition_nouns());
    add_heading("subsection",
                varies()        ? "Sensitivity" + under
                : under.empty() ? "Further results"
                                : "Results" + under,
                "further");
    add_paragraph(latex_prose(protocol_paragraph(levels_, true)));
    add_methods(false);
    add_figures("plot");
    const bool plain = !varies() && under.empty();
    add_verdict(plain);
    if (plain) add_results();
    add_conditions();
    add_figures("vary-");
    return std::string(latex_preamble) + text_;
  }

 private:
  void add_paragraph(const std::string& latex) { text_ += "\n{\\sloppy " + latex + "\\par}\n"; }

  void add_heading(const char* level, const std::string& title, const std::string& label = "") {
    if (level == std::string_view("subsection")) text_ += float_barrier;
    text_ += fmt::format("\n\\{}{{{}}}\n", level, title);
    if (!label.empty()) text_ += fmt::format("\\label{{sec:{}{}}}\n", prefix_, label);
  }

  std::string cite(const Reference& reference) {
    if (std::ranges::count(references_, reference.key, &Reference::key) == 0) references_.push_back(reference);
    return fmt::format("\\skewbenchcite{{{}}}{{{}}}", reference.key, latex_prose(reference.label));
  }

  std::string with_citations(const std::string& words) {
    std::string latex = latex_prose(words);
    for (const std::string_view source : named_sources) {
      const Reference reference = parse_reference(source);
      const std::string mention = latex_prose('(' + reference.label + ')');
      if (latex.find(mention) != std::string::npos) latex = replaced(latex, mention, cite(reference));
    }
    return latex;
  }

  // Under labels of their own, since a paper may also take in the same tables from their files.
  std::string add_tables(const Document& tables, const std::string& subject) {
    if (tables.empty()) return "";
    const std::string prefix = prefix_ + "section-";
    const auto mentions = mapped(tables, [&](const Block& block) {
      floats_ += '\n' + latex_table(std::get<Table>(block), prefix);
      return fmt::format("\\ref{{tab:{}{}}}", prefix, std::get<Table>(block).id);
    });
    return fmt::format(fmt::runtime(tables.size() == 1 ? "Table~{} gives {}." : "Tables~{} give {}."), listed(mentions),
                       subject);
  }

  // A paragraph, and then the tables that it mentions.
  void add_mentions(const std::vector<std::string>& sentences) {
    if (!prose(sentences).empty()) add_paragraph(prose(sentences));
    text_ += std::exchange(floats_, "");
  }

  // Those of the section's figures whose names start so. Entries that vary one parameter have the same drawing.
  void add_figures(std::string_view start) {
    std::vector<std::string_view> drawn;
    for (const Block& block : document_) {
      const Figure* figure = std::get_if<Figure>(&block);
      if (figure == nullptr || !in_section(*figure) || !figure->name.starts_with(start)) continue;
      if (contains(drawn, figure->svg)) continue;
      text_ += latex_figure(*figure, prefix_);
      drawn.emplace_back(figure->svg);
    }
  }

  void add_data() {
    const std::vector<core::DatasetInfo>& datasets = study_.outline.datasets;
    const Indices present = study_.present();
    if (present.empty()) return;
    std::string sentence = latex_prose(sizes_sentence(study_, present));
    std::vector<std::string> credits;
    for (const std::size_t dataset : present)
      add_once(credits, datasets[dataset].credit.starts_with("KEEL") ? "KEEL" : datasets[dataset].credit);
    std::erase(credits, "");
    for (const std::string& credit : credits) {
      const Indices sets = where(present, [&](std::size_t one) { return datasets[one].credit == credit; });
      sentence += ' ' + cite(credit == "KEEL" ? parse_reference(keel_source)
                                              : data_reference(dataset_names(study_, sets, 2), credit));
    }
    const bool measured = std::ranges::any_of(datasets, [](const auto& one) { return one.difficulty.examined > 0; });
    const std::string subject = measured
                                    ? "the sizes, the types of the positives (Napierala and Stefanowski, 2016) and "
                                      "the overlap of the classes (Ho and Basu, 2002)"
                                    : "the sizes";
    const bool listed_too = datasets.size() <= most_section_rows;
    add_mentions(
        {sentence + '.', listed_too ? add_tables({brief_dataset_table(study_)}, with_citations(subject)) : ""});
  }

  void add_methods(bool cited) {
    std::string paragraph =
        "The samplers and classifiers were as follows; each default is stated only once. A list in braces was tuned, "
        "unless noted otherwise.";
    for (const PartLine& line : part_lines(study_)) {
      paragraph += '\n' + latex_prose(line.text);
      for (const std::string& citation : line.citations)
        if (cited) paragraph += ' ' + cite(parse_reference(citation));
      paragraph += '.';
    }
    add_paragraph("\\small " + paragraph);
  }

  void add_verdict(bool in_full) {
    const Verdict& verdict = levels_[0].verdict;
    std::vector<std::string> sentences = mapped(verdict_sentences(study_, verdict), &Sentence::text);
    add_paragraph(latex_prose(std::exchange(sentences[0], "")));
    for (const std::string& warning : warning_lines(study_, verdict))
      add_paragraph("\\bfseries " + latex_prose(warning));
    if (const Ranking& ranking = study_.ranking(); !ranking.pairs.empty() && !ranking.too_few())
      sentences.push_back(fmt::format("Taken together, the methods {} significantly: {}",
                                      ranking.iman_davenport.p <= alpha ? "differ" : "do not differ",
                                      friedman_sentence(ranking)));
    add_mentions({latex_prose(in_full ? prose(sentences) : exclusions(study_, study_.pool()))});
  }

  // Each data set's figures, where they take few pages.
  Document tables_by_set() const {
    if (study_.outline.datasets.size() < 2 || study_.outline.datasets.size() > most_section_sets) return {};
    Document tables = classifier_tables(study_, study_.lead, false);
    if (tables.empty() && study_.outline.methods.size() <= most_with_sd) return {result_tables(study_)[study_.lead]};
    make_names_unique(tables);
    // A few rows of many samplers would take a turned page.
    for (Block& block : tables)
      if (const Table& table = std::get<Table>(block);
          study_.outline.datasets.size() <= most_turned && table.columns.size() > 1 + most_with_sd)
        block = transposed(table, "Sampler");
    return tables.size() <= most_section_classifiers ? tables : Document();
  }

  std::string add_comparison() {
    const MetricComparison& comparison = study_.leading();
    const auto fits = [](const Document& one) {
      return !one.empty() && std::get<Table>(one[0]).rows.size() <= most_section_rows;
    };
    if (comparison.controls.empty()) {
      const Document gains = gain_table(study_, comparison);
      return fits(gains) ? add_tables(gains, "what resampling adds") : "";
    }
    const Document rivals = control_table(study_, comparison);
    return add_tables(fits(rivals) ? rivals : Document{control_counts(study_)},
                      latex_prose("the tests of " + control_name(study_) + " against its rivals"));
  }

  void add_results() {
    if (study_.pool().datasets.empty()) return;
    const bool several = study_.outline.datasets.size() > 1;
    const Document groups = study_.leading().controls.empty() ? difficulty_table(study_) : control_by_group(study_);
    add_mentions({add_tables({several ? digest_table(study_) : result_tables(study_)[0]}, "the means of all methods"),
                  add_tables(sampler_table(study_, study_.leading()), "those of each sampler with each classifier"),
                  add_tables(tables_by_set(), "the results on each data set"), add_comparison(),
                  add_tables(groups, "the results by the difficulty of the data")});
    add_figures("intervals");
    add_figures("ranks-");
  }

  void add_conditions() {
    std::vector<std::string> sentences = mapped(level_sentences(levels_), latex_prose);
    for (const Condition& condition : find_conditions(levels_))
      sentences.push_back(
          add_tables({condition_table(condition)}, "the means and ranks at each level of " + condition.name));
    add_mentions(sentences);
    add_figures("condition-");
  }

  std::vector<std::string> condition_nouns() const {
    std::vector<std::string> nouns;
    for (const Level& level : levels_)
      if (const std::string name = level.study.condition().name; !name.empty())
        add_once(nouns, condition_words(name).noun);
    return nouns;
  }

  bool varies() const {
    return std::ranges::any_of(document_, [](const Block& block) {
      const Figure* figure = std::get_if<Figure>(&block);
      return figure != nullptr && in_section(*figure) && figure->name.starts_with("vary-");
    });
  }

  const Levels& levels_;
  const Analysis& study_;
  const Document& document_;
  std::string prefix_;
  std::string text_;
  std::string floats_;  // that wait for the paragraph which mentions them
  std::vector<Reference> references_;
};

}  // namespace

bool in_section(const Figure& figure) { return !figure.subject.empty() && fits_a_page(figure.svg); }

Section write_section(const Levels& levels, const Document& document, const std::string& prefix) {
  return SectionWriter(levels, document, prefix).whole();
}

std::string write_subsection(const Levels& levels, const Document& document, const std::string& prefix) {
  return SectionWriter(levels, document, prefix).further();
}

}  // namespace skewbench::report
