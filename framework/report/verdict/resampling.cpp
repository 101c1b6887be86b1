// The words for what resampling adds, and for what it does to probabilities.
#include "report/verdict/verdict.hpp"

namespace skewbench::report {
namespace {

// "weighted-svm (class weights, no sampler)".
std::string baseline_phrase(const Analysis& study, std::size_t method) {
  return fmt::format("{} ({})", study.method_name(method),
                     prose({correction_phrase(study.method_info(method).classifier), "no sampler"}, ", "));
}

// "leads b by 0.012, which could be chance (p = 0.300)".
std::string lead_clause(const Analysis& study, const Pair& pair, const std::string& rival, bool tested) {
  const std::string size = number(std::abs(pair.lead), decimals_of(study, study.lead));
  const bool level = core::parse_number(size) == 0;
  std::string gap =
      level ? "ties with " + rival : fmt::format("{} {} by {}", pair.lead > 0 ? "leads" : "trails", rival, size);
  if (!tested || (level && !pair.significant())) return gap;
  const std::string p = p_clause(pair.adjusted);
  if (!pair.significant()) return fmt::format("{}, which could be chance ({})", gap, p);
  // Over data sets the test goes by ranks, so it may take the other side than the mean.
  if (level || pair.favours_a != (pair.lead > 0))
    return fmt::format("{} on average, yet the test finds it {} ({})", gap, pair.favours_a ? "better" : "worse", p);
  return fmt::format("{}, which is significant ({})", gap, p);
}

// A test that finds no difference does not show that there is none.
const char* answer_words(const ResamplingAnswer& answer) {
  using enum ResamplingAnswer::Kind;
  if (answer.kind == no_lead && answer.pair.significant()) return "resampling does not help: even {method} {lead}.";
  switch (answer.kind) {
    case no_lead:
    case behind_by_test:
    case slight_lead:
      return "resampling is not shown to help. At best, {method} {lead}.";
    case no_fair_baseline:
      return "resampling needs a fairer test: {method} {lead}. But a threshold tuned for {metric} often gains as "
             "much, and the study has no such baseline.";
    case open:
      return "resampling may help: {method} {lead}.";
    case untested:
      return "resampling may help: {method} {lead}, but there are too few results to test that.";
    case helps:
      return "resampling helps: {method} {lead}. No baseline comes closer.";
  }
  return "";
}

Sentence answer_sentence(const Analysis& study, const ResamplingAnswer& answer) {
  const Family& family = answer.gains->family;
  const std::string classifier = shown_name(study.outline, family.name);
  const std::string lead =
      lead_clause(study, answer.pair, baseline_phrase(study, answer.pair.b), answer.gains->testable);
  std::string text =
      fmt::format(fmt::runtime(answer_words(answer)), fmt::arg("method", study.method_name(answer.pair.a)),
                  fmt::arg("lead", lead), fmt::arg("metric", metric_phrase(study.metrics[study.lead])));
  if (study.method_info(answer.pair.a).classifier.resamples)
    text = fmt::format("With {}, which itself resamples, further {}", classifier, text);
  else if (family.members.size() < study.outline.methods.size())
    text = fmt::format("With {}, {}", classifier, text);
  else
    text[0] += 'A' - 'a';
  return {text, only_if(answer.kind == ResamplingAnswer::Kind::no_fair_baseline,
                        "Add the same classifier with threshold=tuned and make this metric the --tune-metric, or "
                        "compare by auc or ap.")};
}

Sentence ensemble_sentence(const Analysis& study, const Pair& pair) {
  const bool tested = !study.ranking().too_few() && find_pair(study.leading().pairs(), pair.a, pair.b);
  const std::string rival = "the best method without resampling (" + study.method_name(pair.b) + ')';
  return {fmt::format("The best ensemble with built-in resampling, {}, {}.", study.method_name(pair.a),
                      lead_clause(study, pair, rival, tested))};
}

Sentence inflation_sentence(const Analysis& study, const Inflation& inflation) {
  const auto [predicted, observed] = study.mean_reliability(inflation.method).overall;
  std::string text =
      fmt::format("Resampling inflated the probabilities: those of {} average {}, though {} of the test rows are {}",
                  study.method_name(inflation.method), percent(predicted), percent(observed),
                  study.has_more_classes() ? "outside the largest class" : "positive");
  if (inflation.plain)
    text += fmt::format(". Those of {}, which does not resample, average {}", study.method_name(*inflation.plain),
                        percent(study.mean_reliability(*inflation.plain).overall.predicted));
  return {text + '.', "A model from skewbench fit is calibrated by default; in a study, add --calibrate sigmoid."};
}

}  // namespace

std::string correction_phrase(const core::Part& classifier) {
  const auto [weights, threshold] = correction(classifier);
  constexpr const char* thresholds[]{"", "a moved threshold", "a tuned threshold", "another threshold"};
  return prose({only_if(weights, "class weights"), thresholds[static_cast<int>(threshold)]}, " and ");
}

std::vector<Sentence> resampling_sentences(const Analysis& study, const Verdict& verdict) {
  std::vector<Sentence> all;
  if (study.leading().controls.empty()) {
    for (const ResamplingAnswer& answer : verdict.resampling) all.push_back(answer_sentence(study, answer));
    if (verdict.ensemble) all.push_back(ensemble_sentence(study, *verdict.ensemble));
  }
  if (verdict.inflation) all.push_back(inflation_sentence(study, *verdict.inflation));
  return all;
}

}  // namespace skewbench::report
