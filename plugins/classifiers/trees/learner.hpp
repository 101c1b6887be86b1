// What the ensembles share: the rows with their weights, the ways to draw from them, and a tree on what was drawn.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "grow.hpp"

namespace skewbench::trees {

struct Training {
  Rows rows;
  std::vector<double> weights;  // above 0
  Shape shape;
  std::uint64_t seed = 0;
  std::function<const Table&(const Training&)> find_table;
  double weight_scale = 1;  // by which the given weights were multiplied

  // Of all the rows. Ask once, and not from a helper thread.
  const Table& table() const { return find_table(*this); }

  // The rows of the smallest class, and of a sample in which each class has that many.
  std::size_t minority() const;
  std::size_t balanced_size() const { return rows.classes() * minority(); }

  // The table for this many balanced members: none, where it costs less for each to bin its own rows.
  const Table* table_for_balanced(std::size_t members) const {
    return balanced_size() * members < rows.size() ? nullptr : &table();
  }
};

// Places in Training::rows.
using Chosen = std::vector<std::int32_t>;

Chosen all_rows(const Training& training);

// Each draw is all of the smallest class, and as many different rows of each other.
class UnderSampler {
 public:
  explicit UnderSampler(const Training& training) : training_(training), pool_(all_rows(training)) {}

  Chosen draw(Draws& draws);

 private:
  const Training& training_;
  Chosen pool_;
};

// Grows trees for one thread.
class Learner {
 public:
  Learner(const Training& training, const Table* table) : training_(training), shared_(table) {}

  // Sets the rows that the next trees learn from.
  void choose(const Chosen& rows);

  // Chooses all of these rows, in place of the training rows. They and their table must outlast the growing.
  void choose(const Rows& rows, const Table& table);

  // With a weight for each chosen row.
  Tree grow(std::span<const double> weights, Draws& draws);

  // On these rows, with their training weights.
  Tree grow_on(const Chosen& rows, Draws& draws);

  // On as many rows as there are, drawn with replacement. It needs the table of all rows, and no other choice.
  Tree grow_on_bootstrap(Draws& draws);

 private:
  void weigh(std::span<const double> weights);

  const Training& training_;
  const Table* shared_;
  Rows own_rows_;
  std::optional<Table> own_table_;
  const Rows* rows_ = &training_.rows;  // in which the chosen ones are
  const Table* table_ = shared_;
  bool weighs_by_class_ = true;
  TreeRows sample_;
  TreeRows merged_;  // every row of the table, with the units that it has in the sample
  std::vector<double> weights_;
  Workspace workspace_;
};

// Calls make(learner, member, draws) for each member, on all threads. A member's draws depend on its number alone.
void for_each_member(const Training& training, const Table* table, std::size_t members,
                     const std::function<void(Learner&, std::size_t, Draws&)>& make);

}  // namespace skewbench::trees
