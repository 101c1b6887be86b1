// The words of an evaluation. Nothing here decides.
#include "report/evaluation.hpp"
#include "report/sections/classes.hpp"

namespace skewbench::report {
namespace {

// To follow a share of rows.
std::string by_weight(const Observations& seen) {
  const auto rows = static_cast<double>(seen.rows);
  return only_if(seen.flagged.whole != rows || seen.flagged.squares != rows, " by weight");
}

// "flags 9.0% of the rows, against a budget of 5%".
std::string promise_clause(const Evaluation& evaluation) {
  const Promise& promise = evaluation.promise.value();
  const std::string found = percent(promise.found.value());
  const std::string aim = fmt::format("{:.3g}%", 100 * promise.share);
  if (promise.kind == Promise::Kind::recall)
    return fmt::format("finds {} of the positives{}, against an aim of {}", found, by_weight(evaluation.seen), aim);
  return fmt::format("flags {} of the {}{}, against a budget of {}", found,
                     promise.kind == Promise::Kind::rows ? "rows" : "negatives", by_weight(evaluation.seen), aim);
}

std::string new_threshold(const Promise& promise) {
  if (!promise.threshold) return "Evaluate it on more labelled rows to get a new one.";
  return fmt::format("To meet that on these rows, fit it as before with --threshold={}.",
                     core::format_number(*promise.threshold));
}

// `"age" (PSI 0.41) and the score (PSI 0.30)`. Empty if nothing has drifted so far.
std::string drifted(const Observations& seen, double level) {
  const auto named = [](const std::string& name, const Drift& one) {
    return fmt::format("{} (PSI {})", name, number(one.psi, 2));
  };
  std::vector<std::string> all;
  if (seen.score && seen.score->exceeds(level)) all.push_back(named("the score", *seen.score));
  for (const Drift& column : by_drift(seen))
    if (column.exceeds(level)) all.push_back(named('"' + column.name + '"', column));
  return listed(all, 4);
}

std::string concern_sentence(const Evaluation& evaluation, const Concern& concern) {
  const Observations& seen = evaluation.seen;
  const std::string classes = class_names(seen.classes, concern.classes);
  using enum Concern::Kind;
  switch (concern.kind) {
    case at_chance:
      return fmt::format("Do not rely on the model for such rows: its AUC of {} is not shown to beat chance.",
                         number(concern.found, 2));
    case off_budget:
      return fmt::format("Fit the model again on recent rows: it {}.", promise_clause(evaluation));
    case off_threshold:
      return fmt::format("Move the model's threshold: it {}. {}", promise_clause(evaluation),
                         new_threshold(*evaluation.promise));
    case worse:
      return fmt::format("Fit the model again on recent rows: its AUC has fallen to {}, from {} when it was fitted.",
                         number(concern.found, 2), number(concern.expected, 2));
    case new_class:
      return fmt::format("Check the labels, or fit the model again: it has never seen {}.", classes);
    case never_found:
      return fmt::format("Do not rely on the model for {}: it finds no such row here.", classes);
    case weak_segment:
      return fmt::format(
          R"(Check its predictions where {} is "{}": the {}{} is {} there, and {} elsewhere.)", seen.segment_column,
          evaluation.segments[concern.segment].name, concern.of_precision ? "precision" : "recall",
          only_if(seen.classes.size() > 2, " of " + classes), number(concern.found, 2), number(concern.expected, 2));
    case drift:
      return fmt::format(
          "Check where these rows come from, and fit again if the change is real: there is large drift in {}.",
          drifted(seen, Drift::large));
    case miscalibrated:
      return fmt::format(
          "Fit again before using the probabilities: for {} they average {}, but that class has {} of the rows.",
          classes, percent(concern.expected), percent(concern.found));
  }
  return "";
}

std::string all_clear(const Evaluation& evaluation) {
  if (evaluation.segments.empty() && evaluation.seen.columns.empty())
    return "Add labels to these rows to judge the model.";
  if (evaluation.segments.empty()) return "Keep the model until labels arrive: these rows show no large drift.";
  if (!evaluation.decisive) return "Gather more labelled rows: these have too few of some class to judge the model.";
  return "Keep the model: these rows show no reason to change it.";
}

std::string quality_sentence(const Evaluation& evaluation) {
  const Observations& seen = evaluation.seen;
  if (evaluation.segments.empty())
    return fmt::format("The {} no labels, so how good the model is on them is unknown.",
                       seen.rows == 1 ? "row has" : fmt::format("{} rows have", seen.rows));
  const Segment& whole = evaluation.segments[0];
  const std::string rows = core::counted(whole.rows, whole.rows < seen.rows ? "labelled row" : "row");
  if (seen.classes.size() > 2)
    return fmt::format("On {} it has {}", rows, stats::describe(evaluation.matrix, seen.classes));
  if (const ClassRates& rates = whole.rates[0]; rates.recall.whole == 0)
    return fmt::format("There is no positive among the {}.", rows);
  return fmt::format("On {} it has {}", rows, stats::describe(evaluation.matrix.by_class()[1]));
}

std::string flagging_sentence(const Evaluation& evaluation) {
  const std::optional<Promise>& promise = evaluation.promise;
  if (evaluation.seen.classes.size() > 2) return "";
  const bool said = std::ranges::any_of(evaluation.concerns, [](const Concern& one) {
    return one.kind == Concern::Kind::off_budget || one.kind == Concern::Kind::off_threshold;
  });
  const bool of_rows = promise && promise->kind == Promise::Kind::rows;
  return prose({only_if(!of_rows, fmt::format("It flags {} of the rows{}.", percent(evaluation.seen.flagged.value()),
                                              by_weight(evaluation.seen))),
                promise && !said && promise->found.whole > 0 ? "It " + promise_clause(evaluation) + '.' : ""});
}

std::string segments_sentence(const Evaluation& evaluation, bool any_weak) {
  if (evaluation.segments.size() < 3) return "";  // the first is the whole
  const std::size_t count = evaluation.segments.size() - 1;
  const std::string& column = evaluation.seen.segment_column;
  const std::string_view lacking = evaluation.seen.classes.size() > 2 ? "rows" : "positives";
  if (evaluation.small_segments == count && !any_weak)
    return fmt::format(R"(Each value of "{}" has too few {} to tell whether the model is weaker there.)", column,
                       lacking);
  return prose({only_if(!any_weak, fmt::format(R"(It is not clearly weaker for any value of "{}".)", column)),
                only_if(evaluation.small_segments > 0,
                        fmt::format("There are too few {} to judge its recall in {} of the {} segments.", lacking,
                                    evaluation.small_segments, count))});
}

std::string drift_sentence(const Evaluation& evaluation) {
  const Observations& seen = evaluation.seen;
  if (seen.columns.empty())
    return "Drift is not measured: this model is from a version that kept no record of its training rows. Fit it again "
           "to measure drift.";
  std::string unknown = only_if(!seen.score, "The drift of the score is unknown, since the model was updated.");
  if (std::ranges::count(evaluation.concerns, Concern::Kind::drift, &Concern::kind) > 0) return unknown;
  const std::string some = drifted(seen, Drift::some);
  return prose(
      {some.empty() ? "Nothing has clearly drifted from the training rows." : "There is some drift in " + some + '.',
       unknown});
}

}  // namespace

std::vector<Drift> by_drift(const Observations& seen) {
  std::vector<Drift> all = seen.columns;
  std::ranges::stable_sort(all, std::greater(), &Drift::psi);
  return all;
}

Document evaluation_summary(const Evaluation& evaluation) {
  constexpr std::size_t most_segments = 3;
  std::vector<std::string> lines;
  std::size_t weak = 0;
  for (const Concern& concern : evaluation.concerns)
    if (concern.kind != Concern::Kind::weak_segment || ++weak <= most_segments)
      lines.push_back(concern_sentence(evaluation, concern));
  if (lines.empty()) lines.push_back(all_clear(evaluation));
  if (weak > most_segments) lines.push_back(fmt::format("In all, it is weak in {} segments.", weak));
  lines.insert(lines.end(), {quality_sentence(evaluation), flagging_sentence(evaluation),
                             segments_sentence(evaluation, weak > 0), drift_sentence(evaluation)});
  const std::string opening = std::exchange(lines[0], "");
  std::erase(lines, "");
  return {Paragraph{opening}, Bullets{lines}};
}

}  // namespace skewbench::report
