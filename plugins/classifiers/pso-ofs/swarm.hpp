// A particle swarm with time-varying acceleration, which minimises over a box.
#pragma once

#include <algorithm>
#include <compare>
#include <limits>
#include <optional>
#include <skewbench/sdk/random.hpp>
#include <vector>

namespace skewbench::pso {

struct Fitness {
  double loss = std::numeric_limits<double>::infinity();
  double tie_break = 0;

  auto operator<=>(const Fitness&) const = default;
};

struct SwarmSettings {
  Index particles = 10;
  int steps = 20;
  std::optional<double> inertia;
  double max_pull = 2.5;
  double min_pull = 0.5;
  double max_speed = 0.5;
  double restart_speed = 0.1;
};

class Swarm {
 public:
  // The particles start at rest, spread evenly over the box.
  Swarm(const SwarmSettings& settings, const Row& low, const Row& high, Random& random)
      : settings_(settings),
        low_(low),
        high_(high),
        limit_(settings.max_speed * (high - low)),
        positions_(settings.particles, low.size()),
        speeds_(Matrix::Zero(settings.particles, low.size())),
        best_fitness_(settings.particles) {
    for (auto position : positions_.rowwise())
      for (Index j = 0; j < position.size(); ++j) position[j] = random.uniform(low[j], high[j]);
    best_positions_ = positions_;
  }

  const Matrix& positions() const { return positions_; }
  Row best_position() const { return best_positions_.row(leader_); }

  // How good a particle's present position is.
  void report(Index particle, Fitness fitness) {
    if (!(fitness < best_fitness_[particle])) return;
    if (fitness < best_fitness_[leader_]) leader_ = particle;
    best_fitness_[particle] = fitness;
    best_positions_.row(particle) = positions_.row(particle);
  }

  // Over the steps, the pull passes from each particle's own best position to the swarm's.
  void move(int step, Random& random) {
    const double shift = (settings_.max_pull - settings_.min_pull) * step / settings_.steps;
    const double own_pull = settings_.max_pull - shift;
    const double swarm_pull = settings_.min_pull + shift;
    for (Index i = 0; i < positions_.rows(); ++i) {
      for (Index j = 0; j < positions_.cols(); ++j) {
        // On small data sets the draws would cost as much as the scoring, so one is cut into three.
        const std::uint64_t bits = random.bits();
        const auto uniform = [bits](int part) { return static_cast<int>(bits >> (21 * part) & 0x1fffff) * 0x1p-21; };
        double& position = positions_(i, j);
        double speed = settings_.inertia.value_or(uniform(0)) * speeds_(i, j) +
                       own_pull * uniform(1) * (best_positions_(i, j) - position) +
                       swarm_pull * uniform(2) * (best_positions_(leader_, j) - position);
        if (speed == 0) speed = settings_.restart_speed * random.uniform(-limit_[j], limit_[j]);
        speeds_(i, j) = std::min(std::max(speed, -limit_[j]), limit_[j]);
        position = std::min(std::max(position + speeds_(i, j), low_[j]), high_[j]);
      }
    }
  }

 private:
  SwarmSettings settings_;
  Row low_, high_, limit_;
  Matrix positions_, speeds_, best_positions_;
  std::vector<Fitness> best_fitness_;
  Index leader_ = 0;
};

}  // namespace skewbench::pso
