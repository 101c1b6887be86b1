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
       "A ready list of methods: quick (the default if you name none), paper, or a TOML file"},
      {"sampler", "samplers", "SPEC", "A sampler, such as none, smote or smote:k=3,rate=100%/300%; repeatable", true},
      {"classifier", "classifiers", "SPEC",
       "A classifier, such as svm or svm:C=1/10/100, where a list is tuned; repeatable", true},
      {"methods", "methods", "PATTERN", "Run only these methods, such as 'smote+*'; repeatable", true},
      {"datasets", "datasets", "PATTERN", "Use only these data sets, such as 'keel/yeast*'; repeatable", true},
      {"metrics", "metrics", "A,B", "The metrics to report (default auc,ap,gmean,f1)"},
      {"calibrate", "calibrate", "HOW", "Turn every classifier's scores into probabilities: sigmoid or isotonic"},
      {"control", "control", "NAME", "The method, sampler or classifier to set against all others, usually your own"},
      {"vary", "vary", "ENTRY.PARAMETER",
       "Compare the values of a list, such as smote.k, in place of tuning it; twice for a grid", true},
      {"noise", "noise", "A/B/...",
       "Run with each of these shares of the training positives mislabelled, such as 0/0.1/0.3", true},
      {"thin", "thin", "A/B/...", "Run with each of these shares of the training positives kept, such as 1/0.5/0.2",
       true},
      {"name", "names", "NAME=TEXT", "What tables and figures call a method or data set; repeatable", true},
      {"rope", "rope", "SIZE",
       "The largest difference that the control's Bayesian tests count as equal (default 0.01)"},
      {"seed", "seed", "N", "The seed of the folds and of every method (default 1)"},
      {"scale", "scale", "HOW", "How features are scaled: standard (default), minmax, minmax-all or none"},
      {"folds", "split.folds", "N", "How many stratified folds to cross-validate on (default 5)"},
      {"repeats", "split.repeats", "N", "How often to repeat that with new folds (default 2; 1 in a preset)"},
      {"train-rows", "split.train", "N", "In place of folds, draw this many rows to train on"},
      {"tune-rows", "split.tune", "N", "With --train-rows, draw this many to tune on"},
      {"test-rows", "split.test", "N", "With --train-rows, draw this many to test on"},
      {"tune-folds", "tune.folds", "N", "How many inner folds to tune settings and thresholds on (default 3)"},
      {"tune-metric", "tune.metric", "METRIC",
       "The metric to tune for (default: the first suitable one that you report, or gmean)"},
      {"tune-trials", "tune.trials", "N", "Try at most this many of each method's settings, drawn at random"},
      {"tune-on", "tune.on", "WHERE",
       "Tune on inner folds (inner, the default), or on the test rows (test), which is optimistic"},
      {"timeout", "timeout", "TIME", "The time limit for one call of a method, such as 30s or 10m"},
      {"memory", "memory", "SIZE", "The memory limit for one worker, such as 500M or 4G"},
      {"title", "title", "TEXT", "The report's heading"},
      {"published", "published", "FILE.csv", "Published results to compare with yours"},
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
