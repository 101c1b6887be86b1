#include "jobs/merge/agreement.hpp"

#include "core/error.hpp"
#include "core/text.hpp"

namespace skewbench::jobs {
namespace {

bool same_splits(const std::vector<core::Split>& some, const std::vector<core::Split>& others) {
  const auto tested = [](const core::Split& one) {
    return std::tie(one.repeat, one.fold, one.row_numbers, one.labels);
  };
  return std::ranges::equal(some, others, {}, tested, tested);
}

// As written, or else its default; empty if the part has no such parameter.
std::string value_in(const core::Part& part, const std::string& name) {
  for (const auto* list : {&part.parameters, &part.defaults})
    if (const auto found = std::ranges::find(*list, name, &core::Named::name); found != list->end())
      return found->value;
  return "";
}

std::map<std::pair<std::string, std::string>, const core::Part*> parts_by_name(const core::Outline& outline) {
  std::map<std::pair<std::string, std::string>, const core::Part*> parts;
  for (const core::MethodInfo& method : outline.methods) {
    parts[{"sampler", method.sampler.name}] = &method.sampler;
    parts[{"classifier", method.classifier.name}] = &method.classifier;
  }
  return parts;
}

using SeriesBySet = std::map<std::string, const store::Series*>;

std::map<std::string, SeriesBySet> series_by_method(const store::Layout& layout) {
  std::map<std::string, SeriesBySet> all;
  for (const store::Series& series : layout.series)
    all[layout.outline.methods[series.method].name][layout.outline.datasets[series.dataset].name] = &series;
  return all;
}

class Agreement {
 public:
  Agreement(const StoredStudy& one, const StoredStudy& other)
      : one_(one), other_(other), a_(one.layout.outline), b_(other.layout.outline) {}

  void require() const {
    check_protocol();
    for (std::size_t i = 0; i < a_.datasets.size(); ++i)
      for (std::size_t j = 0; j < b_.datasets.size(); ++j)
        if (a_.datasets[i].table() == b_.datasets[j].table()) check_table(i, j);
    const auto parts = parts_by_name(b_);
    for (const auto& [name, part] : parts_by_name(a_))
      if (parts.contains(name)) check_part(fmt::format("the {} {}", name.first, name.second), *part, *parts.at(name));
    const auto methods = series_by_method(other_.layout);
    for (const auto& [name, series] : series_by_method(one_.layout))
      if (methods.contains(name)) check_method(name, series, methods.at(name));
  }

 private:
  static constexpr std::string_view run_alike = "Run both alike; --reuse keeps the cells that still hold.";
  static constexpr std::string_view rename_one =
      "Give one of them another name, and run its study again; its cells are reused.";

  [[noreturn]] void refuse(const std::string& cause, std::string_view remedy) const {
    throw core::Refusal("{} and {} cannot be merged: {}. {}", one_.folder, other_.folder, cause, remedy);
  }

  void require_equal(std::string_view what, const auto& first, const auto& second, std::string_view remedy) const {
    if (first != second)
      refuse(fmt::format("{} is {} in {}, and {} in {}", what, first, one_.folder, second, other_.folder), remedy);
  }

  void check_protocol() const {
    if (a_.seed != b_.seed)
      refuse(fmt::format("their seeds are {} and {}, so their splits differ", a_.seed, b_.seed), run_alike);
    require_equal("scale", a_.scale, b_.scale, run_alike);
    require_equal("tune.on", std::string_view(a_.tune_on_test ? "test" : "inner"),
                  std::string_view(b_.tune_on_test ? "test" : "inner"), run_alike);
    if (!one_.tunes() || !other_.tunes()) return;
    require_equal("the tuning metric", a_.tune_metric, b_.tune_metric, run_alike);
    require_equal("tune.folds", a_.tune_folds, b_.tune_folds, run_alike);
    require_equal("tune.trials", a_.tune_trials, b_.tune_trials, run_alike);
  }

  void check_table(std::size_t i, std::size_t j) const {
    const core::DatasetInfo& first = a_.datasets[i];
    const core::DatasetInfo& second = b_.datasets[j];
    if (first.state != core::DatasetInfo::State::present || second.state != first.state) return;
    // A store without an origin has hashes of an earlier kind. Of its tables, only the catalogue's can be recognised.
    const bool comparable = a_.origin.empty() == b_.origin.empty();
    const bool of_catalogue = !first.credit.empty() && !second.credit.empty() && first.features == second.features;
    if (first.hash != second.hash && (comparable || !of_catalogue))
      refuse(
          fmt::format("the data of {} {}", first.table(),
                      comparable ? "differs, or was read with other options"
                                 : "cannot be shown to be the same, since an earlier release read it for one of them"),
          "Run both on one file, or give each table a name of its own.");
    if (!same_splits(one_.layout.splits[i], other_.layout.splits[j]))
      refuse(fmt::format("the splits of {} differ", first.table()), "Run both with the same folds and repeats.");
    if (comparable && first.gaps_filled != second.gaps_filled)
      refuse(fmt::format("only one of them ran {} with --gaps fill", first.table()), run_alike);
  }

