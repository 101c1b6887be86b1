#include "run/open_cell.hpp"

#include <algorithm>

namespace skewbench::run {

using tuning::Contender;

namespace {

std::vector<Contender> list_contenders(const study::Plan& plan, const study::Pairing& pairing) {
  std::vector<Contender> contenders = pairing.candidates(plan.study.tuning, plan.study.seed);
  for (Contender& contender : contenders)
    contender.log_odds = plan.code.gives_log_odds(pairing.recipe(contender.setting).classifier);
  return contenders;
}

}  // namespace

OpenCell::OpenCell(const study::Plan& plan, study::CellId id)
    : plan_(plan),
      id_(id),
      pairing_(plan.pairing(id.series)),
      contenders_(list_contenders(plan, pairing_)),
      search_(plan.goal(id), contenders_, plan.count_inner(id)),
      fits_left_(plan.count_fits(id)) {}

Claim OpenCell::claim_for(const Contender& contender) const {
  return {id_.series, contender.setting, pairing_.recipe(contender.setting).bags};
}

std::vector<Claim> OpenCell::begin_tuning() {
  awaited_ = plan_.count_inner(id_) * contenders_.size();
  std::vector<Claim> claims;
  for (const Contender& contender : contenders_)
    if (awaited_ > 0) claims.push_back(claim_for(contender));
  return claims;
}

std::vector<Claim> OpenCell::begin_testing() {
  finalists_ = search_.finalists(plan_.purpose == study::Plan::Purpose::deploy);
  awaited_ = finalists_.size();
  std::vector<Claim> claims;
  for (const Contender& contender : contenders_)
    if (std::ranges::binary_search(finalists_, contender.setting, {}, &Contender::setting))
      claims.push_back(claim_for(contender));
  return claims;
}

void OpenCell::take(const Claim& claim, Ground ground, const Leaf& leaf, const TaskResult& result, std::size_t number) {
  // The cell is charged what it would take alone: each fit, and once each step that leads to one.
  const pipeline::Fitted& fit = result.fits.at(number);
  double& seconds = result_.cell.seconds;
  seconds += fit.account.cost.fit_seconds + fit.account.cost.score_seconds;
  if (timed_.emplace(ground.inner, 0, 0).second) seconds += result.path_seconds.at(0);
  for (std::size_t step = 0; step < leaf.path.size(); ++step)
    if (timed_.emplace(ground.inner, ground.bag, leaf.path[step]).second) seconds += result.path_seconds.at(step + 1);

  std::optional<pipeline::Fitted> whole = claim.bags == 0 ? fit : add_bag(claim, ground, fit);
  if (!whole) return;
  --awaited_;
  --fits_left_;
  notices_.insert(whole->account.notices.begin(), whole->account.notices.end());
  skips_.insert(whole->account.skips.begin(), whole->account.skips.end());
  for (const core::FileRead& file : whole->account.reads)
    if (std::ranges::count(result_.cell.reads, file) == 0) result_.cell.reads.push_back(file);
  if (ground.inner) {
    search_.add(claim.setting, *ground.inner, std::move(whole->scores), whole->own_threshold, result.truth);
  } else {
    result_.preparation = result.preparation;
    add_trial(claim.setting, std::move(*whole));
  }
}

// Gives the mean with the last bag.
std::optional<pipeline::Fitted> OpenCell::add_bag(const Claim& claim, Ground ground, const pipeline::Fitted& bag) {
  const std::pair key(ground.inner, claim.setting);
  auto& [mean, early] = bags_[key];
  early[ground.bag] = bag;
  while (auto next = early.extract(mean.bags + 1)) mean.add_bag(std::move(next.mapped()), claim.bags);
  if (mean.bags < claim.bags) return std::nullopt;
  return std::move(bags_.extract(key).mapped().mean);
}

void OpenCell::add_trial(std::uint32_t setting, pipeline::Fitted fitted) {
  const Contender& finalist = *std::ranges::lower_bound(finalists_, setting, {}, &Contender::setting);
  const bool own = pairing_.candidate(setting).leaves_it();
  result_.cell.trials.push_back({setting, core::choices(plan_.series(id_).parameters, setting),
                                 own ? fitted.own_threshold : finalist.threshold.value(), std::move(fitted.scores),
                                 std::move(fitted.account.facts), fitted.account.cost, finalist.calibrator,
                                 tuning::without_favouring(fitted.absent, finalist.offsets)});
  result_.states = std::move(fitted.states);
  result_.decompositions = std::move(fitted.decompositions);
  result_.inner_counts = finalist.inner_counts;
  result_.inner_rows = finalist.inner_rows;
}

void OpenCell::fail(const process::Reply& reply) {
  result_.cell = {reply.status, reply.reason(), {}, {}, result_.cell.seconds + reply.seconds};
}

FinishedCell OpenCell::finish() {
  std::ranges::sort(result_.cell.trials, {}, &core::Trial::setting);
  result_.cell.notices.assign(notices_.begin(), notices_.end());
  result_.cell.skips.assign(skips_.begin(), skips_.end());
  return std::move(result_);
}

}  // namespace skewbench::run
