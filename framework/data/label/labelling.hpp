// The label's column on its way from values to classes, and the steps of that way, by file.
#pragma once

#include "data/label/classes.hpp"

namespace skewbench::data {

struct Labelling {
  Grid& grid;
  std::size_t column = 0;
  Loaded& loaded;
  Classes classes{};  // the commonest first

  const Options& options() const { return loaded.origin.options; }
  LabelSpec& spec() const { return loaded.origin.spec.label; }

  template <class... Arguments>
  core::Finding& say(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    return note(loaded.dataset.findings, "classes", {spec().name}, format, std::forward<Arguments>(arguments)...);
  }

  template <class... Arguments>
  void doubt(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    note(loaded.dataset.findings, "label", {spec().name}, format, std::forward<Arguments>(arguments)...).level =
        core::Level::doubt;
  }

  // Gives each row its class's label, and leaves out the rows of no class.
  void label_rows() const;
};

// spellings.cpp. Makes a class of a word that elsewhere means "missing", where it can only be one.
void promote_missing_word(Labelling& labelling);
void merge_spellings(Labelling& labelling);

// faults.cpp. Why the classes will not do, to follow `the label's column "c"`; nothing if they will.
std::string find_fault(const Labelling& labelling, std::size_t most_values);

// two_classes.cpp and many_classes.cpp. Each fills in the spec and labels the rows.
void settle_two_classes(Labelling& labelling);
void settle_many_classes(Labelling& labelling);

}  // namespace skewbench::data
