// A study's samplers and classifiers, and the methods that it makes of them.
#pragma once

#include "study/methods/entry.hpp"
#include "tuning/nested.hpp"

namespace skewbench::study {

struct Method {
  std::string name;  // "smote+svm", or "svm" without a sampler
  std::size_t sampler = 0;
  std::size_t classifier = 0;
  std::string unvaried{};           // its name without the value that `vary` gave it
  std::size_t max_rows = SIZE_MAX;  // it sits out a larger data set
  std::size_t min_classes = 2;      // it is no part of a study in which no data set has so many
};

// One method on one data set. Its settings are those of all its lists, the sampler's first.
struct Pairing {
  const Entry& sampler;
  const Entry& classifier;

  std::size_t settings() const { return sampler.settings.size() * classifier.settings.size(); }
  std::vector<core::WrittenList> lists() const;
  pipeline::Recipe recipe(std::uint32_t setting) const;

  tuning::Contender candidate(std::uint32_t setting) const;

  // The settings to try, in the order that shares most work: all, or as many as the goal allows, drawn by the seed.
  std::vector<tuning::Contender> candidates(const tuning::Goal& goal, std::uint64_t seed) const;
  std::size_t tried(const tuning::Goal& goal) const {
    return goal.trials > 0 ? std::min<std::size_t>(goal.trials, settings()) : settings();
  }

  // Whether anything has to be learnt on inner splits.
  bool tunes(const tuning::Goal& goal) const;
};

struct Grid {
  std::vector<Entry> samplers;
  std::vector<Entry> classifiers;

  std::vector<Entry*> entries();  // of both sides

  // Refuses a method with too many settings.
  Pairing pairing(const Method& method) const;
};

// A table of entries, or a list of specs. Where two specs have one name, each is named by its whole text.
std::vector<Entry> read_entries(host::Kind kind, const Node& node, const host::Registry& registry);

// Puts an entry for each value of a list in the place of its own. `list` reads "ENTRY.PARAMETER".
// A second list of the same entry makes a grid.
void vary(Grid& grid, const Node& list);

// Samplers × classifiers, with the sampler varying fastest. Refuses two methods of one name.
std::vector<Method> all_methods(const Grid& grid);

// Those that a list names, in its order. A pattern picks from `chosen`, or from the whole grid if it finds none there.
std::vector<Method> pick_methods(const Node& list, const std::vector<Method>& chosen, const Grid& grid);

}  // namespace skewbench::study
