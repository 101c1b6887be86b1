// The features of a table and its rows' bins. They depend on no setting, seed or weight, and so serve all its fits.
#pragma once

#include <vector>

#include "binned.hpp"
#include "categories.hpp"
#include "model.hpp"

namespace skewbench::trees::gradient {

class Basis {
 public:
  explicit Basis(const Examples& examples);

  // The rates come last, class after class. Only their bins differ between members, since only they count labels.
  std::vector<Feature> features;

  // A tree sees the rates of its own class alone, and numbers them as if there were no others.
  std::size_t features_of_a_tree() const { return binned_.columns.size() + rated_.size(); }
  void renumber(BinTree& tree, std::size_t scored) const;

  // For each scored class, or one for all where there are no rates.
  std::vector<Binned> binned_for(const Examples& examples, const Part& part, Draws& draws) const;

 private:
  void add_numbers(const Examples& examples);
  void add_categories(const Examples& examples);

  Binned binned_;             // of all features but the rates
  std::vector<Cells> rated_;  // of each rate
};

}  // namespace skewbench::trees::gradient
