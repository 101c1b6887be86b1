// The groups so far, and the steps that join more of them.
#pragma once

#include "data/audit/checks.hpp"

namespace skewbench::data::audit {

class Grouping {
 public:
  Grouping(core::Dataset& dataset, const Context& context);

  // For each row, the first of its group and class.
  core::Rows leaders() const { return first_of_class(dataset_, leaders_); }

  // One row of each group and class.
  core::Rows entities() const;

  bool is_shuffled() const { return dataset_.held_out.empty() && dataset_.folds.empty() && dataset_.times.empty(); }

  // False if that joins nothing.
  bool add(const Link& link, const Excerpt& excerpt);

 private:
  void doubt(const Link& link, const Fall& fall, std::string_view advice);
  void apply(const Link& link);

  core::Dataset& dataset_;
  const Context& context_;
  core::Rows leaders_;  // the first row of each row's group
};

}  // namespace skewbench::data::audit
