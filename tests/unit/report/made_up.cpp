#include "made_up.hpp"

#include <numeric>

namespace skewbench::testing {
namespace {

constexpr std::size_t positives = 20;
constexpr std::size_t rows = 100;

}  // namespace

MadeUp::MadeUp(std::size_t datasets, std::vector<core::MethodInfo> methods, std::uint32_t folds,
               std::uint32_t repeats) {
  study.title = "A study";
  study.scale = "standard";
  study.tune_metric = "gmean";
  study.metrics = {"tpr", "gmean"};
  study.methods = std::move(methods);
  for (std::size_t i = 0; i < datasets; ++i) {
    core::DatasetInfo& dataset = study.datasets.emplace_back();
    dataset.name = "set" + std::to_string(i + 1);
    dataset.rows = rows * folds;
    dataset.positives = positives * folds;
    dataset.protocol = {.folds = folds, .repeats = repeats};
  }
}

std::vector<core::Split> MadeUp::splits(std::size_t dataset) const {
  const core::DatasetInfo& info = study.datasets[dataset];
  std::vector<core::Split> all;
  if (info.state != core::DatasetInfo::State::present) return all;
  for (std::uint32_t i = 0; i < info.protocol.repeats * info.protocol.folds; ++i) {
    core::Split& split = all.emplace_back();
    split.repeat = i / info.protocol.folds;
    split.fold = i % info.protocol.folds;
    split.train_rows = info.rows - rows;
    split.row_numbers.resize(rows);
    std::iota(split.row_numbers.begin(), split.row_numbers.end(), split.fold * rows + 1);
    split.labels.assign(positives, 1);
    split.labels.resize(rows, 0);
  }
  return all;
}

std::vector<core::Cell> MadeUp::cells(std::size_t dataset, std::size_t method) const {
  std::vector<core::Cell> all(splits(dataset).size());
  for (std::size_t split = 0; split < all.size(); ++split) {
    all[split] = cell({dataset, method, split});
    for (core::Trial& trial : all[split].trials)
      trial.cost.rows_added = study.methods[method].sampler.plugin.empty() ? 0 : rows_added;
  }
  return all;
}

core::MethodInfo method(const std::string& name, const std::string& sampler, std::vector<core::Named> parameters) {
  return {name, {sampler.empty() ? "none" : sampler, sampler, {}, ""}, {"svm", "svm", std::move(parameters), ""}};
}

core::Trial calling(std::size_t tp, std::size_t fp) {
  core::Trial trial;
  for (std::size_t row = 0; row < rows; ++row)
    trial.scores.push_back((row < positives ? row < tp : row - positives < fp) ? 1 : -1);
  return trial;
}

core::Cell succeeded(std::vector<core::Trial> trials) { return {core::Status::ok, "", std::move(trials), {}, 0.5}; }

}  // namespace skewbench::testing