  void check_part(const std::string& what, const core::Part& first, const core::Part& second) const {
    require_equal(what, first.plugin, second.plugin, rename_one);
    if (first.own_code != second.own_code && a_.origin.empty() == b_.origin.empty())
      refuse(fmt::format("{} has other code in each", what), rename_one);
    for (const core::Named& usual : first.defaults)  // which a release may have changed
      if (const auto twin = std::ranges::find(second.defaults, usual.name, &core::Named::name);
          twin != second.defaults.end())
        require_equal(fmt::format("the default {} of {}", usual.name, what), usual.value, twin->value, run_alike);
    // One study file may give each data set lists of its own, and each folder may have other sets.
    const bool of_one_file =
        a_.title == b_.title && !a_.text.starts_with("skewbench run") && own_text(a_) == own_text(b_);
    for (const core::Part* part : {&first, &second}) {
      for (const auto& [name, written] : part->parameters) {
        const std::string x = value_in(first, name);
        const std::string y = value_in(second, name);
        const bool only_moved = !first.own_code.empty() && name == first.plugin &&
                                std::filesystem::path(x).filename() == std::filesystem::path(y).filename();
        if (same_value(x, y) || only_moved || of_one_file || x == "per data set" || y == "per data set") continue;
        require_equal(fmt::format("{} of {}", name, what), x.empty() ? "not set" : x, y.empty() ? "not set" : y,
                      rename_one);
      }
    }
  }

  // The study's text, but for its line of flags where those only choose data sets or methods.
  static std::string own_text(const core::Outline& outline) {
    const std::size_t flags = outline.text.rfind("# Run with:");
    const bool replaces = outline.text.find(" --sampler=", flags) != std::string::npos ||
                          outline.text.find(" --classifier=", flags) != std::string::npos ||
                          outline.text.find(" --calibrate=", flags) != std::string::npos ||
                          outline.text.find(" --preset=", flags) != std::string::npos;
    return replaces ? outline.text : outline.text.substr(0, flags);
  }

  // Of the cells that both have; nothing if there are none.
  std::optional<bool> same_scores(const store::Series& first, const store::Series& second) const {
    const std::vector<core::Cell> some = one_.store.cells(first.dataset, first.method);
    const std::vector<core::Cell> others = other_.store.cells(second.dataset, second.method);
    const auto decisive = [](const core::Trial& trial) {
      return std::tie(trial.threshold, trial.offsets, trial.scores);
    };
    std::optional<bool> same;
    for (std::size_t i = 0; i < some.size(); ++i)
      if (some[i].status == core::Status::ok && others[i].status == core::Status::ok)
        same = same.value_or(true) && std::ranges::equal(some[i].trials, others[i].trials, {}, decisive, decisive);
    return same;
  }

  // Two builds of a method count as one only where their scores show it.
  void check_method(const std::string& name, const SeriesBySet& first, const SeriesBySet& second) const {
    bool proven = false;
    for (const auto& [dataset, series] : first) {
      if (!second.contains(dataset)) continue;
      const store::Series& twin = *second.at(dataset);
      const bool same_key = series->ingredients.key() == twin.ingredients.key();
      if (same_key) check_reads(name, series->ingredients.key());
      const std::optional<bool> same = same_key ? std::optional(true) : same_scores(*series, twin);
      if (same == false || (!same && series->ingredients.settings != twin.ingredients.settings))
        refuse(fmt::format("the method {} has other {} in each, and so other scores on {}", name,
                           series->ingredients.code != twin.ingredients.code ? "code" : "parameters", dataset),
               rename_one);
      proven = proven || same.has_value();
    }
    if (!proven && first.begin()->second->ingredients.code != second.begin()->second->ingredients.code)
      refuse(fmt::format("the method {} ran with other code or another build in each", name),
             "Run both on one small data set too: if its scores are equal there, they are merged.");
  }

  void check_reads(const std::string& name, const std::string& key) const {
    const std::vector<core::FileRead> others = other_.store.reads(key);
    for (const core::FileRead& file : one_.store.reads(key))
      for (const core::FileRead& twin : others)
        if (file.path == twin.path && file.sha256 != twin.sha256)
          refuse(fmt::format("the method {} read another {} in each", name, file.path), run_alike);
  }

  const StoredStudy& one_;
  const StoredStudy& other_;
  const core::Outline& a_;
  const core::Outline& b_;
};

}  // namespace

bool same_value(const std::string& one, const std::string& other) {
  return one == other || (core::parse_number(one) && core::parse_number(one) == core::parse_number(other));
}

bool StoredStudy::tunes() const {
  const auto is_tuned = [](const core::WrittenList& list) {
    return list.values.size() > 1 || list.values.front() == "tuned" || list.name.ends_with("calibrate");
  };
  return std::ranges::any_of(
      layout.series, [&](const store::Series& series) { return std::ranges::any_of(series.parameters, is_tuned); });
}

void require_agreement(const StoredStudy& one, const StoredStudy& other) { Agreement(one, other).require(); }

}  // namespace skewbench::jobs
