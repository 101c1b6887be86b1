// What a method declares, copied out of its library so that it can be known without loading that.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace skewbench::host {

// Both enums have the ABI's values.
enum class Kind : std::uint32_t { sampler = 1, classifier = 2 };
enum class Type : std::uint32_t { real = 1, integer, flag, text, rate, json };

inline std::string_view name(Kind kind) { return kind == Kind::sampler ? "sampler" : "classifier"; }

struct Parameter {
  std::string name;
  std::string help;
  Type type = Type::real;
  std::optional<std::string> fallback;
  double lowest = 0;
  double highest = 0;
  bool lowest_excluded = false;
  std::vector<std::string> choices;
  std::string replaces;

  void fields(auto& visit) { visit(name, help, type, fallback, lowest, highest, lowest_excluded, choices, replaces); }
};

struct Description {
  Kind kind = Kind::sampler;
  std::string name;
  std::string summary;
  std::string citation;
  std::vector<Parameter> parameters;
  bool takes_weights = false;
  bool takes_undeclared = false;
  bool saves = false;
  bool updates = false;
  bool exports = false;
  bool log_odds = false;
  bool resamples = false;
  bool threads = false;
  bool raw_columns = false;  // for some of its settings
  bool classes = false;      // it takes more than two at once, for some of its settings
  std::vector<std::string> outputs;
  std::string library;  // the path of its file

  // The declared parameter of this name, or null.
  const Parameter* parameter(std::string_view wanted) const {
    const auto found = std::ranges::find(parameters, wanted, &Parameter::name);
    return found == parameters.end() ? nullptr : &*found;
  }

  void fields(auto& visit) {
    visit(kind, name, summary, citation, parameters, takes_weights, takes_undeclared, saves, updates, exports, log_odds,
          resamples, threads, raw_columns, classes, outputs, library);
  }
};

}  // namespace skewbench::host
