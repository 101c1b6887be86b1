#include "study/input/request.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "data/source.hpp"

namespace skewbench::study {
namespace {

using Type = Node::Type;

Node& member_or_new(Node& table, const std::string& key, Type type, const std::string& place) {
  const auto found = std::ranges::find(table.children, key, &Node::key);
  return found != table.children.end() ? *found : table.children.emplace_back(Node{type, key, place, table.folder});
}

}  // namespace

std::vector<KeyFlag> key_flags() {
  std::vector<KeyFlag> flags{
      {"preset", "preset", "NAME",
       "quick, the default if no method is named; paper: the methods that a reviewer expects"},
      {"sampler", "samplers", "SPEC", "A sampler, such as smote or smote:rate=100%/300%,k=3", true},
      {"classifier", "classifiers", "SPEC", "A classifier, such as svm or svm:C=1/10/100,weight=balanced", true},
      {"methods", "methods", "PATTERN", "Only these methods, such as 'smote+*'; repeatable", true},
      {"datasets", "datasets", "PATTERN", "Only these data sets, such as 'keel/yeast*'; repeatable", true},
      {"metrics", "metrics", "A,B", "What the tables show (default auc,ap,gmean,f1)"},
      {"calibrate", "calibrate", "HOW", "Give every classifier a calibrator: sigmoid or isotonic"},
      {"control", "control", "NAME", "The method, sampler or classifier that the report is about"},
      {"vary", "vary", "ENTRY.PARAMETER",
       "Make a method of each value of this list, in place of tuning it; twice for a grid", true},
      {"noise", "noise", "A/B/...", "Swap the labels of these shares of the training positives, such as 0/0.1/0.3",
       true},
      {"thin", "thin", "A/B/...", "Keep only these shares of the training positives, such as 1/0.5/0.2", true},
      {"name", "names", "NAME=TEXT", "What tables and figures call a method or data set; repeatable", true},
      {"rope", "rope", "SIZE", "The difference that counts as none in the Bayesian tests (default 0.01)"},
      {"seed", "seed", "N", "The seed of the folds and of every method (default 1)"},
      {"scale", "scale", "HOW", "standard (default), minmax, minmax-all or none"},
      {"folds", "split.folds", "N", "Stratified folds (default 5)"},
      {"repeats", "split.repeats", "N", "How often the folds are drawn (default 2; 1 in a preset)"},
      {"train-rows", "split.train", "N", "In place of folds, draw this many rows to train on"},
      {"tune-rows", "split.tune", "N", "... and this many to tune on"},
      {"test-rows", "split.test", "N", "... and this many to test on"},
      {"tune-folds", "tune.folds", "N", "Inner folds on which lists and thresholds are tuned (default 3)"},
      {"tune-metric", "tune.metric", "METRIC",
       "What tuning seeks (default: the first of --metrics that can be tuned on, or gmean)"},
      {"tune-trials", "tune.trials", "N", "Try only a seeded random subset of each method's settings"},
      {"tune-on", "tune.on", "WHERE", "inner (default), or test, which is optimistic"},
      {"timeout", "timeout", "TIME", "For one call of a method, such as 30s or 10m"},
      {"memory", "memory", "SIZE", "For one worker, such as 500M or 4G"},
      {"title", "title", "TEXT", "The report's heading"},
      {"published", "published", "FILE.csv", "Published figures to set beside the results"},
  };
  for (const data::OptionKey& key : data::option_keys())
    flags.push_back({key.name, key.name, key.value, key.help, key.repeatable});
  return flags;
}

Node as_study(const Request& request) {
  const std::vector<KeyFlag> known = key_flags();
  Node root{Type::table, "a study", "skewbench", request.folder};
  for (const std::string& name : request.data)
    member_or_new(root, "data", Type::array, name).children.push_back({Type::typed, "data", name, root.folder, name});
  for (const auto& [name, value] : request.flags) {
    const auto flag = std::ranges::find(known, name, &KeyFlag::name);
    if (flag == known.end()) throw core::Refusal("--{}: this version has no such flag.", name);
    const std::vector<std::string> path = core::split(flag->key, '.');
    const std::string place = fmt::format("--{} {}", name, value);
    Node& table = path.size() > 1 ? member_or_new(root, path.front(), Type::table, "--" + name) : root;
    Node& node = member_or_new(table, path.back(), Type::array, "--" + name);
    if (name == "metrics" || flag->repeatable) {
      for (const std::string& item : flag->repeatable ? std::vector{value} : core::split(value, ','))
        node.children.push_back({Type::typed, node.key, place, root.folder, item});
    } else {
      node = {flag->value == "N" ? Type::integer : Type::typed, node.key, place, root.folder, value};
    }
  }
  return root;
}

std::string as_words(const Request& request) {
  std::string line;
  for (const std::string& name : request.data) line += ' ' + core::shell_word(name);
  for (const auto& [name, value] : request.flags)
    line += value.empty() ? " --" + name : fmt::format(" --{}={}", name, core::shell_word(value));
  return line;
}

}  // namespace skewbench::study
