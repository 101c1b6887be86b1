// SamplerOutput, train and score on one set of prepared rows, for one recipe after another.
#pragma once

#include <deque>

#include "core/cell.hpp"
#include "pipeline/preparation.hpp"
#include "pipeline/recipe.hpp"

namespace skewbench::pipeline {

// The calls of a method. The first three also number the seeds.
enum class Stage : std::uint8_t { resample, fit, score, save, start };
std::string_view name(Stage stage);

// Told before each call of a method and, with nothing, after it.
using Watch = std::function<void(std::optional<Stage>)>;

// What the stages that led to a model did and said.
struct Account {
  core::FitCost cost;
  std::vector<core::Fact> facts;
  std::vector<std::string> notices;

  void fields(auto& visit) { visit(cost, facts, notices); }
};

// The rows after some samplers.
struct Resampled {
  static constexpr std::uint32_t new_row = UINT32_MAX;

  core::Samples rows;
  core::Rows sources;  // for each row, the training row that it is, or new_row
  Account account;
};

struct Scored {
  std::vector<double> scores;
  double own_threshold = 0;  // above which the method itself calls these rows positive
};

// The methods see the training rows and, without labels, the rows to score; so nothing can leak. They share what work
// they can between calls. A new Sweep shares nothing.
class Sweep {
 public:
  // All of these must outlive the sweep.
  Sweep(const core::Samples& train, const Preparation& preparation, const host::Code& code, std::uint64_t seed,
        const Watch& watch);
  ~Sweep() { forget(0); }
  Sweep(const Sweep&) = delete;
  Sweep& operator=(const Sweep&) = delete;

  // Sets the rows that later fits train on, redoing only the steps that differ from the last call's. Null for no steps.
  const Resampled* resample(std::span<const SamplerStep> steps);

  // The model lasts until the next fit or resample. A sweep has one classifier.
  void fit(const Recipe& recipe);

  // With the latest model. The rows come from Preparation::encode().
  Scored score(const core::Matrix& rows);
  std::string save();

  // Of the latest resample, fit and score.
  const Account& account() const { return account_; }

 private:
  // A step of the chain, whose session is on the rows of the link before.
  struct Link {
    SamplerStep step;
    std::optional<host::Session> session;
    Resampled result;
  };

  template <class Work>
  double timed(Stage stage, Work work);
  host::Method start(const host::Use& use);
  host::SamplerOutput sample(std::size_t index, const core::Samples& rows, Account& account);
  void redo(std::size_t index);
  void forget(std::size_t first_link);

  const core::Samples& train_;
  const Preparation& preparation_;
  const host::Code& code_;
  std::uint64_t seed_;
  const Watch& watch_;

  // Each member refers to those above it.
  std::deque<Link> chain_;
  std::optional<host::Session> fitting_;
  std::optional<host::Model> model_;

  Account account_;
};

}  // namespace skewbench::pipeline
