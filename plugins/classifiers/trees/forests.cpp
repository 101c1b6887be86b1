// Trees that are grown apart: Breiman's random forest (2001), and the balanced one of Chen, Liaw and Breiman (2004).
#include "ensembles.hpp"

namespace skewbench::trees {

std::vector<Tree> single_tree(const Training& training) {
  Draws draws(training.seed);
  return {Learner(training, &training.table()).grow_on(all_rows(training), draws)};
}

std::vector<Tree> forest(const Training& training, std::size_t trees) {
  std::vector<Tree> grown(trees);
  for_each_member(training, &training.table(), trees, [&](Learner& learner, std::size_t member, Draws& draws) {
    grown[member] = learner.grow_on_bootstrap(draws);
  });
  return grown;
}

std::vector<Tree> balanced_forest(const Training& training, std::size_t trees) {
  const Rows& rows = training.rows;
  const std::size_t each = training.minority();
  std::vector<Tree> grown(trees);
  const auto make = [&](Learner& learner, std::size_t member, Draws& draws) {
    Chosen chosen(training.balanced_size());
    for (std::size_t i = 0; i < each; ++i)
      for (std::size_t label = 0; label < rows.classes(); ++label)
        chosen[label * each + i] = static_cast<std::int32_t>(rows.edges[label] + draws.below(rows.size_of(label)));
    grown[member] = learner.grow_on(chosen, draws);
  };
  for_each_member(training, training.table_for_balanced(trees), trees, make);
  return grown;
}

}  // namespace skewbench::trees
