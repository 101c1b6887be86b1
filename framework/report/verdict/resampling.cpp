// The words for what resampling adds, and for what it does to probabilities.
#include "report/verdict/verdict.hpp"

namespace skewbench::report {
namespace {

std::string baseline_phrase(const Analysis& study, std::size_t method) {
  const core::MethodInfo& info = study.method_info(method);
  const std::string how = correction_phrase(info.classifier);
  if (how.empty()) return info.classifier.resamples ? info.name + " as it is" : "plain " + info.name;
  return fmt::format("{} {} ({})", how, info.classifier.resamples ? "instead" : "alone", info.name);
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
    case open:
      return "whether resampling helps here is open: {method} {lead}, which chance can explain.";
    case untested:
      return "resampling may help: {method} {lead}, but there are too few figures to test that.";
    case helps:
      return "resampling helps here: {method} {lead}, and no baseline comes closer.";
  }
  return "";
}

Sentence answer_sentence(const Analysis& study, const ResamplingAnswer& answer) {
  const Family& family = answer.gains->family;
  const std::string lead =
      lead_clause(study, answer.pair, baseline_phrase(study, answer.pair.b), answer.gains->testable);
  std::string text = fmt::format(fmt::runtime(answer_words(answer.kind)),
                                 fmt::arg("method", study.method_name(answer.pair.a)), fmt::arg("lead", lead));
  if (study.method_info(answer.pair.a).classifier.resamples)
    return {fmt::format("With {}, which resamples inside, further {}", family.name, text)};
  if (family.members.size() < study.outline.methods.size()) return {fmt::format("With {}, {}", family.name, text)};
  text[0] += 'A' - 'a';
  return {text};
}

Sentence ensemble_sentence(const Analysis& study, const Pair& pair) {
  const bool tested = !study.ranking().too_few() && find_pair(study.leading().pairs(), pair.a, pair.b);
  const std::string rival = study.method_name(pair.b) + ", the best method without resampling,";
  std::string lead = lead_clause(study, pair, rival, tested);
  if (lead.ends_with(',')) lead.pop_back();
  return {fmt::format("{}, the best ensemble that resamples inside, {}.", study.method_name(pair.a), lead)};
}

Sentence probability_sentence(const Analysis& study, const ProbabilityAnswer& answer) {
  using enum ProbabilityAnswer::Kind;
  const MeanReliability mean = mean_reliability(study, answer.furthest);
  std::string figures =
      fmt::format("those of {} average {} where {} of the test rows are positive", study.method_name(answer.furthest),
                  percent(mean.predicted), percent(mean.observed));
  if (answer.plain)
    figures += fmt::format("; without resampling, {} gives {}", study.method_name(*answer.plain),
                           percent(mean_reliability(study, *answer.plain).predicted));
  if (answer.kind == right) return {"After resampling the probabilities are right on average: even " + figures + '.'};
  if (answer.kind == off_without_resampling_too)
    return {"The probabilities are off, and not through resampling alone: " + figures + '.'};
  return {
      fmt::format("Resampling {} the probabilities: {}.", answer.kind == inflated ? "inflated" : "deflated", figures),
      "Give such a classifier calibrate=sigmoid before reading its output as a risk."};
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
  if (verdict.probabilities) all.push_back(probability_sentence(study, *verdict.probabilities));
  return all;
}

}  // namespace skewbench::report
