// The audit's checks compare two sides. With two classes these are the classes; with more, each check is put to
// several ways of making two sides of them.
#pragma once

#include "core/dataset.hpp"

namespace skewbench::data::audit {

// Each row's side, by its label.
struct Sides {
  static constexpr std::uint8_t neither = 2;

  const core::Labels* labels = nullptr;
  core::Labels of_class{0, 1};

  std::uint8_t operator[](std::size_t row) const { return of_class[(*labels)[row]]; }
};

struct Contrast : Sides {
  const core::Dataset* dataset = nullptr;
  double effort = 1;  // the share of an excerpt's usual size that it gets, as one of many

  // Those of the rows that are on a side.
  core::Rows among(core::Rows rows) const;

  // In quotes: its one class, or else "not" and that of the other side.
  std::string name(int side) const;
};

using Contrasts = std::vector<Contrast>;

// Each list has one contrast, the same, for two classes. Larger classes come first, and single rows are no side.
Contrasts each_against_rest(const core::Dataset& dataset);
Contrasts each_against_largest(const core::Dataset& dataset);

// Two ways to part all the classes, in which the four largest are each opposite every other at least once.
Contrasts halvings(const core::Dataset& dataset);

}  // namespace skewbench::data::audit
