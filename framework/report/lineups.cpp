#include "report/lineups.hpp"

namespace skewbench::report {
namespace {

std::string treatment(const Analysis& study, const core::Part& classifier, std::size_t method) {
  const core::MethodInfo& info = study.method_info(method);
  if (info.classifier.name == classifier.name) return shown_name(study.outline, info.sampler);
  const Correction how = correction(info.classifier);
  if (!how) return "plain";
  return prose({only_if(how.weights, "weighted"), only_if(how.threshold != Correction::Threshold::none, "threshold")},
               ", ");
}

Lineup make_lineup(const Analysis& study, const Family& family, const core::Part& classifier) {
  Lineup lineup{classifier, family.baselines};
  for (const std::size_t method : family.sampled)
    if (study.method_info(method).classifier.name == classifier.name) lineup.methods.push_back(method);
  const auto brief = mapped(lineup.methods, [&](std::size_t method) { return treatment(study, classifier, method); });
  for (const std::size_t i : up_to(brief.size()))
    lineup.labels.push_back(std::ranges::count(brief, brief[i]) == 1 ? brief[i] : study.method_name(lineup.methods[i]));
  return lineup;
}

}  // namespace

std::vector<Lineup> lineups(const Analysis& study) {
  std::vector<Lineup> all;
  for (const Family& family : families(study.outline)) {
    for (const std::size_t method : family.sampled) {
      const core::Part& classifier = study.method_info(method).classifier;
      if (std::ranges::none_of(all, [&](const Lineup& one) { return one.classifier.name == classifier.name; }))
        all.push_back(make_lineup(study, family, classifier));
    }
  }
  return all;
}

}  // namespace skewbench::report
