// What Python asks of a method. Nothing here touches the interpreter, so all runs without its lock.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/classes/bag.hpp"

namespace skewbench::python {

// Loads the library, and finds the method in it.
host::Description describe_method(const std::string& library, host::Kind kind, const std::string& name);

// One call of a method. Refuses a value that its parameter cannot take.
struct Call {
  host::Description method;
  std::map<std::string, std::string> parameters;  // as a user would write them
  std::uint64_t seed = 0;
  std::vector<std::string> classes;  // the name of each label

  // `categories` is as columns/1 has them.
  host::SamplerOutput resample(const core::Samples& train, std::span<const std::int32_t> categories,
                               host::Remarks& remarks) const;
};

// What a classifier learns from.
struct Lesson {
  core::Samples rows;
  std::vector<double> weights;                               // empty for all 1
  std::vector<std::pair<std::string, std::size_t>> columns;  // of raw rows: each one's name and count of levels
  std::string decompose;                                     // "ovr", "ovo", or empty for the classifier's own way
};

class Trained {
 public:
  Trained(const Call& call, Lesson lesson, host::Remarks& remarks);
  Trained(const host::Description& method, std::string_view saved, std::size_t classes);
  Trained(const Trained&) = delete;
  Trained& operator=(const Trained&) = delete;

  const pipeline::Bag& bag() const { return bag_; }

  // With two classes, what the plugin saves.
  std::string save() const;

 private:
  // Each member refers to those above it.
  Lesson lesson_;
  host::RawTable table_;
  std::deque<pipeline::PartSession> sessions_;
  pipeline::Bag bag_;
};

}  // namespace skewbench::python
