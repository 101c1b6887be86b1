// Calling a method in this process. Each call's result is checked, so nothing malformed gets past here.
#pragma once

#include <skewbench/abi.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/cell.hpp"
#include "core/matrix.hpp"
#include "host/description.hpp"
#include "host/parts.hpp"
#include "host/settings.hpp"

namespace skewbench::host {

// A method reported an error, or returned something that breaks the contract. The message starts with its name.
class MethodError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class OutOfMemory : public MethodError {
 public:
  using MethodError::MethodError;
};

// A sampler left no row of one of two classes.
class LostClass : public MethodError {
 public:
  using MethodError::MethodError;
};

// How many threads methods may use in calls from this thread from now on. It is 1 at first.
void allow_threads(std::size_t count);

// What a method said during a call.
struct Remarks {
  std::vector<std::string> notices;
  std::vector<std::pair<std::string, double>> facts;
  std::vector<core::FileRead> reads{};

  // Removes a fact that is meant for the host.
  std::optional<double> take(std::string_view name);
};

struct SamplerOutput {
  core::Rows kept;
  core::Samples added;

  bool operator==(const SamplerOutput&) const = default;
};

// What raw-columns/1 tells beside the rows.
struct RawTable {
  std::vector<sb_raw_column> columns;
  core::Rows groups;  // this and the next are empty where they are not known
  std::vector<std::uint8_t> added;
  std::vector<double> times;  // empty where rows have none
};

class Model {
 public:
  Model(const sb_method& method, void* model);

  // score_width() for each row, of as many classes as the model was fitted to.
  // Among the facts may be "own_threshold": the score above which the method itself calls these rows positive.
  std::vector<double> score(const core::Matrix& rows, Remarks* remarks = nullptr, std::size_t classes = 2) const;

  // Each of these needs the ability that the method's description names.
  std::string save() const;
  void update(const core::Samples& batch, Remarks& remarks);
  std::vector<double> leave_one_out(std::size_t rows) const;
  core::Matrix outputs(const core::Matrix& rows) const;
  Parts describe(std::size_t columns, std::size_t sums) const;

 private:
  const sb_method* method_;
  std::unique_ptr<void, std::function<void(void*)>> model_;
};

// A run of calls on one training set, within which the method may share work.
// `train` must outlive the session, and the session its models. Each of its classes must have a row, and they may be
// more than two only where the method takes_classes().
class Session {
 public:
  // `categories` is as columns/1 has it, or empty where every column is a number.
  Session(const sb_method& method, const core::Samples& train, std::span<const std::int32_t> categories);

  // Of raw rows. `table` must outlive the session too.
  Session(const sb_method& method, const core::Samples& train, const RawTable& table);

  SamplerOutput resample(const Settings& settings, std::uint64_t seed, Remarks& remarks);

  // `weights` has one number a row, or is empty for all 1.
  Model fit(const Settings& settings, std::span<const double> weights, std::uint64_t seed, Remarks& remarks);

 private:
  const sb_method* method_;
  sb_data train_;
  std::size_t classes_;
  std::unique_ptr<sb_raw_table> table_;
  std::unique_ptr<void, std::function<void(void*)>> session_;
};

class Method {
 public:
  // Loads the method's library into this process, for good.
  explicit Method(const Description& description);

  std::string name() const { return method_->name; }

  // Start-up for one setting. Returns the method's fingerprint of what it loads, which is often empty.
  std::string prepare(const Settings& settings, bool weighted) const;

  // Whether this setting takes more than two classes at once.
  bool takes_classes(const Settings& settings) const;

  // Whether this setting is to be fitted in a session of raw rows.
  bool takes_raw_rows(const Settings& settings) const;
  Session open_raw(const core::Samples& train, const RawTable& table) const { return {*method_, train, table}; }

  Session open(const core::Samples& train, std::span<const std::int32_t> categories = {}) const {
    return {*method_, train, categories};
  }
  Model load(std::string_view saved) const;

 private:
  const sb_method* method_;
};

}  // namespace skewbench::host
