// Gradient-boosted trees on the logistic loss, by XGBoost's C API. The score is the log-odds.
//
// It shows how to wrap a library: each handle has an owner, each status becomes an exception, the library is held to
// one thread and to the host's seed, and its version is the fingerprint, so an upgrade recomputes the cells. Its own
// threads add up their histograms in an order that depends on how many they are, so only scoring uses several.
#include <limits>
#include <skewbench/toolkit/blocks.hpp>
#include <string>

#include "matrices.hpp"

namespace sb = skewbench;

namespace {

using sb::xgboost::check;
using sb::xgboost::Handle;

void set(const Handle& booster, const char* name, const std::string& value) {
  check(XGBoosterSetParam(booster.get(), name, value.c_str()));
}

Handle make_booster(DMatrixHandle train) {
  BoosterHandle handle = nullptr;
  check(XGBoosterCreate(&train, train != nullptr ? 1 : 0, &handle));
  Handle booster(handle, XGBoosterFree);
  set(booster, "nthread", "1");
  return booster;
}

}  // namespace

struct Xgboost {
  static constexpr sb::About about{.name = "xgboost",
                                   .summary = "Gradient-boosted trees, by the XGBoost library",
                                   .citation =
                                       "Chen, T. and Guestrin, C. (2016), XGBoost: a scalable tree boosting system, in "
                                       "KDD, 785-794, doi:10.1145/2939672.2939785",
                                   .takes_weights = true,
                                   .log_odds = true,
                                   .uses_threads = true};

  struct Model {
    Handle booster{nullptr, XGBoosterFree};

    sb::Vector score(const sb::MatrixView& rows) const {
      constexpr const char* margins = R"({"type": 1, "training": false, "iteration_begin": 0, "iteration_end": 0,
                                          "strict_shape": false, "cache_id": 0, "missing": NaN})";
      sb::Vector scores(rows.rows());
      sb::toolkit::in_blocks(rows.rows(), 8192, [&](sb::Index first, sb::Index count) {
        const sb::xgboost::Dense block(sb::toolkit::rows_from(rows, first, count));
        const bst_ulong* shape = nullptr;
        bst_ulong dimensions = 0;
        const float* found = nullptr;  // the library keeps one result a thread
        check(XGBoosterPredictFromDense(booster.get(), block.text(), margins, nullptr, &shape, &dimensions, &found));
        scores.segment(first, count) = Eigen::Map<const Eigen::VectorXf>(found, count).cast<double>();
      });
      return scores;
    }

    void serialize(sb::Archive& archive) {
      std::string bytes;
      if (archive.loading()) {
        archive(bytes);
        booster = make_booster(nullptr);
        check(XGBoosterLoadModelFromBuffer(booster.get(), bytes.data(), bytes.size()));
      } else {
        const char* saved = nullptr;
        bst_ulong size = 0;
        check(XGBoosterSaveModelToBuffer(booster.get(), R"({"format": "ubj"})", &size, &saved));
        archive(bytes.assign(saved, size));
      }
    }
  };

  int rounds = 100;
  int max_depth = 6;
  double eta = 0.3;
  double min_child_weight = 1;
  double lambda = 1;
  double subsample = 1;
  double colsample_bytree = 1;
  std::string tree_method = "hist";

  void declare(sb::Parameters& p) {
    p.add("rounds", rounds, "Number of trees").at_least(1);
    p.add("max_depth", max_depth, "Greatest depth of a tree").at_least(1).at_most(30);
    p.add("eta", eta, "Learning rate").above(0).at_most(1);
    p.add("min_child_weight", min_child_weight, "Least sum of second derivatives in a leaf").at_least(0);
    p.add("lambda", lambda, "Ridge penalty on the leaves").at_least(0);
    p.add("subsample", subsample, "Share of the rows that each tree sees").above(0).at_most(1);
    p.add("colsample_bytree", colsample_bytree, "Share of the features that each tree sees").above(0).at_most(1);
    p.add("tree_method", tree_method, "Try the splits between 256 bins, or every one").one_of("hist exact");
  }

  std::string fingerprint() const {
    int major = 0;
    int minor = 0;
    int patch = 0;
    XGBoostVersion(&major, &minor, &patch);
    return "XGBoost " + std::to_string(major) + '.' + std::to_string(minor) + '.' + std::to_string(patch);
  }

  Model fit(const sb::DataView& train, sb::Random& random) const {
    DMatrixHandle matrix = sb::xgboost::training_matrix(train, tree_method == "hist");
    Handle booster = make_booster(matrix);
    set(booster, "objective", "binary:logistic");
    set(booster, "base_score", "0.5");  // its default differs between versions
    set(booster, "seed", std::to_string(random.index(std::numeric_limits<int>::max())));
    set(booster, "tree_method", tree_method);
    set(booster, "max_depth", std::to_string(max_depth));
    for (const auto& [name, value] : {std::pair{"eta", eta},
                                      {"min_child_weight", min_child_weight},
                                      {"lambda", lambda},
                                      {"subsample", subsample},
                                      {"colsample_bytree", colsample_bytree}})
      set(booster, name, sb::to_text(value));
    for (int round = 0; round < rounds; ++round) check(XGBoosterUpdateOneIter(booster.get(), round, matrix));
    return {std::move(booster)};
  }
};

SKEWBENCH_CLASSIFIER(Xgboost)
