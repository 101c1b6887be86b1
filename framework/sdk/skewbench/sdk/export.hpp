// The macros that make a library of methods' structs.
#pragma once

#include <array>
#include <skewbench/sdk/adapters/classifier.hpp>
#include <skewbench/sdk/adapters/sampler.hpp>

namespace skewbench {
namespace detail {

template <class... Adapter>
const sb_plugin* plugin() {
  static const std::array<sb_method, sizeof...(Adapter)> methods{Adapter::describe()...};
  static const sb_plugin entry{SB_ABI_VERSION, methods.size(), methods.data()};
  return &entry;
}

}  // namespace detail

// For a library of several methods: SKEWBENCH_METHODS(skewbench::AsSampler<A>, skewbench::AsClassifier<B>)
template <class Method>
using AsSampler = detail::Sampler<Method>;
template <class Method>
using AsClassifier = detail::Classifier<Method>;

}  // namespace skewbench

#define SKEWBENCH_METHODS(...) \
  extern "C" const sb_plugin* skewbench_plugin() { return skewbench::detail::plugin<__VA_ARGS__>(); }
#define SKEWBENCH_SAMPLER(...) SKEWBENCH_METHODS(skewbench::AsSampler<__VA_ARGS__>)
#define SKEWBENCH_CLASSIFIER(...) SKEWBENCH_METHODS(skewbench::AsClassifier<__VA_ARGS__>)
