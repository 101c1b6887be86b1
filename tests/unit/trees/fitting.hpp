// Calls the tree methods through the C ABI, and makes data for them.
#pragma once

#include <skewbench/abi.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <numeric>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "trees/gradient/examples.hpp"
#include "trees/learner.hpp"

namespace skewbench::testing {

struct Cases {
  std::size_t columns = 0;
  std::vector<double> x;
  std::vector<std::uint8_t> labels;
  std::vector<double> weights;
  std::vector<std::size_t> levels{};  // of each column, where they are raw. They are named a, b, c, ...

  std::size_t size() const { return labels.size(); }
  std::size_t classes() const { return std::size_t{*std::ranges::max_element(labels)} + 1; }
  const double* row(std::size_t i) const { return &x[i * columns]; }
};

// The classes overlap. With `levels`, values are whole numbers near that many, and so full of ties.
inline Cases cases(std::size_t rows, std::size_t positives, std::size_t columns, int levels, std::uint64_t seed) {
  trees::Draws draws(seed);
  Cases made{columns, {}, {}, std::vector<double>(rows, 1)};
  for (std::size_t i = 0; i < rows; ++i) {
    const bool positive = draws.below(rows - i) < positives;
    positives -= positive;
    made.labels.push_back(positive);
    for (std::size_t j = 0; j < columns; ++j) {
      const double value = draws.uniform() + draws.uniform() - 1 + (positive && j % 2 == 0 ? 0.4 : 0);
      made.x.push_back(levels > 0 ? static_cast<int>(value * levels) : value);
    }
  }
  return made;
}

// The same with more classes, which grow rarer with their labels. Each has a row.
inline Cases class_cases(std::size_t rows, std::size_t classes, std::size_t columns, int levels, std::uint64_t seed) {
  trees::Draws draws(seed);
  Cases made{columns, {}, {}, std::vector<double>(rows, 1)};
  for (std::size_t i = 0; i < rows; ++i) {
    const std::size_t label = i < classes ? i : std::min(draws.below(classes), draws.below(classes));
    made.labels.push_back(static_cast<std::uint8_t>(label));
    for (std::size_t j = 0; j < columns; ++j) {
      const double value = draws.uniform() + draws.uniform() - 1 + 0.3 * static_cast<double>((label + j) % classes);
      made.x.push_back(levels > 0 ? static_cast<int>(value * levels) : value);
    }
  }
  return made;
}

// The rows of `train`, which must outlive them, each a group of its own.
inline trees::gradient::Examples examples_of(const Cases& train) {
  trees::gradient::Examples examples{{train.columns}, train.levels, 1, {}, {}, {}, {}};
  examples.levels.resize(train.columns);
  for (std::size_t label = 0; label < train.classes(); ++label) {
    for (std::size_t i = 0; i < train.size(); ++i) {
      if (train.labels[i] != label) continue;
      examples.rows.add(train.row(i), label);
      examples.weights.push_back(train.weights[i]);
      examples.groups.push_back(static_cast<std::uint32_t>(i));
    }
  }
  examples.added.resize(train.size());
  return examples;
}

inline trees::Training training_of(const Cases& train, std::size_t max_depth) {
  const trees::gradient::Examples examples = examples_of(train);
  const auto table = std::make_shared<trees::Table>(examples.rows, true, 1);
  return {examples.rows, examples.weights, {max_depth}, 1, [table](const trees::Training&) -> const trees::Table& {
            return *table;
          }};
}

using Values = std::map<std::string, double>;

class Fitted {
 public:
  Fitted(std::string_view name, const Cases& train, const Values& given = {}, const char* monotone = nullptr)
      : method_(find(name)) {
    std::vector<sb_value> values;
    values.reserve(given.size());
    for (const auto& [key, number] : given) values.push_back({key.c_str(), SB_REAL, number, ""});
    if (monotone != nullptr) values.push_back({"monotone", SB_TEXT, 0, monotone});
    const sb_settings settings{values.data(), values.size(), 1, "."};
    const sb_data data{{train.x.data(), train.size(), train.columns}, train.labels.data()};
    void* session = nullptr;
    require(method_.open(&data, &host_, &session));
    std::vector<std::uint32_t> groups(train.size());
    std::iota(groups.begin(), groups.end(), 0);
    const std::vector<std::uint8_t> added(train.size());
    std::vector<sb_raw_column> columns(train.levels.size());
    for (std::size_t j = 0; j < columns.size(); ++j)
      columns[j] = {std::array{"a", "b", "c", "d", "e"}.at(j), train.levels[j]};
    const sb_raw_table table{columns.data(), groups.data(), added.data(), nullptr};
    if (!columns.empty()) require(extension<sb_raw_columns>(name, SB_RAW_COLUMNS).describe(session, &table, &host_));
    const int status = method_.fit(session, &data, train.weights.data(), &settings, &host_, &model_);
    method_.close(session);
    require(status);
  }

  Fitted(std::string_view name, std::string_view saved) : method_(find(name)) {
    require(extension<sb_save>(name, SB_SAVE).load(saved.data(), saved.size(), &host_, &model_));
  }

  Fitted(const Fitted&) = delete;
  Fitted& operator=(const Fitted&) = delete;
  ~Fitted() { method_.release(model_); }

  template <class T>
  static const T& extension(std::string_view method, const char* name) {
    return *static_cast<const T*>(find(method).extension(name));
  }

  // With more than two classes, a row's scores lie together.
  std::vector<double> score(const Cases& rows, std::size_t classes = 2) {
    std::vector<double> scores(rows.size() * (classes == 2 ? 1 : classes));
    const sb_matrix matrix{rows.x.data(), rows.size(), rows.columns};
    if (classes == 2)
      require(method_.score(model_, &matrix, &host_, scores.data()));
    else
      require(extension<sb_classes>(method_.name, SB_CLASSES).score(model_, &matrix, classes, &host_, scores.data()));
    return scores;
  }

  std::string save() {
    said.clear();
    require(extension<sb_save>(method_.name, SB_SAVE).save(model_, &host_));
    return said;
  }

  std::string said;  // the last error or notice, or the saved bytes

 private:
  static const sb_method& find(std::string_view name) {
    for (const sb_method& method : std::span(skewbench_plugin()->methods, skewbench_plugin()->method_count))
      if (method.name == name) return method;
    throw std::logic_error("no such method");
  }

  static void hear(void* text, const char* message) { *static_cast<std::string*>(text) = message; }
  static void append(void* text, const void* bytes, std::size_t size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), size);
  }

  void require(int status) const {
    if (status != 0) throw std::runtime_error(said);
  }

  const sb_method& method_;
  sb_host host_{&said, hear, hear, [](void*, const char*, double) {}, nullptr, append};
  void* model_ = nullptr;
};

}  // namespace skewbench::testing
