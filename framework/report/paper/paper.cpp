#include "report/paper/paper.hpp"

#include "render/latex.hpp"
#include "report/sections/sections.hpp"
#include "report/verdict/verdict.hpp"

namespace skewbench::report {
namespace {

// A table of more rows than this takes more than a page.
constexpr std::size_t most_section_rows = 60;

// The sources that the protocol names, by their labels.
constexpr std::string_view test_sources[]{
    "Nadeau, C. and Bengio, Y. (2003), Inference for the generalization error, Machine Learning 52(3)",
    "Demšar, J. (2006), Statistical comparisons of classifiers over multiple data sets, JMLR 7",
    "Benavoli, A., Corani, G., Demšar, J. and Zaffalon, M. (2017). Time for a change: a tutorial for comparing "
    "multiple classifiers through Bayesian analysis. JMLR 18"};

constexpr std::string_view keel_source =
    "Alcalá-Fdez, J., Fernández, A., Luengo, J., Derrac, J., García, S., Sánchez, L. and Herrera, F. (2011). KEEL "
    "data-mining software tool: data set repository, integration of algorithms and experimental analysis framework. "
    "Journal of Multiple-Valued Logic and Soft Computing 17";

constexpr std::string_view cite_command =
    R"(% Cites from section.bib once the paper's bibliography has the entry, and by name until then.
\providecommand{\skewbenchcite}[2]{\ifcsname b@#1\endcsname\cite{#1}\else(#2)\nocite{#1}\fi}
)";

// A table may be read without the verdict, and so carries its warnings.
void add_warnings(Document& document, const std::vector<std::string>& all) {
  for (Block& block : document)
    if (Table* table = std::get_if<Table>(&block)) table->notes.insert(table->notes.end(), all.begin(), all.end());
}

std::string sizes_sentence(const Analysis& study, const Indices& present) {
  const auto range = [&](const auto& size, int decimals) {
    const auto [least, most] = std::ranges::minmax(
        mapped(present, [&](auto one) -> double { return std::invoke(size, study.dataset_info(one)); }));
    const std::string low = number(least, decimals);
    return low == number(most, decimals) ? low : low + " to " + number(most, decimals);
  };
  return fmt::format("The data {} {} rows, {} features, and {} negatives per positive",
                     present.size() == 1 ? "set has" : "sets have", range(&core::DatasetInfo::rows, 0),
                     range(&core::DatasetInfo::features, 0), range(imbalance, 1));
}

// Writes the experimental section, and gathers what it cites.
class Section {
 public:
  Section(const Analysis& study, const Verdict& verdict, const Document& document, std::string prefix)
      : study_(study), prefix_(std::move(prefix)) {
    text = fmt::format("{}{}\n\\section{{Experiments}}\n\\label{{sec:{}experiments}}\n", latex_preamble, cite_command,
                       prefix_);
    add_setup();
    add_verdict(verdict);
    add_exhibits(document);
  }

  std::string text;
  std::vector<Reference> references;

 private:
  void add_paragraph(const std::string& latex) { text += "\n{\\sloppy " + latex + "\\par}\n"; }

  std::string cite(const Reference& reference) {
    if (std::ranges::count(references, reference.key, &Reference::key) == 0) references.push_back(reference);
    return fmt::format("\\skewbenchcite{{{}}}{{{}}}", reference.key, latex_prose(reference.label));
  }

  void add_data() {
    const std::vector<core::DatasetInfo>& datasets = study_.outline.datasets;
    const Indices present = study_.present();
    if (present.empty()) return;
    std::string sentence = latex_prose(sizes_sentence(study_, present));
    std::vector<std::string> credits;
    for (const std::size_t dataset : present) add_once(credits, datasets[dataset].credit);
    std::erase(credits, "");
    for (const std::string& credit : credits) {
      const Indices sets = where(present, [&](std::size_t one) { return datasets[one].credit == credit; });
      sentence += ' ' + cite(credit.starts_with("KEEL") ? parse_reference(keel_source)
                                                        : data_reference(dataset_names(study_, sets, 2), credit));
    }
    add_paragraph(sentence + '.');
  }

