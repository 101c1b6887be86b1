#include "pipeline/fitted.hpp"

#include <utility>

namespace skewbench::pipeline {

void Fitted::add_bag(Fitted bag, std::uint32_t count) {
  scores.resize(bag.scores.size());
  for (std::size_t row = 0; row < scores.size(); ++row) scores[row] += bag.scores[row] / count;
  own_threshold += bag.own_threshold / count;
  add_new(absent, bag.absent);
  std::ranges::move(bag.states, std::back_inserter(states));
  std::ranges::move(bag.decompositions, std::back_inserter(decompositions));
  if (bags++ == 0) {
    account = std::move(bag.account);
    return;
  }
  core::FitCost& cost = account.cost;
  const core::FitCost& more = bag.account.cost;
  if (cost.rows_added + cost.rows_removed == 0) {
    cost.rows_asked = more.rows_asked;
    cost.rows_added = more.rows_added;
    cost.rows_removed = more.rows_removed;
  }
  cost.resample_seconds += more.resample_seconds;
  account.add_fit(bag.account);
}

Assembly::Assembly(Decomposition decomposition, std::size_t test_rows, bool sampled_apart)
    : decomposition_(std::move(decomposition)), tally_(decomposition_, test_rows), sampled_apart_(sampled_apart) {}

bool Assembly::needs(const Part& part) const {
  return std::ranges::find_first_of(part, decomposition_.absent) == part.end();
}

void Assembly::add(const Part& part, Fitted fitted) {
  if (decomposition_.classes == 2) {
    whole_ = std::move(fitted);
    return;
  }
  Account& account = whole_.account;
  if (sampled_apart_ || decomposition_.parts.empty()) {
    const core::FitCost& more = fitted.account.cost;
    account.cost.rows_asked += more.rows_asked;
    account.cost.rows_added += more.rows_added;
    account.cost.rows_removed += more.rows_removed;
    account.cost.resample_seconds += more.resample_seconds;
  }
  account.add_fit(fitted.account);
  for (const core::Fact& fact : fitted.account.facts) {
    const auto is_same = [&](const core::Fact& old) {
      return old.name == fact.name && old.of_sampler == fact.of_sampler;
    };
    const std::size_t place = std::ranges::find_if(account.facts, is_same) - account.facts.begin();
    if (place == account.facts.size()) account.facts.push_back(fact);
    parts_with_fact_.resize(account.facts.size());
    double& mean = account.facts[place].value;
    mean += (fact.value - mean) / static_cast<double>(++parts_with_fact_[place]);
  }

  decomposition_.parts.push_back(part);
  std::ranges::move(fitted.states, std::back_inserter(whole_.states));
  for (double& score : fitted.scores) score -= fitted.own_threshold;
  if (!fitted.scores.empty()) tally_.add(part, std::move(fitted.scores));
}

void Assembly::decompose(std::string notice) {
  first_error_ = std::current_exception();
  decomposition_.scheme = Scheme::ovr;
  whole_.account.notices.push_back(std::move(notice));
}

void Assembly::leave_out(const Part& part, std::string notice) {
  if (!first_error_) first_error_ = std::current_exception();
  add_new(decomposition_.absent, {part.back()});
  add_new(whole_.account.notices, {std::move(notice)});
}

bool Assembly::start_over_if_spoilt() {
  if (std::ranges::all_of(decomposition_.parts, [&](const Part& part) { return needs(part); })) return false;
  decomposition_.parts.clear();
  tally_.clear();
  whole_.account.notices = std::exchange(whole_, {}).account.notices;
  parts_with_fact_.clear();
  return true;
}

Fitted Assembly::finish() {
  if (decomposition_.classes == 2) return std::move(whole_);
  if (first_error_ && (decomposition_.parts.empty() || decomposition_.absent.size() == decomposition_.classes))
    std::rethrow_exception(first_error_);
  whole_.scores = tally_.finish();
  whole_.absent = decomposition_.absent;
  if (!whole_.states.empty()) whole_.decompositions = {decomposition_};
  return std::move(whole_);
}

}  // namespace skewbench::pipeline
