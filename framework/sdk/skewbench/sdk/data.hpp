// The rows that a method is given, and those that a sampler gives back.
#pragma once

#include <skewbench/abi.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <numeric>
#include <skewbench/sdk/types.hpp>
#include <span>
#include <stdexcept>
#include <string>
#include <typeindex>
#include <utility>

namespace skewbench {

// A sampler's result.
struct Data {
  Indices kept;  // of the training rows
  Matrix added;
  std::vector<std::uint8_t> labels;  // of the added rows: 1 for positive

  // Adds these rows to one class.
  template <class Rows>
  void add(const Rows& rows, Index label) {
    if (rows.rows() == 0) return;
    if (added.rows() > 0 && added.cols() != rows.cols()) throw std::invalid_argument("added rows of unequal widths");
    added.conservativeResize(added.rows() + rows.rows(), rows.cols());
    added.bottomRows(rows.rows()) = rows;
    labels.resize(labels.size() + rows.rows(), static_cast<std::uint8_t>(label));
  }
};

namespace detail {
using Memo = std::map<std::pair<std::type_index, std::string>, std::shared_ptr<void>>;
}

// The training rows, imputed, encoded and scaled unless they are raw; and the way to tell the host about this call.
class DataView {
 public:
  DataView(const sb_data& data, const double* weights, const sb_host& host, detail::Memo& memo,
           std::span<const std::int32_t> categories = {}, const sb_raw_table* raw = nullptr)
      : data_(data), weights_(weights), host_(host), memo_(memo), categories_(categories), raw_(raw) {}

  Index rows() const { return static_cast<Index>(data_.x.rows); }
  Index features() const { return static_cast<Index>(data_.x.columns); }
  MatrixView x() const { return {data_.x.values, rows(), features()}; }

  // -1 for a number, and otherwise an id that the indicator columns of one category share. See About::uses_columns.
  int category(Index column) const { return column < std::ssize(categories_) ? categories_[column] : -1; }

  // Whether x() has gaps as NaN and categories as codes, which a classifier asks for with takes_raw_columns(). If not,
  // the next six answer as for numbers named x0, x1, ... and rows that have nothing in common. See sb_raw_table.
  bool is_raw() const { return raw_ != nullptr; }
  std::string name(Index column) const { return is_raw() ? raw_->columns[column].name : 'x' + std::to_string(column); }
  std::size_t levels(Index column) const { return is_raw() ? raw_->columns[column].levels : 0; }
  bool knows_origins() const { return is_raw() && raw_->groups != nullptr; }
  std::uint32_t group(Index row) const { return knows_origins() ? raw_->groups[row] : static_cast<std::uint32_t>(row); }
  bool is_added(Index row) const { return knows_origins() && raw_->added[row] != 0; }
  std::span<const double> times() const {
    if (!is_raw() || raw_->times == nullptr) return {};
    return {raw_->times, data_.x.rows};
  }

  std::span<const std::uint8_t> labels() const { return {data_.labels, data_.x.rows}; }
  Index label(Index row) const { return data_.labels[row]; }

  // Two, unless the method is About::multiclass. Each of these three reads all the labels.
  Index classes() const {
    std::uint8_t largest = 1;
    for (const std::uint8_t value : labels()) largest = std::max(largest, value);
    return largest + 1;
  }
  std::vector<Index> class_sizes() const {
    std::vector<Index> sizes(classes());
    for (const std::uint8_t value : labels()) ++sizes[value];
    return sizes;
  }
  Indices class_rows(Index wanted) const {
    Indices indices;
    for (Index row = 0; row < rows(); ++row)
      if (label(row) == wanted) indices.push_back(row);
    return indices;
  }

  // Whatever speaks of positives and negatives is for two classes.
  bool is_positive(Index row) const { return data_.labels[row] != 0; }

  // The labels as +1 and -1.
  Vector y() const {
    return Vector::NullaryExpr(rows(), [&](Index row) { return is_positive(row) ? 1.0 : -1.0; });
  }

  // All 1, unless the method takes weights and the study gives some.
  Vector weights() const { return weights_ != nullptr ? Vector(VectorView(weights_, rows())) : Vector::Ones(rows()); }

  Index positive_count() const { return std::accumulate(data_.labels, data_.labels + rows(), Index{0}); }
  Index negative_count() const { return rows() - positive_count(); }
  Indices positive_rows() const { return class_rows(1); }
  Indices negative_rows() const { return class_rows(0); }
  Matrix positives() const { return x()(positive_rows(), Eigen::indexing::all); }
  Matrix negatives() const { return x()(negative_rows(), Eigen::indexing::all); }

  // An over-sampler's result: every training row, and these new positives.
  Data with_positives(Matrix added) const {
    Indices all(rows());
    std::iota(all.begin(), all.end(), 0);
    std::vector<std::uint8_t> ones(added.rows(), 1);
    return {std::move(all), std::move(added), std::move(ones)};
  }

  Data unchanged() const { return with_positives(Matrix(0, features())); }

  // An under-sampler's result: these training rows alone.
  Data only(Indices kept) const { return {std::move(kept), Matrix(0, features()), {}}; }

  // Something that the user should know, such as a fallback. Equal texts are shown once, with a count.
  void notice(const std::string& message) const { host_.notice(host_.context, message.c_str()); }

  // A number about this fit for the tables, such as a chosen bandwidth.
  void fact(const char* name, double value) const { host_.fact(host_.context, name, value); }

  // What make() returns, computed once for all the settings that are tried on these rows. It is found again by the
  // place of the call and by `key`, which must list every parameter that it depends on. It outlives the model. Give
  // notices and facts, and draw random numbers, outside make(): it does not run for every setting.
  template <class Make, class... Key>
  auto& shared(Make make, Key... key) const {
    static_assert((std::is_arithmetic_v<Key> && ...), "a key is made of numbers");
    using T = decltype(make());
    std::string bytes;
    (bytes.append(reinterpret_cast<const char*>(&key), sizeof key), ...);
    // Each lambda has a type of its own, so two places that share the same T do not meet.
    std::shared_ptr<void>& slot = memo_[{typeid(Make), bytes}];
    if (!slot) slot = std::shared_ptr<T>(new T(make()));
    return *static_cast<T*>(slot.get());
  }

 private:
  sb_data data_;
  const double* weights_;
  const sb_host& host_;
  detail::Memo& memo_;
  std::span<const std::int32_t> categories_;
  const sb_raw_table* raw_;
};

}  // namespace skewbench
