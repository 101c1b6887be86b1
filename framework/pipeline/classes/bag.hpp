// A classifier on rows of any number of classes: its session on one part, and the models of all parts as one.
#pragma once

#include "host/method.hpp"
#include "pipeline/classes/decomposition.hpp"

namespace skewbench::pipeline {

// Whole where the classifier can take these classes at once, and otherwise ovr.
Scheme own_scheme(const host::Method& classifier, const host::Settings& settings, std::span<const std::size_t> sizes);

// All that it refers to must outlive it, and it must outlive its models.
class PartSession {
 public:
  // The rows are raw if there is a `table`.
  PartSession(const host::Method& classifier, const Part& part, const core::Samples& rows,
              std::span<const std::int32_t> categories, const host::RawTable* table);
  PartSession(const PartSession&) = delete;
  PartSession& operator=(const PartSession&) = delete;

  // `weights` has a number for each of the rows, also those outside the part, or is empty for all 1.
  host::Model fit(const host::Settings& settings, std::span<const double> weights, std::uint64_t seed,
                  host::Remarks& remarks);

 private:
  core::Rows places_;  // of the part's rows; none where those are all the rows as they stand
  core::Samples rows_;
  host::RawTable table_;
  std::optional<host::Session> session_;
};

// What one fit of a recipe gives, on a bootstrap or on the rows as they are.
struct Bag {
  Decomposition decomposition;
  std::vector<host::Model> models;  // one for each part

  // score_width() for each row.
  std::vector<double> score(const core::Matrix& rows) const;

  // What each model is made of, for rows of so many columns. The classifier must offer export/1.
  std::vector<host::Parts> describe(std::size_t columns) const;
};

// From what each part's model saved. Throws host::MethodError if the classifier rejects a state.
Bag load_bag(const host::Method& classifier, Decomposition decomposition, std::span<const std::string> states);

}  // namespace skewbench::pipeline