  void add_setup() {
    text += "\n\\subsection{Set-up}\n";
    std::string paragraph = latex_prose(protocol_paragraph(study_));
    for (const std::string_view source : test_sources) {
      const Reference reference = parse_reference(source);
      const std::string mention = latex_prose('(' + reference.label + ')');
      if (paragraph.find(mention) != std::string::npos) paragraph = replaced(paragraph, mention, cite(reference));
    }
    add_paragraph(paragraph);
    add_data();
    paragraph = "The samplers and classifiers follow; a list in braces was tuned unless it says otherwise.";
    for (const PartLine& line : part_lines(study_)) {
      paragraph += '\n' + latex_prose(line.text);
      for (const std::string& citation : line.citations) paragraph += ' ' + cite(parse_reference(citation));
      paragraph += '.';
    }
    add_paragraph("\\small " + paragraph);
  }

  // One table of all methods, one of the comparison that the study is about, and each data set's figures if few.
  Document tables() const {
    const MetricComparison& comparison = study_.leading();
    const Document results = result_tables(study_);
    const bool several = study_.outline.datasets.size() > 1;
    if (study_.pool().datasets.empty()) return {};
    Document all{several ? digest_table(study_) : results[0]};
    const Document focus =
        comparison.controls.empty() ? gain_table(study_, comparison) : control_table(study_, comparison);
    if (!focus.empty() && std::get<Table>(focus[0]).rows.size() <= most_section_rows)
      all.push_back(focus[0]);
    else if (!comparison.controls.empty())
      all.emplace_back(control_counts(study_));
    if (several)
      if (const auto& each = std::get<Table>(results[study_.lead]); each.columns.size() <= 7 && each.rows.size() <= 32)
        all.emplace_back(each);
    return all;
  }

  void add_verdict(const Verdict& verdict) {
    text += "\n\\subsection{Results}\n";
    std::vector<std::string> sentences = mapped(verdict_sentences(study_, verdict), &Sentence::text);
    add_paragraph(latex_prose(std::exchange(sentences[0], "")));
    for (const std::string& warning : warning_lines(study_, verdict))
      add_paragraph("\\bfseries " + latex_prose(warning));
    if (!study_.ranking().pairs.empty())
      sentences.push_back("Over all methods, " + friedman_sentence(study_.ranking()));
    add_paragraph(latex_prose(prose(sentences)));
  }

  void add_exhibits(const Document& document) {
    // Its own labels, since a paper may also take in the same table from its file.
    const Document shown = tables();
    const std::string prefix = prefix_ + "section-";
    const auto mention = [&](const Block& block) {
      return fmt::format("Table~\\ref{{tab:{}{}}}", prefix, std::get<Table>(block).id);
    };
    if (!shown.empty())
      add_paragraph(
          fmt::format("{} give{} the figures.", listed(mapped(shown, mention)), shown.size() == 1 ? "s" : ""));
    for (const Block& block : shown) text += '\n' + latex_table(std::get<Table>(block), prefix, true);
    std::size_t room = 3;
    for (const Block& block : document)
      if (const auto* figure = std::get_if<Figure>(&block); figure != nullptr && in_section(*figure) && room > 0) {
        text += '\n' + latex_figure(*figure, prefix_,
                                    figure->name == "intervals" ? "each method with its interval"
                                                                : "how the results depend on a parameter");
        --room;
      }
  }

  const Analysis& study_;
  std::string prefix_;
};

}  // namespace

bool in_section(const Figure& figure) { return figure.name == "intervals" || figure.name.starts_with("vary-"); }

std::string all_tables(const Analysis& study, const Verdict& verdict, Document document) {
  add_warnings(document, warning_lines(study, verdict));
  const auto parts = mapped(part_lines(study), [](const PartLine& line) { return line.text + '.'; });
  return to_latex(document) + latex_macro("skewbenchprotocol", prose({protocol_paragraph(study), prose(parts)}));
}

std::vector<SignedFile> paper_files(const Analysis& study, const Verdict& verdict, Document document,
                                    const std::string& label) {
  const std::string prefix = label + ':';
  const Section section(study, verdict, document, prefix);
  std::vector<SignedFile> files{{"section.tex", section.text}, {"section.bib", bib_file(section.references)}};
  add_warnings(document, warning_lines(study, verdict));
  for (const Block& block : document)
    if (const Table* table = std::get_if<Table>(&block))
      files.push_back(
          {"tables/" + table->id + ".tex", fmt::format("{}\n{}", latex_preamble, latex_table(*table, prefix))});
  return files;
}

}  // namespace skewbench::report
