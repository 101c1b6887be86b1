#include <array>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/study_flags.hpp"

namespace skewbench::cli {
namespace {

using Json = nlohmann::ordered_json;

// The method's own parameters, and those that the host adds.
std::vector<host::HostParameter> parameters(const host::Description& method) {
  std::vector<host::HostParameter> all;
  all.reserve(method.parameters.size());
  for (const host::Parameter& parameter : method.parameters)
    all.push_back({parameter.name, parameter.fallback, host::expectation(parameter), parameter.help});
  std::ranges::move(host::host_parameters(method), std::back_inserter(all));
  return all;
}

std::vector<std::string> abilities(const host::Description& method) {
  std::vector<std::string> names;
  if (method.takes_weights) names.emplace_back("weights");
  if (method.classes) names.emplace_back("many classes");
  if (method.raw_columns) names.emplace_back("gaps and categories");
  if (method.saves) names.emplace_back("save");
  if (method.exports) names.emplace_back("export");
  if (method.updates) names.emplace_back("update");
  if (method.log_odds) names.emplace_back("log-odds");
  if (method.resamples) names.emplace_back("resampling inside");
  if (method.threads) names.emplace_back("threads");
  if (method.takes_undeclared) names.emplace_back("further parameters");
  return names;
}

// Null for a parameter of the host.
Json type_of(const host::Parameter* parameter) {
  constexpr std::array<const char*, 5> types{"real", "integer", "flag", "text", "rate"};
  return parameter != nullptr ? Json(types.at(static_cast<std::size_t>(parameter->type) - 1)) : Json();
}

Json to_json(const host::Description& method) {
  Json list = Json::array();
  for (const host::HostParameter& parameter : parameters(method))
    list.push_back({{"name", parameter.name},
                    {"default", parameter.fallback ? Json(*parameter.fallback) : Json()},
                    {"accepts", parameter.accepts},
                    {"help", parameter.help},
                    {"type", type_of(method.parameter(parameter.name))}});
  return {{"name", method.name},       {"kind", host::name(method.kind)},
          {"summary", method.summary}, {"citation", method.citation},
          {"parameters", list},        {"abilities", abilities(method)},
          {"outputs", method.outputs}, {"library", method.library}};
}

std::string details(const host::Description& method) {
  std::string text = fmt::format("{} ({}): {}\n\n", method.name, host::name(method.kind), method.summary);
  for (const host::HostParameter& parameter : parameters(method))
    text += fmt::format("  {:<22} {}\n  {:<22} ({})\n",
                        parameter.name + (parameter.fallback ? " = " + *parameter.fallback : ""), parameter.help, "",
                        parameter.accepts);
  text += '\n';
  if (!abilities(method).empty()) text += "Offers:   " + core::join(abilities(method), ", ") + '\n';
  if (!method.outputs.empty()) text += "Outputs:  " + core::join(method.outputs, ", ") + '\n';
  if (!method.citation.empty()) text += "Citation: " + method.citation + '\n';
  return text + "Library:  " + method.library + '\n';
}

const std::vector<study::Node>& ready_classifiers() { return study::ready_entries().member("classifiers")->children; }

std::string overview(const std::vector<host::Description>& methods) {
  std::string text;
  for (const host::Kind kind : {host::Kind::sampler, host::Kind::classifier}) {
    text += kind == host::Kind::sampler ? "Samplers\n" : "\nClassifiers\n";
    for (const host::Description& method : methods)
      if (method.kind == kind) text += fmt::format("  {:<18} {}\n", method.name, method.summary);
  }
  for (const study::Node& entry : ready_classifiers())
    text += fmt::format("  {:<18} {}, where its package is installed\n", entry.key, entry.member("python")->text());
  return text + "\nFor a method's parameters and citation: skewbench list METHOD\n";
}

int list_methods(const Arguments& arguments) {
  const host::Registry& installed = find_methods();
  std::vector<host::Description> methods = installed.methods;
  for (const std::string& wanted : arguments.operands) {
    std::erase_if(methods, [&](const host::Description& method) { return method.name != wanted; });
    if (const auto ready = std::ranges::find(ready_classifiers(), wanted, &study::Node::key);
        methods.empty() && ready != ready_classifiers().end() && !arguments.has("json")) {
      print(fmt::format("{} (classifier): {}\nIt takes that class's parameters.\n", wanted, ready->json()));
      return done;
    }
    if (methods.empty())
      throw core::Refusal("There is no method \"{}\". {}", wanted, core::suggest(wanted, installed.names()));
  }

  if (arguments.has("json")) {
    Json list = Json::array();
    for (const host::Description& method : methods) list.push_back(to_json(method));
    print(list.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
  } else if (arguments.operands.empty()) {
    print(overview(methods));
  } else {
    for (const host::Description& method : methods) print(details(method));
  }
  return done;
}

}  // namespace

Command list_command() {
  return {"list",
          "[METHOD]",
          "List the samplers and classifiers, or the parameters of one",
          {{"json", "", "Print JSON"}},
          list_methods};
}

}  // namespace skewbench::cli
