// abi.h promises a plugin one call at a time. Python's threads take turns here, while the others go on running.
#pragma once

#include <pthread.h>
#include <pybind11/pybind11.h>

#include <memory>
#include <mutex>

#include "host/method.hpp"

namespace skewbench::python {

inline std::mutex& turn() {
  static std::mutex mutex;
  // A process that is forked during another thread's call would otherwise wait for ever.
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] { std::construct_at(&mutex); });
  return mutex;
}

// `work` must not touch the interpreter.
template <class Work>
auto in_turn(std::size_t threads, Work work) {
  const pybind11::gil_scoped_release release;
  const std::scoped_lock lock(turn());
  host::allow_threads(threads);
  return work();
}

// Releasing a model is a call too.
struct DeleteInTurn {
  void operator()(const auto* object) const {
    const std::scoped_lock lock(turn());
    delete object;
  }
};

template <class T>
using Held = std::unique_ptr<T, DeleteInTurn>;

}  // namespace skewbench::python
