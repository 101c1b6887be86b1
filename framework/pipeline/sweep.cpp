#include "pipeline/sweep.hpp"

#include <fmt/core.h>

#include <array>
#include <numeric>

#include "core/random.hpp"
#include "core/text.hpp"

namespace skewbench::pipeline {
namespace {

// The kept rows go before the added ones, in the memory of those, where the host has left room.
core::Samples gather(const core::Samples& train, const core::Rows& kept, core::Samples rows) {
  rows.x.values.insert(rows.x.values.begin(), kept.size() * train.x.columns, 0);
  rows.y.insert(rows.y.begin(), kept.size(), 0);
  rows.x.rows = rows.y.size();
  rows.x.columns = train.x.columns;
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

std::vector<double> row_weights(const core::Labels& labels, std::optional<double> positive_weight) {
  const auto positives = static_cast<double>(core::count_positives(labels));
  const double weight = positive_weight.value_or((static_cast<double>(labels.size()) - positives) / positives);
  std::vector<double> weights(labels.size());
  std::ranges::transform(labels, weights.begin(), [&](std::uint8_t label) { return label != 0 ? weight : 1.0; });
  return weights;
}

void record(const std::string& method, const host::Remarks& remarks, bool of_sampler, Account& account) {
  for (const std::string& notice : remarks.notices)
    account.notices.push_back(notice.starts_with(method) ? notice : fmt::format("{}: {}", method, notice));
  for (const auto& [name, value] : remarks.facts) account.facts.push_back({of_sampler, name, value});
}

}  // namespace

std::string_view name(Stage stage) {
  constexpr std::array<std::string_view, 5> names{"resample", "fit", "score", "save", "start-up"};
  return names.at(static_cast<std::size_t>(stage));
}

Sweep::Sweep(const core::Samples& train, const Preparation& preparation, const host::Code& code, std::uint64_t seed,
             const Watch& watch)
    : train_(train), preparation_(preparation), code_(code), seed_(seed), watch_(watch) {}

template <class Work>
double Sweep::timed(Stage stage, Work work) {
  watch_(stage);
  const auto began = process::Clock::now();
  work();
  const process::Seconds elapsed = process::Clock::now() - began;
  watch_(std::nullopt);
  return elapsed.count();
}

host::Method Sweep::start(const host::Use& use) {
  std::optional<host::Method> method;
  timed(Stage::start, [&] { method = code_.start(use); });
  return *method;
}

void Sweep::forget(std::size_t first_link) {
  model_.reset();
  fitting_.reset();
  while (chain_.size() > first_link) chain_.pop_back();
}

host::SamplerOutput Sweep::sample(std::size_t index, const core::Samples& rows, Account& account) {
  const SamplerStep& step = chain_[index].step;
  std::optional<host::Session>& session = chain_[index].session;
  const host::Method sampler = start(step.use);
  const auto stage = static_cast<std::uint64_t>(Stage::resample);
  const std::uint64_t seed = index == 0 ? core::derive_seed(seed_, {stage}) : core::derive_seed(seed_, {stage, index});
  host::SamplerOutput sample;
  host::Remarks remarks;
  account.cost.resample_seconds += timed(Stage::resample, [&] {
    try {
      if (!session) session = sampler.open(rows, preparation_.categories());
      sample = session->resample(step.use.settings, seed, remarks);
    } catch (const host::MethodError& error) {
      if (!step.skip_on_error) throw;
      session.reset();
      sample.kept.resize(rows.y.size());
      std::iota(sample.kept.begin(), sample.kept.end(), 0);
      std::string_view cause = core::trim(error.what());
      if (cause.starts_with(sampler.name() + ": ")) cause.remove_prefix(sampler.name().size() + 2);
      remarks = {{fmt::format("{}: {}", core::skip_notice, cause.substr(0, cause.find('\n')))}, {}};
    }
  });

  // Unless the sampler says otherwise, it was asked for the rows that it added.
  const std::size_t added = sample.added.y.size() + sample.kept.size() - count_distinct(sample.kept, rows.y.size());
  const double asked = remarks.take("rows_asked").value_or(static_cast<double>(added));
  account.cost.rows_asked += static_cast<std::uint64_t>(std::clamp(asked, 0.0, 1e18));
  for (auto& [name, value] : remarks.facts)
    for (std::size_t depth = 0; depth < index; ++depth) name.insert(0, "then.");
  record(sampler.name(), remarks, true, account);
  return sample;
}

void Sweep::redo(std::size_t index) {
  const Resampled* before = index > 0 ? &chain_[index - 1].result : nullptr;
  const core::Samples& rows = before != nullptr ? before->rows : train_;
  Resampled& result = chain_[index].result = {{}, {}, before != nullptr ? before->account : Account()};
  host::SamplerOutput drawn = sample(index, rows, result.account);
  for (std::size_t i = 0; i < drawn.added.x.rows; ++i) preparation_.snap(drawn.added.x.row(i));
  result.rows = gather(rows, drawn.kept, std::move(drawn.added));

  result.sources = std::move(drawn.kept);
  if (before != nullptr)
    for (std::uint32_t& row : result.sources) row = before->sources[row];
  result.sources.resize(result.rows.y.size(), Resampled::new_row);
  const std::size_t distinct = count_distinct(result.sources, train_.y.size());
  result.account.cost.rows_removed = train_.y.size() - distinct;
  result.account.cost.rows_added = result.sources.size() - distinct;
}

const Resampled* Sweep::resample(std::span<const SamplerStep> steps) {
  if (chain_.size() > steps.size()) forget(steps.size());
  for (std::size_t index = 0; index < steps.size(); ++index) {
    if (index < chain_.size() && chain_[index].step == steps[index]) continue;
    const bool same_method = index < chain_.size() && chain_[index].step.use.method == steps[index].use.method;
    forget(same_method ? index + 1 : index);
    chain_.resize(index + 1);
    chain_[index].step = steps[index];
    redo(index);
  }
  account_ = chain_.empty() ? Account() : chain_.back().result.account;
  return chain_.empty() ? nullptr : &chain_.back().result;
}

void Sweep::fit(const Recipe& recipe) {
  model_.reset();
  const Resampled* resampled = resample(recipe.samplers);
  const core::Samples& rows = resampled != nullptr ? resampled->rows : train_;
  const host::Method classifier = start(recipe.classifier);
  const std::vector<double> weights = row_weights(rows.y, recipe.weight);
  const std::uint64_t seed = core::derive_seed(seed_, {static_cast<std::uint64_t>(Stage::fit)});
  host::Remarks remarks;
  account_.cost.fit_seconds = timed(Stage::fit, [&] {
    if (!fitting_) fitting_ = classifier.open(rows, preparation_.categories());
    model_ = fitting_->fit(recipe.classifier.settings, weights, seed, remarks);
  });
  record(classifier.name(), remarks, false, account_);
}

Scored Sweep::score(const core::Matrix& rows) {
  std::vector<double> scores;
  host::Remarks remarks;
  account_.cost.score_seconds = timed(Stage::score, [&] { scores = model_.value().score(rows, &remarks); });
  const double own_threshold = remarks.take("own_threshold").value_or(0);
  for (const std::string& notice : remarks.notices)
    if (std::ranges::count(account_.notices, notice) == 0) account_.notices.push_back(notice);
  return {std::move(scores), own_threshold};
}

std::string Sweep::save() {
  std::string state;
  timed(Stage::save, [&] { state = model_.value().save(); });
  return state;
}

}  // namespace skewbench::pipeline
