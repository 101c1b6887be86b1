#include "study/cache_key.hpp"

#include "core/bytes.hpp"
#include "core/hash.hpp"

namespace skewbench::study {
namespace {

// Raise this whenever the same study would give other scores: a change to splits, seeds, preparation or tuning.
constexpr std::uint32_t pipeline_revision = 2;

// A cell does not depend on how many repeats there are, nor on tuning that it does not do.
std::string hash_protocol(const Study& study, core::Protocol protocol, const core::Dataset& dataset,
                          const Pairing& pairing) {
  protocol.repeats = 0;
  const tuning::Goal& goal = study.tuning;
  core::Packer packer;
  packer(pipeline_revision, study.seed, study.scale, dataset.fill_gaps, protocol);
  packer(pairing.tried(goal), goal.on_test && pairing.settings() > 1);
  if (pairing.tunes(goal)) packer(goal.folds, stats::name(goal.metric), goal.recall);
  for (const core::Column& column : dataset.columns) packer(column.target_encoded());
  return core::sha256(packer.bytes);
}

std::string hash_settings(const Entry& entry) {
  core::Packer packer;
  for (const pipeline::Recipe& recipe : entry.settings) {
    packer(recipe.samplers.size(), recipe.weight, recipe.threshold, recipe.bags, recipe.calibration, recipe.decompose);
    for (const host::Use* use : recipe.uses()) packer(use->method->name, use->settings.values);
    for (const pipeline::SamplerStep& step : recipe.samplers) packer(step.skip_on_error);
  }
  return core::sha256(packer.bytes);
}

// Each library of the entry, with the fingerprints of its settings.
std::string hash_code(const Entry& entry, const host::Code& code) {
  std::map<std::string, std::set<std::string>> libraries;
  for (const pipeline::Recipe& recipe : entry.settings)
    for (const host::Use* use : recipe.uses())
      libraries[code.library_hash(*use->method)].insert(code.greeting(*use).fingerprint);
  std::string hashes;
  for (const auto& [library, fingerprints] : libraries)
    hashes += core::sha256(core::pack(library, std::vector(fingerprints.begin(), fingerprints.end())));
  return hashes;
}

}  // namespace

store::Ingredients ingredients(const Study& study, const host::Code& code, const core::DatasetInfo& info,
                               const core::Dataset& dataset, const Pairing& pairing) {
  return {info.hash, hash_protocol(study, info.protocol, dataset, pairing),
          core::sha256({hash_settings(pairing.sampler), hash_settings(pairing.classifier)}),
          core::sha256({hash_code(pairing.sampler, code), hash_code(pairing.classifier, code)})};
}

}  // namespace skewbench::study
