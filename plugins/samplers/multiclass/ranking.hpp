// Putting classes or rows in order.
#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <skewbench/sdk/types.hpp>

namespace skewbench::multiclass {

// The places of the values, least first unless `before` says otherwise. Equal values keep their order.
template <class Value, class Before = std::less<>>
Indices ranking(const std::vector<Value>& values, Before before = {}) {
  Indices places(values.size());
  std::iota(places.begin(), places.end(), 0);
  std::stable_sort(places.begin(), places.end(), [&](Index a, Index b) { return before(values[a], values[b]); });
  return places;
}

}  // namespace skewbench::multiclass
