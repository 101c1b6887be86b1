// The result of a recipe, and how it is put together from those of its parts and bags.
#pragma once

#include "pipeline/classes/decomposition.hpp"
#include "pipeline/stage.hpp"

namespace skewbench::pipeline {

// One recipe, trained and put to the test rows. With bags, the numbers are their means.
struct Fitted {
  std::vector<double> scores;                 // score_width() for each row
  double own_threshold = 0;                   // above which the method itself calls these rows positive
  core::Labels absent;                        // the classes that some bag has not learnt
  std::vector<std::string> states;            // the saved model of each part of each bag
  std::vector<Decomposition> decompositions;  // of each bag that has states, with more than two classes
  Account account;                            // the times are those of all bags, and the rest is the first one's
  std::uint32_t bags = 0;                     // added so far

  void add_bag(Fitted bag, std::uint32_t count);
  void fields(auto& visit) { visit(scores, own_threshold, absent, states, decompositions, account); }
};

// One bag, while its parts come in. A fact is its mean over the parts. Two classes are one part, taken as it is.
class Assembly {
 public:
  // Of a decomposition that has no parts yet. With `sampled_apart` each part has had the samplers for itself.
  Assembly(Decomposition decomposition, std::size_t test_rows, bool sampled_apart);
  Assembly(const Assembly&) = delete;
  Assembly& operator=(const Assembly&) = delete;

  Scheme scheme() const { return decomposition_.scheme; }
  bool needs(const Part& part) const;  // not if one of its classes is absent
  void add(const Part& part, Fitted fitted);

  // These two are for an error that is being handled, and which a small class may have caused. In place of the whole
  // part come those against the rest. Any other is left out, and its positive class is then absent.
  void decompose(std::string notice);
  void leave_out(const Part& part, std::string notice);

  // A pair whose class was left out later would be a free win for its other class. If there is one, this forgets all
  // the parts, so that the rest can be added again.
  bool start_over_if_spoilt();

  // Throws the first such error if no class has been learnt.
  Fitted finish();

 private:
  Decomposition decomposition_;
  Tally tally_;
  bool sampled_apart_;
  Fitted whole_;
  std::vector<std::size_t> parts_with_fact_;
  std::exception_ptr first_error_;
};

}  // namespace skewbench::pipeline
