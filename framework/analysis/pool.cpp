// The methods and data sets on which a comparison rests, where some cells failed or are missing.
#include "analysis/comparison.hpp"

namespace skewbench::analysis {
namespace {

Indices where_all_complete(const Measurements& study, const Indices& methods) {
  return where(study.datasets(), [&](std::size_t dataset) {
    return !methods.empty() &&
           std::ranges::all_of(methods, [&](auto one) { return study.outcomes[dataset][one].complete(); });
  });
}

}  // namespace

Pool make_pool(const Measurements& study, const Indices& methods) {
  const auto complete_on = [&](std::size_t dataset) {
    return where(methods, [&](std::size_t method) { return study.outcomes[dataset][method].complete(); });
  };
  const Indices usable = where(study.datasets(), [&](std::size_t dataset) { return !complete_on(dataset).empty(); });
  Pool pool;
  pool.methods = where(methods, [&](std::size_t method) {
    return !usable.empty() && 2 * where_all_complete(study, {method}).size() >= usable.size();
  });
  if (!usable.empty() && where_all_complete(study, pool.methods).empty())
    pool.methods = std::ranges::max(mapped(usable, complete_on), {}, [&](const Indices& some) {
      return std::pair(some.size() > 1, some.size() * where_all_complete(study, some).size());
    });
  pool.datasets = where_all_complete(study, pool.methods);
  pool.methods_left_out = where(methods, [&](std::size_t method) { return !contains(pool.methods, method); });
  pool.datasets_left_out = where(study.present(), [&](auto dataset) { return !contains(pool.datasets, dataset); });
  return pool;
}

}  // namespace skewbench::analysis
