#include "jobs/effect_columns.hpp"

#include <fmt/ranges.h>

namespace skewbench::jobs {

EffectColumns::EffectColumns(const pipeline::LiveModel& live, EffectsWanted wanted)
    : features_(live.saved.spec.features), wanted_(wanted) {
  if (wanted.all || wanted.reasons > 0) explainer_.emplace(live);
}

std::vector<std::string> EffectColumns::names() const {
  std::vector<std::string> all;
  if (wanted_.all) {
    all.emplace_back("base");
    for (const data::FeatureSpec& feature : features_) all.push_back("effect_" + feature.name);
  }
  for (std::size_t rank = 1; rank <= wanted_.reasons; ++rank) all.push_back(fmt::format("reason_{}", rank));
  if (sampled()) all.emplace_back("effects_error");
  return all;
}

void EffectColumns::explain(const core::Matrix& rows) {
  if (explainer_) block_ = (*explainer_)(rows);
}

void EffectColumns::append(std::size_t row, formats::CsvWriter& csv, std::string& text) const {
  if (wanted_.all)
    fmt::format_to(std::back_inserter(text), ",{},{}", block_.base[row], fmt::join(block_.by_feature.row(row), ","));
  if (wanted_.reasons > 0) {
    const std::vector<std::size_t> reasons = effects::reasons(block_.by_feature.row(row), wanted_.reasons);
    for (const std::size_t k : reasons) (text += ',') += csv.field(features_[k].name);
    text.append(wanted_.reasons - reasons.size(), ',');
  }
  if (sampled()) fmt::format_to(std::back_inserter(text), ",{}", block_.errors[row]);
}

void EffectColumns::report(core::Findings& findings) const {
  if (explainer_ && !explainer_->exact()) findings.push_back({"effects", explainer_->method()});
}

}  // namespace skewbench::jobs
