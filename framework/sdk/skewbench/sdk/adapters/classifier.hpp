// A classifier's struct and its model as C functions.
#pragma once

#include <memory>
#include <skewbench/sdk/adapters/common.hpp>
#include <skewbench/sdk/archive.hpp>
#include <skewbench/sdk/parts.hpp>

namespace skewbench::detail {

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

  static Vector margins(const Model& model, const MatrixView& rows) {
    if constexpr (Common<Method>::multiclass) {
      const Matrix scores = model.score(rows);
      if (scores.cols() == 1) return scores.col(0);
      require_shape("scores a row", scores.cols(), 2);
      return scores.col(1) - scores.col(0);
    } else {
      return model.score(rows);
    }
  }

  static int score(const void* model, const sb_matrix* rows, const sb_host* host, double* scores) {
    return guarded(host, [&] {
      const Vector result = margins(*static_cast<const Model*>(model), view(rows));
      require_shape("scores", result.size(), rows->rows);
      std::copy_n(result.data(), result.size(), scores);
    });
  }

  static int score_classes(const void* model, const sb_matrix* rows, std::size_t classes, const sb_host* host,
                           double* scores) {
    return guarded(host, [&] {
      const Matrix result = static_cast<const Model*>(model)->score(view(rows));
      require_shape("rows of scores", result.rows(), rows->rows);
      require_shape("scores a row", result.cols(), classes);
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

  static int describe_parts(const void* model, const sb_parts* parts, const sb_host* host) {
    return guarded(host, [&] { static_cast<const Model*>(model)->describe(Parts(*parts)); });
  }

  static const void* extension(const char* text) {
    const std::string_view name = text;
    if constexpr (Common<Method>::multiclass) {
      static constexpr sb_classes functions{Common<Method>::wants_classes, score_classes};
      if (name == SB_CLASSES) return &functions;
    }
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
    if constexpr (requires(const Model& model, const Parts& parts) { model.describe(parts); }) {
      static constexpr sb_export functions{describe_parts};
      if (name == SB_EXPORT) return &functions;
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

}  // namespace skewbench::detail
