// Samplers, each on the rows of the one before.
#pragma once

#include <deque>

#include "pipeline/parents.hpp"
#include "pipeline/preparation.hpp"
#include "pipeline/recipe.hpp"
#include "pipeline/stage.hpp"

namespace skewbench::pipeline {

// The rows after some samplers.
struct Resampled {
  core::Samples rows;
  core::Rows sources;  // for each row, the one that it is among those given to the chain, or new_row
  core::Rows parents;  // the same, but with the parents of new rows where their gaps called for those
  Account account{};
  double seconds = 0;  // of the last step alone

  void fields(auto& visit) { visit(rows, sources, parents, account, seconds); }
};

// It keeps the result of each step, so that the next recipe redoes only the steps in which it differs.
class SamplerChain {
 public:
  // Gives the rows that the chain starts from, the same each time.
  using Source = std::function<core::Samples()>;

  // The names of the data set's classes, the preparation and the caller must outlive the chain.
  SamplerChain(Source source, std::span<const std::string> classes, const Preparation& preparation,
               const Caller& caller, std::uint64_t seed);
  ~SamplerChain() { shorten(0); }
  SamplerChain(const SamplerChain&) = delete;
  SamplerChain& operator=(const SamplerChain&) = delete;

  // The rows last until a call with other steps. A sampler's session lasts while the same `client` asks.
  const Resampled& resample(std::span<const SamplerStep> steps, std::uint32_t client);

  // Takes the results of the first steps from a chain in another process.
  void adopt(std::span<const SamplerStep> steps, std::vector<Resampled> results);

  // Forgets all but so many of the steps.
  void shorten(std::size_t length);

  // The rows after this many of the steps.
  const Resampled& after(std::size_t steps);

  // These two save memory, and whatever needs those rows later makes them again. The first frees the rows that the
  // chain starts from. The second lets the caller write over the last step's numbers, or move them away.
  void release_given();
  core::Matrix& surrender_last();

 private:
  // A step, whose session is on the rows of the link before.
  struct Link {
    SamplerStep step;
    Resampled result{};
    std::uint32_t client = 0;
    std::optional<host::Session> session{};
    bool surrendered = false;
  };

  void compute_last_link();
  host::SamplerOutput call_last_sampler(const host::Method& sampler, Account& account);
  bool passes_over(const host::MethodError& error);

  Source source_;
  std::optional<Resampled> given_;
  std::span<const std::string> classes_;
  const Preparation& preparation_;
  const Caller& caller_;
  std::uint64_t seed_;
  std::deque<Link> links_;
};

}  // namespace skewbench::pipeline
