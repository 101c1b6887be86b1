// What Python asks of a method, in this process. Nothing here touches the interpreter, so all runs without its lock.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/method.hpp"

namespace skewbench::python {

// Loads the library, and finds the method in it.
host::Description describe_method(const std::string& library, host::Kind kind, const std::string& name);

// One call of a method. Refuses a value that its parameter cannot take.
struct Call {
  host::Description method;
  std::map<std::string, std::string> parameters;  // as a user would write them
  std::uint64_t seed = 0;
  std::vector<std::int32_t> categories;  // as columns/1 has them

  host::SamplerOutput resample(const core::Samples& train, host::Remarks& remarks) const;
};

// A trained classifier. One that cannot be saved keeps its session, and the rows under that.
class Trained {
 public:
  Trained(const Call& call, core::Samples train, std::span<const double> weights, host::Remarks& remarks);
  Trained(const host::Description& method, std::string_view saved);
  Trained(const Trained&) = delete;
  Trained& operator=(const Trained&) = delete;

  const host::Model& model() const { return model_.value(); }

 private:
  core::Samples train_;
  std::optional<host::Session> session_;
  std::optional<host::Model> model_;
};

}  // namespace skewbench::python
