#include "jobs/update.hpp"

#include "core/error.hpp"
#include "core/install.hpp"
#include "core/text.hpp"

namespace skewbench::jobs {
namespace {

void widen(pipeline::Preparation& preparation, std::span<const double> values) {
  for (std::size_t k = 0; k < values.size(); ++k) {
    pipeline::Feature& feature = preparation.features[k];
    if (!feature.levels.empty()) continue;
    feature.lowest = std::min(feature.lowest, values[k]);  // a NaN in second place is passed over
    feature.highest = std::max(feature.highest, values[k]);
  }
}

}  // namespace

void require_updates(const pipeline::LiveModel& live, const host::Registry& registry) {
  if (live.bags.size() > 1)
    throw core::Refusal("a model of several bags cannot be updated. Fit it again on all the rows.");
  if (live.method.updates) return;
  std::vector<std::string> able;
  for (const host::Description& method : registry.methods)
    if (method.updates) able.push_back(method.name);
  throw core::Refusal("{} does not learn online, so it cannot be updated. Fit it again on all the rows{}.",
                      live.method.name, able.empty() ? "" : ", or use " + core::join(able, " or "));
}

Applied update(pipeline::LiveModel& live, data::SpecReader& reader) {
  pipeline::SavedModel& saved = live.saved;
  pipeline::Preparation widened = saved.preparation;
  Applied applied;
  const core::Samples batch =
      read_labelled(saved, reader, applied, [&](std::span<const double> values) { widen(widened, values); });
  if (saved.calibrator)
    applied.findings.push_back(
        {"update", "The map from score to probability stays as it was fitted; fit again to renew it."});
  if (!saved.sampler.empty())
    applied.findings.push_back(
        {"update",
         fmt::format("The model was fitted after {}, but a batch is learnt without resampling.", saved.sampler)});
  host::Remarks remarks;
  live.bags.front().update(batch, remarks);
  for (const std::string& notice : remarks.notices) applied.findings.push_back({"method", notice});

  saved.written_by = core::version();
  saved.rows += applied.rows;
  saved.positives += applied.positives;
  saved.preparation = std::move(widened);
  saved.states = {live.bags.front().save()};
  return applied;
}

}  // namespace skewbench::jobs
