// The words for what resampling adds, and for what it does to probabilities.
#include "report/verdict/verdict.hpp"

namespace skewbench::report {
namespace {

std::string baseline_phrase(const Analysis& study, std::size_t method) {
  const core::MethodInfo& info = study.method_info(method);
  const std::string name = study.method_name(method);
  const std::string how = correction_phrase(info.classifier);
  if (how.empty()) return info.classifier.resamples ? name + " as it is" : "plain " + name;
  return fmt::format("{} {} ({})", how, info.classifier.resamples ? "instead" : "alone", name);
}

// "leads b by 0.012 (p = 0.300)".
std::string lead_clause(const Analysis& study, const Pair& pair, const std::string& rival, bool tested) {
  const std::string size = number(std::abs(pair.lead), decimals_of(study, study.lead));
  if (core::parse_number(size) == 0) return "is level with " + rival;
  return fmt::format("{} {} by {}{}", pair.lead > 0 ? "leads" : "trails", rival, size,
                     only_if(tested, " (" + p_clause(pair.adjusted) + ')'));
}

const char* answer_words(ResamplingAnswer::Kind kind) {
  using enum ResamplingAnswer::Kind;
  switch (kind) {
    case no_lead:
      return "resampling does not help here: even {method} {lead}.";
    case behind_by_test:
      return "resampling does not help here as a rule: {method} {lead} on average, but the test puts it behind.";
    case slight_lead:
      return "resampling does not help here, as far as this study can tell: {method} {lead}.";
    case no_fair_baseline:
      return "resampling is not shown to help: {method} {lead}, but a threshold tuned for {metric} often gains as "
             "much, and the study lacks one.";
    case open:
      return "resampling is neither shown to help nor ruled out: {method} {lead}, which chance can explain.";
    case untested:
      return "resampling may help: {method} {lead}, but there are too few figures to test that.";
    case helps:
      return "resampling helps here: {method} {lead}, and no baseline comes closer.";
  }
  return "";
}

Sentence answer_sentence(const Analysis& study, const ResamplingAnswer& answer) {
  const Family& family = answer.gains->family;
  const std::string classifier = shown_name(study.outline, family.name);
  const std::string lead =
      lead_clause(study, answer.pair, baseline_phrase(study, answer.pair.b), answer.gains->testable);
  std::string text =
      fmt::format(fmt::runtime(answer_words(answer.kind)), fmt::arg("method", study.method_name(answer.pair.a)),
                  fmt::arg("lead", lead), fmt::arg("metric", metric_phrase(study.metrics[study.lead])));
  if (study.method_info(answer.pair.a).classifier.resamples)
    text = fmt::format("With {}, which resamples inside, further {}", classifier, text);
  else if (family.members.size() < study.outline.methods.size())
    text = fmt::format("With {}, {}", classifier, text);
  else
    text[0] += 'A' - 'a';
  return {text, only_if(answer.kind == ResamplingAnswer::Kind::no_fair_baseline,
                        "Add the classifier with threshold=tuned and tune on this metric, or compare by auc or ap.")};
}

Sentence ensemble_sentence(const Analysis& study, const Pair& pair) {
  const bool tested = !study.ranking().too_few() && find_pair(study.leading().pairs(), pair.a, pair.b);
  const std::string rival = "the best method without resampling (" + study.method_name(pair.b) + ')';
  return {fmt::format("The best ensemble that resamples inside, {}, {}.", study.method_name(pair.a),
                      lead_clause(study, pair, rival, tested))};
}

Sentence inflation_sentence(const Analysis& study, const Inflation& inflation) {
  const auto [predicted, observed] = study.mean_reliability(inflation.method).overall;
  std::string text =
      fmt::format("Resampling inflated the probabilities: those of {} average {} where {} of the test rows are {}",
                  study.method_name(inflation.method), percent(predicted), percent(observed),
                  study.has_more_classes() ? "outside the largest class" : "positive");
  if (inflation.plain)
    text += fmt::format("; without resampling, {} gives {}", study.method_name(*inflation.plain),
                        percent(study.mean_reliability(*inflation.plain).overall.predicted));
  return {text + '.', "A saved model is calibrated; in a study, give the classifier calibrate=sigmoid."};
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
