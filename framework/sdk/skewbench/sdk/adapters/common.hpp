// The C functions that samplers and classifiers share.
#pragma once

#include <skewbench/abi.h>

#include <algorithm>
#include <optional>
#include <skewbench/sdk/about.hpp>
#include <skewbench/sdk/data.hpp>
#include <skewbench/sdk/guard.hpp>
#include <skewbench/sdk/parameters.hpp>
#include <skewbench/sdk/random.hpp>
#include <skewbench/sdk/threads.hpp>
#include <stdexcept>

namespace skewbench::detail {

struct Session {
  Memo memo;
  std::vector<std::int32_t> categories;
  std::optional<sb_raw_table> raw;
};

inline DataView view(void* session, const sb_data* train, const double* weights, const sb_host* host) {
  auto& [memo, categories, raw] = *static_cast<Session*>(session);
  return {*train, weights, *host, memo, categories, raw ? &*raw : nullptr};
}

inline int describe_columns(void* session, const std::int32_t* category, std::size_t count, const sb_host* host) {
  return guarded(host, [&] { static_cast<Session*>(session)->categories.assign(category, category + count); });
}

inline int describe_raw(void* session, const sb_raw_table* table, const sb_host* /*host*/) {
  static_cast<Session*>(session)->raw = *table;
  return 0;
}

inline MatrixView view(const sb_matrix* rows) {
  return {rows->values, static_cast<Index>(rows->rows), static_cast<Index>(rows->columns)};
}

inline void require_shape(const char* what, Index found, std::size_t expected) {
  if (static_cast<std::size_t>(found) != expected)
    throw std::runtime_error("returned the wrong shape: " + std::to_string(found) + " " + what + " in place of " +
                             std::to_string(expected));
}

template <class Method>
struct Common {
  static constexpr bool multiclass = Method::about.multiclass || requires { &Method::takes_classes; };

  static Method declared(Parameters& parameters) {
    Method method{};
    if constexpr (requires { &Method::declare; }) method.declare(parameters);
    return method;
  }

  static Method configured(const sb_settings* settings) {
    Parameters parameters({settings->values, settings->count});
    return declared(parameters);
  }

  static int wants_classes([[maybe_unused]] const sb_settings* settings, const sb_host* host, int* answer) {
    return guarded(host, [&] {
      *answer = 1;
      if constexpr (requires { &Method::takes_classes; }) *answer = configured(settings).takes_classes();
    });
  }

  static const void* extension(std::string_view name) {
    if constexpr (requires { &Method::fingerprint; }) {
      static constexpr sb_prepare prepare{[](const sb_settings* settings, int /*weighted*/, const sb_host* host) {
        return guarded(host, [&] {
          const std::string text = configured(settings).fingerprint();
          host->write(host->context, text.data(), text.size());
        });
      }};
      if (name == SB_PREPARE) return &prepare;
    }
    static constexpr sb_columns columns{describe_columns};
    static constexpr sb_threads threading{[](std::size_t count) { allowed_threads = std::max<std::size_t>(count, 1); }};
    const About& about = Method::about;
    if (about.uses_columns && name == SB_COLUMNS) return &columns;
    if (about.uses_threads && name == SB_THREADS) return &threading;
    const bool claimed = (about.takes_weights && name == SB_WEIGHTS) || (about.log_odds && name == SB_LOG_ODDS) ||
                         (about.resamples && name == SB_RESAMPLES);
    return claimed ? &about : nullptr;
  }

  static sb_method describe(std::uint32_t kind) {
    static Parameters parameters;
    static std::vector<sb_parameter> list;
    declared(parameters);
    for (const Parameter& parameter : parameters.declared()) list.push_back(parameter.abi());

    sb_method method{};
    method.kind = kind;
    method.name = Method::about.name;
    method.summary = Method::about.summary;
    method.citation = Method::about.citation;
    method.parameters = list.data();
    method.parameter_count = list.size();
    method.open = [](const sb_data*, const sb_host* host, void** session) {
      return guarded(host, [&] { *session = new Session; });
    };
    method.close = [](void* session) { delete static_cast<Session*>(session); };
    return method;
  }
};

}  // namespace skewbench::detail
