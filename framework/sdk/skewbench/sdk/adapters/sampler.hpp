// A sampler's struct as C functions.
#pragma once

#include <skewbench/sdk/adapters/common.hpp>

namespace skewbench::detail {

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

  static const void* extension(const char* text) {
    const std::string_view name = text;
    if constexpr (Common<Method>::multiclass) {
      static constexpr sb_classes functions{Common<Method>::wants_classes, nullptr};
      if (name == SB_CLASSES) return &functions;
    }
    return Common<Method>::extension(name);
  }

  static sb_method describe() {
    sb_method method = Common<Method>::describe(SB_SAMPLER);
    method.resample = resample;
    method.extension = extension;
    return method;
  }
};

}  // namespace skewbench::detail
