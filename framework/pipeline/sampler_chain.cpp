#include "pipeline/sampler_chain.hpp"

#include "core/random.hpp"
#include "pipeline/classes/sampling.hpp"
#include "pipeline/classes/small_classes.hpp"
#include "pipeline/transform_check.hpp"

namespace skewbench::pipeline {
namespace {

core::Rows first_rows(std::size_t count) {
  core::Rows rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

// The kept rows go before the added ones, in the memory of those, where the host has left room.
core::Samples gather(const core::Samples& train, const core::Rows& kept, core::Samples rows) {
  rows.x.values.insert(rows.x.values.begin(), kept.size() * train.x.columns, 0);
  rows.y.insert(rows.y.begin(), kept.size(), 0);
  rows.x.rows = rows.y.size();
  rows.x.columns = train.x.columns;
  rows.classes = train.classes;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    std::ranges::copy(train.x.row(kept[i]), rows.x.row(i).begin());
    rows.y[i] = train.y[kept[i]];
  }
  return rows;
}

// A sampler may keep a row several times, and each time after the first adds a row.
std::size_t count_distinct(const core::Rows& rows, std::size_t end) {
  std::vector<bool> kept(end);
  for (const std::uint32_t row : rows)
    if (row < end) kept[row] = true;
  return std::count(kept.begin(), kept.end(), true);
}

}  // namespace

SamplerChain::SamplerChain(Source source, std::span<const std::string> classes, const Preparation& preparation,
                           const Caller& caller, std::uint64_t seed)
    : source_(std::move(source)), classes_(classes), preparation_(preparation), caller_(caller), seed_(seed) {}

const Resampled& SamplerChain::after(std::size_t steps) {
  if (steps > 0) return links_[steps - 1].result;
  if (!given_) {
    core::Samples rows = source_();
    const core::Rows all = first_rows(rows.y.size());
    given_ = Resampled{std::move(rows), all, all};
  }
  return *given_;
}

void SamplerChain::release_given() {
  if (!links_.empty()) links_.front().session.reset();
  given_.reset();
}

core::Matrix& SamplerChain::surrender_last() {
  links_.back().surrendered = true;
  return links_.back().result.rows.x;
}

// From the end, so that each session closes while its rows are still there.
void SamplerChain::shorten(std::size_t length) {
  while (links_.size() > length) links_.pop_back();
}

const Resampled& SamplerChain::resample(std::span<const SamplerStep> steps, std::uint32_t client) {
  shorten(steps.size());
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const Link* old = index < links_.size() ? &links_[index] : nullptr;
    if (old != nullptr && old->step == steps[index] && !old->surrendered) continue;
    const bool keep_session =
        old != nullptr && old->client == client && old->step.use.method == steps[index].use.method;
    shorten(keep_session ? index + 1 : index);
    links_.resize(index + 1);
    links_.back().step = steps[index];
    links_.back().client = client;
    links_.back().surrendered = false;
    try {
      compute_last_link();
    } catch (...) {
      shorten(index);
      throw;
    }
  }
  return after(steps.size());
}

void SamplerChain::adopt(std::span<const SamplerStep> steps, std::vector<Resampled> results) {
  shorten(0);
  for (std::size_t index = 0; index < results.size(); ++index)
    links_.push_back({steps[index], std::move(results[index])});
}

void SamplerChain::compute_last_link() {
  const host::Method sampler = caller_.start(links_.back().step.use);
  links_.back().result = {};
  const core::Samples& given = after(0).rows;
  const auto began = process::Clock::now();
  const Resampled& before = after(links_.size() - 1);
  Resampled& result = links_.back().result;
  result.account = before.account;
  host::SamplerOutput drawn = call_last_sampler(sampler, result.account);
  if (!std::ranges::all_of(preparation_.features, [](const Feature& feature) { return feature.levels.empty(); }))
    for (std::size_t i = 0; i < drawn.added.x.rows; ++i) preparation_.snap(drawn.added.x.row(i));
  result.rows = gather(before.rows, drawn.kept, std::move(drawn.added));

  result.sources.assign(result.rows.y.size(), new_row);
  result.parents.assign(result.rows.y.size(), new_row);
  for (std::size_t i = 0; i < drawn.kept.size(); ++i) {
    result.sources[i] = before.sources[drawn.kept[i]];
    result.parents[i] = before.parents[drawn.kept[i]];
  }
  // Otherwise half a gap, or no gap at all, would mark the synthetic rows and so their class.
  if (preparation_.shows_gaps()) {
    find_parents(given, result.rows, result.parents);
    for (std::size_t i = drawn.kept.size(); i < result.parents.size(); ++i)
      preparation_.copy_gaps(given.x.row(result.parents[i]), result.rows.x.row(i));
  }

  const std::size_t distinct = count_distinct(result.sources, given.y.size());
  result.account.cost.rows_removed = given.y.size() - distinct;
  result.account.cost.rows_added = result.sources.size() - distinct;
  result.seconds = process::Seconds(process::Clock::now() - began).count();
}

bool SamplerChain::passes_over(const host::MethodError& error) {
  if (dynamic_cast<const TransformsFeatures*>(&error) != nullptr) return false;
  if (links_.back().step.skip_on_error) return true;
  const core::Samples& given = after(0).rows;
  const bool is_part = given.classes < classes_.size();
  return is_part && (may_be_for_few_rows(error, core::count_positives(given.y)) ||
                     dynamic_cast<const host::LostClass*>(&error) != nullptr);
}

host::SamplerOutput SamplerChain::call_last_sampler(const host::Method& sampler, Account& account) {
  Link& link = links_.back();
  const std::size_t index = links_.size() - 1;
  const core::Samples& rows = after(index).rows;
  const host::Settings& settings = link.step.use.settings;
  const auto stage = static_cast<std::uint64_t>(Stage::resample);
  const std::uint64_t seed = index == 0 ? core::derive_seed(seed_, {stage}) : core::derive_seed(seed_, {stage, index});
  host::SamplerOutput output;
  host::Remarks remarks;
  account.cost.resample_seconds += caller_.time(Stage::resample, [&] {
    try {
      if (rows.classes > 2) {
        output = resample_classes({sampler, settings, rows, preparation_.categories(), classes_,
                                   core::class_sizes(after(0).rows.y, rows.classes), seed},
                                  remarks, account.skips);
        return;
      }
      if (!link.session) link.session = sampler.open(rows, preparation_.categories());
      output = link.session->resample(settings, seed, remarks);
      refuse_transform(sampler.name(), rows, output);
    } catch (const host::MethodError& error) {
      if (!passes_over(error)) throw;
      link.session.reset();
      output.kept = first_rows(rows.y.size());
      remarks = {};
      account.skips.push_back(describe_error(sampler.name(), "skipped", error));
    }
  });

  // Unless the sampler says otherwise, it was asked for the rows that it added.
  const std::size_t added = output.added.y.size() + output.kept.size() - count_distinct(output.kept, rows.y.size());
  const double asked = remarks.take("rows_asked").value_or(static_cast<double>(added));
  account.cost.rows_asked += static_cast<std::uint64_t>(std::clamp(asked, 0.0, 1e18));
  for (auto& [name, value] : remarks.facts)
    for (std::size_t depth = 0; depth < index; ++depth) name.insert(0, "then.");
  account.record(sampler.name(), remarks, true);
  return output;
}

}  // namespace skewbench::pipeline
