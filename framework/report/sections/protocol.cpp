// How the study was run: a paragraph for a paper's methods section, and the record of where the results came from.
#include "report/sections/classes.hpp"
#include "report/sections/sections.hpp"
#include "stats/thresholds.hpp"

namespace skewbench::report {
namespace {

std::string split_phrase(const core::DatasetInfo& dataset) {
  const core::Protocol& protocol = dataset.protocol;
  if (protocol.kind == Scheme::holdout)
    return "one holdout" + (dataset.holdout.empty() ? "" : " (" + dataset.holdout + ')') + " that was never trained on";
  if (protocol.kind == Scheme::time_blocks)
    return fmt::format(
        "{} blocks of rows in the order of \"{}\", each but the first tested after training on all earlier ones",
        protocol.folds + 1, dataset.time);
  if (protocol.kind == Scheme::draws)
    return fmt::format("{} of {} training, {} tuning and {} test rows",
                       core::counted(protocol.repeats, "stratified random draw"), protocol.train, protocol.tune,
                       protocol.test);
  std::string text =
      protocol.kind == Scheme::given_folds
          ? fmt::format("cross-validation on the {} given with the data", core::counted(protocol.folds, "fold"))
          : fmt::format("stratified {}-fold cross-validation", protocol.folds);
  if (protocol.grouped) text += " that keeps each group in one fold";
  if (protocol.repeats > 1)
    text += protocol.repeats == 2 ? " repeated twice" : fmt::format(" repeated {} times", protocol.repeats);
  return text;
}

std::string splitting(const Analysis& study, const Indices& present) {
  const auto phrase_of = [&](std::size_t dataset) { return split_phrase(study.dataset_info(dataset)); };
  std::vector<std::string> phrases;
  for (const std::size_t dataset : present) add_once(phrases, phrase_of(dataset));
  if (phrases.size() == 1) return phrases[0];
  for (std::string& phrase : phrases)
    phrase += " on " + dataset_names(study, where(present, [&](auto one) { return phrase_of(one) == phrase; }), 4);
  return core::join(phrases, "; ");
}

std::string preparation(const core::Outline& outline) {
  std::string how = "standardised by the mean and standard deviation of the training rows";
  if (outline.scale == "none") how = "not scaled";
  if (outline.scale == "minmax") how = "scaled to the range 0 to 1 of the training rows";
  if (outline.scale == "minmax-all") how = "scaled to the range 0 to 1 of all rows, the test rows included";
  return fmt::format(
      "Features were {}{}.", how,
      only_if(std::ranges::any_of(outline.methods, has_sampler), ", and only training rows were resampled"));
}

std::string tuning_place(const Analysis& study, std::size_t dataset) {
  const core::DatasetInfo& info = study.dataset_info(dataset);
  if (info.protocol.kind == Scheme::draws) return "on the tuning rows";
  if (info.time.empty())
    return fmt::format("by {}-fold cross-validation within the training rows", study.outline.tune_folds);
  return fmt::format("by forward validation on {} time blocks within the training rows", study.outline.tune_folds);
}

std::string tuning(const Analysis& study) {
  const core::Outline& outline = study.outline;
  std::vector<std::string> places;
  for (const std::size_t dataset : study.present()) add_once(places, tuning_place(study, dataset));
  const std::string place = core::join(places, " or ");
  const stats::Metric metric = study.tuning_metric();
  std::vector<std::string> sentences;
  if (outline.tune_on_test)
    sentences.push_back(fmt::format(
        "Every setting{} was scored on the test rows, and within each repeat the one with the best mean was kept for "
        "each metric; the results are therefore optimistic.",
        only_if(!study.tuned.empty(), " of " + listed(study.tuned))));
  else if (!study.tuned.empty())
    sentences.push_back(fmt::format("We tuned {} for {} {}.", listed(study.tuned), metric_phrase(metric), place));
  if (outline.tune_trials > 0 && !study.tuned.empty())
    sentences.push_back(
        fmt::format("Each method tried at most {}, drawn at random.", core::counted(outline.tune_trials, "setting")));
  if (study.tuned_threshold)
    sentences.push_back(fmt::format(
        "A tuned threshold{} was set for the best {} {}.",
        only_if(study.has_more_classes(), ", which for more than two classes is an offset to each one's score,"),
        metric_phrase(stats::threshold_metric(metric)), place));
  return sentences.empty() ? "No parameter was tuned." : core::join(sentences, " ");
}

std::string testing(const Analysis& study) {
  std::vector<std::string> tests;
  for (const std::size_t dataset : study.datasets())
    if (!study.leading().within[dataset].pairs.empty())
      add_once(
          tests,
          study.held_out(dataset)
              ? "on a holdout by a paired, stratified bootstrap of its rows or groups with the fitted models held fixed"
              : "within a data set by the corrected resampled t-test (Nadeau and Bengio, 2003)");
  if (!study.ranking().pairs.empty())
    tests.emplace_back(
        "over data sets by Friedman's test with Iman and Davenport's statistic and by Wilcoxon's signed-rank test "
        "(Demšar, 2006)");
  if (tests.empty()) return "";
  std::string text =
      fmt::format("Methods were compared {}, at the 5% level after Holm's correction of the pairwise tests.",
                  core::join(tests, ", and "));
  const Indices& ranked = study.pool().datasets;
  if (study.pool().sources < ranked.size())
    text += fmt::format(" Data sets made from one table were first averaged, which left {}.",
                        core::counted(study.pool().sources, "source"));
  if (!study.leading().controls.empty() && (ranked.size() > 1 || !study.held_out(ranked[0])))
    text += fmt::format(
        " The probabilities that {} is better, equal or worse are from the Bayesian {} (Benavoli et al., 2017), where "
        "a difference within {} counts as equal.",
        control_name(study), ranked.size() > 1 ? "signed-rank test" : "correlated t-test", study.outline.rope);
  return text;
}

std::string alterations(const Levels& levels) {
  std::map<std::string, std::vector<std::string>> values;
  for (const Level& level : levels) values[level.study.condition().name].push_back(level.study.condition().value);
  values.erase("");
  if (values.empty()) return "";
  const auto sentences = mapped(values, [](const auto& one) {
    return fmt::format(fmt::runtime(condition_words(one.first).meaning), listed(one.second));
  });
  return prose(sentences) +
         only_if(levels[0].study.has_more_classes(), " The positives were the rows of every class but the largest.") +
         " All methods got the same altered rows, the test rows stayed as they were, and methods were "
         "compared only within a level.";
}

}  // namespace

std::string protocol_paragraph(const Levels& levels, bool brief) {
  const Analysis& study = levels[0].study;
  const core::Outline& outline = study.outline;
  const Indices present = study.present();
  if (present.empty()) return "No data set of this study was available.";
  const auto metrics = mapped(study.metrics, [](stats::Metric metric) { return metric_phrase(metric); });
  const std::string opening = fmt::format(
      "We evaluated {} on {} with Skewbench, using {}. The splits were the same for every method, and the seed was {}.",
      outline.methods.size() <= 8 ? method_names(study, study.methods(), 8)
                                  : core::counted(outline.methods.size(), "method"),
      present.size() <= 8 ? dataset_names(study, present, 8) : core::counted(present.size(), "data set"),
      splitting(study, present), outline.seed);
  const bool averaged = !std::ranges::all_of(present, [&](std::size_t dataset) { return study.held_out(dataset); });
  return prose(
      {opening, only_if(!brief, label_sentence(study)), alterations(levels), preparation(outline), tuning(study),
       fmt::format("We report {} on the test rows{}.", listed(metrics), averaged ? ", averaged over all splits" : ""),
       measuring_sentences(study), only_if(!brief, testing(study))});
}

Document protocol(const Levels& levels) {
  Bullets parts;
  for (const PartLine& line : part_lines(levels[0].study)) {
    std::string& item = parts.items.emplace_back(line.text + '.');
    for (const std::string& citation : line.citations) item += ' ' + citation + (citation.ends_with('.') ? "" : ".");
  }
  return {
      Paragraph{protocol_paragraph(levels)},
      Paragraph{"Parameters that are not named have their defaults. The values used in each cell are in folds.csv."},
      parts};
}

Document provenance(const core::Outline& outline) {
  Table run{.id = "run", .title = "The run", .columns = {{"Item", false}, {"Value", false}}};
  if (std::ranges::count(outline.provenance, "seed", [](const core::Named& one) { return core::lower(one.name); }) == 0)
    run.rows.push_back({"seed", std::to_string(outline.seed)});
  for (const core::Named& item : outline.provenance) run.rows.push_back({item.name, item.value});

  Table data{.id = "hashes",
             .title = "The data",
             .columns = {{"Data set", false}, {"Positive class", false}, {"Hash", false}}};
  std::vector<std::string> credits;
  for (const core::DatasetInfo& dataset : outline.datasets) {
    if (dataset.state == State::present)
      data.rows.push_back({dataset.name, dataset.classes.empty() ? dataset.positive : "–", dataset.hash});
    if (!dataset.credit.empty()) add_once(credits, dataset.credit);
  }
  Document document{run, data};
  if (!credits.empty()) append(document, {Heading{"Credits for the data", 3}, Bullets{credits}});
  append(document, {Heading{"The study", 3}, CodeBlock{outline.text}});
  return document;
}

}  // namespace skewbench::report
