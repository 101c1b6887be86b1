#include "data/audit/forest.hpp"

#include <cmath>

#include "core/random.hpp"

namespace skewbench::data::audit {
namespace {

constexpr int deepest = 40;

// Trees are never stored: the rows to score go down each one as it grows.
class Forest {
 public:
  Forest(const Excerpt& excerpt, const std::vector<std::size_t>& columns, core::Rows places)
      : excerpt_(excerpt),
        columns_(columns),
        places_(std::move(places)),
        tries_(std::min<std::size_t>(2 + std::lround(std::sqrt(columns.size())), 12)) {}

  // Each half of the groups scores the other half, for several halvings.
  double auc(const core::Rows& groups, int halvings) {
    scores_.assign(excerpt_.size(), 0);
    for (int i = 0; i < halvings; ++i) {
      std::array<core::Rows, 2> halves = halve(groups);
      grow(halves[0], halves[1], 0);
      grow(halves[1], halves[0], 0);
    }
    return rank({&excerpt_.labels}, places_, [&](std::uint32_t place) { return scores_[place]; }).auc();
  }

 private:
  using Places = std::span<std::uint32_t>;

  struct Cut {
    const std::uint32_t* codes = nullptr;
    std::uint32_t last = 0;  // of those that go left
    double purity = 0;
  };

  // A group goes to the half that has less of the rarest class in it.
  std::array<core::Rows, 2> halve(const core::Rows& groups) {
    std::vector<ByClass> sizes(std::ranges::max(groups) + 1);
    core::Rows used;
    for (const std::uint32_t place : places_) {
      if (sizes[groups[place]] == ByClass{}) used.push_back(groups[place]);
      ++sizes[groups[place]][excerpt_.labels[place]];
    }
    random_.shuffle(used);
    const int rare = excerpt_.rare();
    std::ranges::stable_partition(used, [&](std::uint32_t group) { return sizes[group][rare] > 0; });
    std::array<ByClass, 2> loads{};
    core::Labels sides(sizes.size());
    for (const std::uint32_t group : used) {
      const int label = sizes[group][rare] > 0 ? rare : 1 - rare;
      sides[group] = loads[1][label] < loads[0][label] ? 1 : 0;
      for (const int one : {0, 1}) loads[sides[group]][one] += sizes[group][one];
    }
    std::array<core::Rows, 2> halves;
    for (const std::uint32_t place : places_) halves[sides[groups[place]]].push_back(place);
    return halves;
  }

  // The purest by Gini's measure of a few random cuts. It has no codes if none divides the rows.
  Cut choose_cut(Places train, std::size_t positives) {
    const auto purity = [](double part, double whole) { return part * part / whole; };
    Cut best;
    for (std::size_t tried = 0, useful = 0; tried < 3 * tries_ && useful < tries_; ++tried) {
      const std::uint32_t* codes = excerpt_.columns[columns_[random_.index(columns_.size())]].codes.data();
      const std::uint32_t one = codes[train[random_.index(train.size())]];
      const std::uint32_t last = (one + codes[train[random_.index(train.size())]]) / 2;
      std::uint32_t left = 0;
      std::uint32_t left_positives = 0;
      for (const std::uint32_t place : train) {
        const std::uint32_t goes_left = codes[place] <= last ? 1 : 0;
        left += goes_left;
        left_positives += goes_left & excerpt_.labels[place];
      }
      if (left == train.size()) continue;
      ++useful;
      const double sum = purity(left_positives, left) + purity(positives - left_positives, train.size() - left);
      if (sum > best.purity) best = {codes, last, sum};
    }
    return best;
  }

  void grow(Places train, Places test, int depth) {
    if (train.empty() || test.empty()) return;
    std::size_t positives = 0;
    for (const std::uint32_t place : train) positives += excerpt_.labels[place];
    const bool is_leaf = positives == 0 || positives == train.size() || train.size() < 4 || depth == deepest;
    const Cut cut = is_leaf ? Cut() : choose_cut(train, positives);
    if (cut.codes == nullptr) {
      for (const std::uint32_t place : test) scores_[place] += static_cast<double>(positives) / train.size();
      return;
    }
    const std::size_t trained = move_left(train, cut);
    const std::size_t tested = move_left(test, cut);
    grow(train.first(trained), test.first(tested), depth + 1);
    grow(train.subspan(trained), test.subspan(tested), depth + 1);
  }

  // The order that std::partition leaves differs between libraries.
  static std::size_t move_left(Places places, const Cut& cut) {
    std::size_t count = 0;
    for (std::uint32_t& place : places)
      if (cut.codes[place] <= cut.last) std::swap(place, places[count++]);
    return count;
  }

  const Excerpt& excerpt_;
  const std::vector<std::size_t>& columns_;
  core::Rows places_;
  std::size_t tries_;
  core::Random random_{1};
  std::vector<double> scores_;
};

}  // namespace

// Near an AUC of 1 a small fall is a large one in precision.
bool Fall::matters() const {
  const bool triples_errors = size() > 0.025 && 1 - apart > 3 * (1 - shuffled);
  return size() > chance && (size() > 0.04 || triples_errors);
}

Fall measure_fall(const Excerpt& excerpt, const std::vector<std::size_t>& columns, const core::Rows& groups,
                  const core::Rows& order) {
  core::Rows alone(excerpt.size());
  std::iota(alone.begin(), alone.end(), 0);
  const auto measure = [&](std::size_t most_rows, int halvings) -> Fall {
    const core::Rows places = draw({&excerpt.labels}, order, most_rows);
    const auto rare =
        std::ranges::count(places, excerpt.rare(), [&](std::uint32_t place) { return excerpt.labels[place]; });
    if (columns.empty() || rare == 0 || rare == std::ssize(places)) return {};
    Forest forest(excerpt, columns, places);
    return {forest.auc(alone, halvings), forest.auc(groups, halvings), 0.5 / std::sqrt(rare)};
  };
  // A rough look dismisses most candidates at a tenth of the cost, unless it is too rough to learn anything.
  const Fall rough = measure(1000, 4);
  const bool is_dismissed = rough.size() < 0.015 && rough.apart > 0.65;
  return is_dismissed ? rough : measure(2400, 16);
}

}  // namespace skewbench::data::audit
