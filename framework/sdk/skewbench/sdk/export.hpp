// Turns a method's struct into the C functions of the ABI. An author needs only About and the two macros.
#pragma once

#include <skewbench/abi.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <skewbench/sdk/archive.hpp>
#include <skewbench/sdk/data.hpp>
#include <skewbench/sdk/guard.hpp>
#include <skewbench/sdk/parameters.hpp>
#include <skewbench/sdk/random.hpp>
#include <skewbench/sdk/threads.hpp>
#include <stdexcept>

namespace skewbench {

struct About {
  const char* name = nullptr;
  const char* summary = "";
  const char* citation = nullptr;
  bool takes_weights = false;  // whether fit() honours DataView::weights()
  bool log_odds = false;       // whether a score is the log-odds of the positive class
  bool resamples = false;      // whether fit() balances the classes itself
  bool uses_columns = false;   // whether it reads DataView::category()
  bool uses_threads = false;   // whether it calls parallel_for()
};

namespace detail {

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

// What samplers and classifiers have in common.
template <class Method>
struct Common {
  static Method declared(Parameters& parameters) {
    Method method{};
    if constexpr (requires { &Method::declare; }) method.declare(parameters);
    return method;
  }

  static Method configured(const sb_settings* settings) {
    Parameters parameters({settings->values, settings->count});
    return declared(parameters);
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
    method.extension = [](const char* name) { return extension(name); };
    return method;
  }
};

template <class Method>
struct Sampler {
  static int resample(void* session, const sb_data* train, const sb_settings* settings, const sb_host* host) {
    return guarded(host, [&] {
      Random random(settings->seed);
      const DataView rows = view(session, train, nullptr, host);
      const Data data = Common<Method>::configured(settings).resample(rows, random);
      require_shape("added rows", data.added.rows(), data.labels.size());
      const std::vector<std::size_t> kept(data.kept.begin(), data.kept.end());
      const sb_data added{{data.added.data(), data.labels.size(), static_cast<std::size_t>(data.added.cols())},
                          data.labels.data()};
      host->sample(host->context, kept.data(), kept.size(), &added);
    });
  }

  static sb_method describe() {
    sb_method method = Common<Method>::describe(SB_SAMPLER);
    method.resample = resample;
    return method;
  }
};

template <class Method>
struct Classifier {
  using Model = decltype(std::declval<Method>().fit(std::declval<const DataView&>(), std::declval<Random&>()));

  static int fit(void* session, const sb_data* train, const double* weights, const sb_settings* settings,
                 const sb_host* host, void** model) {
    return guarded(host, [&] {
      Random random(settings->seed);
      const DataView rows = view(session, train, weights, host);
      *model = new Model(Common<Method>::configured(settings).fit(rows, random));
    });
  }

  static int score(const void* model, const sb_matrix* rows, const sb_host* host, double* scores) {
    return guarded(host, [&] {
      const Vector result = static_cast<const Model*>(model)->score(view(rows));
      require_shape("scores", result.size(), rows->rows);
      std::copy_n(result.data(), result.size(), scores);
    });
  }

  static int wants_raw(const sb_settings* settings, const sb_host* host, int* answer) {
    return guarded(host, [&] { *answer = Common<Method>::configured(settings).takes_raw_columns(); });
  }

  static int save(const void* model, const sb_host* host) {
    return guarded(host, [&] {
      Archive archive;
      const_cast<Model*>(static_cast<const Model*>(model))->serialize(archive);  // a saving archive only reads
      host->write(host->context, archive.bytes().data(), archive.bytes().size());
    });
  }

  static int load(const void* bytes, std::size_t size, const sb_host* host, void** model) {
    return guarded(host, [&] {
      Archive archive({static_cast<const char*>(bytes), size});
      auto loaded = std::make_unique<Model>();
      loaded->serialize(archive);
      if (archive.more()) throw std::runtime_error("the model was saved by a newer version of this method");
      *model = loaded.release();
    });
  }

  static int update(void* model, const sb_data* batch, const sb_host* host) {
    return guarded(host, [&] {
      Memo memo;
      static_cast<Model*>(model)->update(DataView(*batch, nullptr, *host, memo));
    });
  }

  static int leave_one_out(const void* model, std::size_t rows, const sb_host* host, double* scores) {
    return guarded(host, [&] {
      const Vector result = static_cast<const Model*>(model)->leave_one_out();
      require_shape("scores", result.size(), rows);
      std::copy_n(result.data(), result.size(), scores);
    });
  }

  static int explain(const void* model, const sb_matrix* rows, const sb_host* host, double* values) {
    return guarded(host, [&] {
      const Matrix result = static_cast<const Model*>(model)->explain(view(rows));
      require_shape("rows of outputs", result.rows(), rows->rows);
      require_shape("outputs", result.cols(), Model::outputs.size());
      std::copy_n(result.data(), result.size(), values);
    });
  }

  static const void* extension(const char* text) {
    const std::string_view name = text;
    if constexpr (requires { &Method::takes_raw_columns; }) {
      static constexpr sb_raw_columns functions{wants_raw, describe_raw};
      if (name == SB_RAW_COLUMNS) return &functions;
    }
    if constexpr (requires { &Model::serialize; }) {
      static constexpr sb_save functions{save, load};
      if (name == SB_SAVE) return &functions;
    }
    if constexpr (requires { &Model::update; }) {
      static constexpr sb_update functions{update};
      if (name == SB_UPDATE) return &functions;
    }
    if constexpr (requires { &Model::leave_one_out; }) {
      static constexpr sb_leave_one_out functions{leave_one_out};
      if (name == SB_LEAVE_ONE_OUT) return &functions;
    }
    if constexpr (requires { &Model::explain; }) {
      static constexpr sb_outputs functions{Model::outputs.data(), Model::outputs.size(), explain};
      if (name == SB_OUTPUTS) return &functions;
    }
    return Common<Method>::extension(name);
  }

  static sb_method describe() {
    sb_method method = Common<Method>::describe(SB_CLASSIFIER);
    method.fit = fit;
    method.score = score;
    method.release = [](void* model) { delete static_cast<Model*>(model); };
    method.extension = extension;
    return method;
  }
};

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
