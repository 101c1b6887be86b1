// Identical rows. Coarse features give many by chance, so they are copies only where there are far more of them than
// after shuffling each column within its class.
#include <cmath>

#include "core/hash.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "data/audit/checks.hpp"

namespace skewbench::data::audit {
namespace {

// Of either class. Fewer move an AUC by about 0.01 at most.
constexpr double least_copied_share = 0.03;

double count_repeats(std::vector<std::uint64_t> hashes) {
  std::ranges::sort(hashes);
  return static_cast<double>(std::ranges::unique(hashes).size());
}

double count_repeats_by_chance(const Excerpt& excerpt, core::Rows places) {
  const std::size_t shuffles = std::clamp<std::size_t>(2000 / places.size(), 1, 20);
  core::Random random(1);
  double repeats = 0;
  for (std::size_t shuffle = 0; shuffle < shuffles; ++shuffle) {
    std::vector<std::uint64_t> hashes(places.size());
    for (const Ranked& column : excerpt.columns) {
      random.shuffle(places);
      for (std::size_t i = 0; i < places.size(); ++i)
        hashes[i] = core::Random(hashes[i] + column.codes[places[i]]).bits();
    }
    repeats += count_repeats(std::move(hashes));
  }
  return repeats / static_cast<double>(shuffles);
}

// A partial excerpt has both of two copies only now and then.
bool may_be_many(const Excerpt& excerpt, const Copies& copies, int label) {
  return copies.seen[label] * excerpt.weights[label] >= least_copied_share * excerpt.sizes[label];
}

}  // namespace

Copies count_copies(const Excerpt& excerpt) {
  Copies copies;
  for (const int label : {0, 1}) {
    core::Rows places;
    std::vector<std::uint64_t> hashes;
    for (std::uint32_t place = 0; place < excerpt.size(); ++place) {
      if (excerpt.labels[place] != label) continue;
      places.push_back(place);
      hashes.push_back(core::hash_cells(excerpt.dataset->row(excerpt.rows[place])));
    }
    copies.seen[label] = count_repeats(std::move(hashes));
    if (may_be_many(excerpt, copies, label))
      copies.by_chance[label] = count_repeats_by_chance(excerpt, std::move(places));
  }
  return copies;
}

std::optional<Link> link_copies(const Excerpt& excerpt, const Copies& copies) {
  const auto has_copies = [&](int label) {
    const double chance = copies.by_chance[label];
    return may_be_many(excerpt, copies, label) && copies.seen[label] > 3 * chance + 5 * std::sqrt(chance);
  };
  if (!has_copies(0) && !has_copies(1)) return std::nullopt;

  const core::Dataset& dataset = *excerpt.dataset;
  const core::Rows firsts = first_alike(
      list_values(dataset.rows(), [&](std::uint32_t row) { return hash_value(core::hash_cells(dataset.row(row))); }));
  std::vector<ByClass> counts(dataset.rows());
  for (std::size_t row = 0; row < dataset.rows(); ++row) ++counts[firsts[row]][dataset.labels[row]];
  // A row that fills so much of a table, such as one of zeros, is an ordinary value that new rows will have too.
  const double most_copies = std::max(10.0, static_cast<double>(dataset.rows()) / 20);
  std::vector<double> keys(dataset.rows());
  std::ranges::transform(firsts, keys.begin(), [&](std::uint32_t first) {
    return counts[first][0] + counts[first][1] > most_copies ? std::nan("") : first;
  });
  ByClass repeats{};
  double repeated = 0;
  double disagreeing = 0;
  for (const ByClass& count : counts) {
    const double rows = count[0] + count[1];
    if (rows < 2 || rows > most_copies) continue;
    for (const int label : {0, 1}) repeats[label] += std::max(0.0, count[label] - 1);
    ++repeated;
    disagreeing += count[0] * count[1] / (rows * (rows - 1));
  }
  const ByClass sizes{excerpt.sizes[0] * excerpt.weights[0], excerpt.sizes[1] * excerpt.weights[1]};
  if (std::max(repeats[0] / sizes[0], repeats[1] / sizes[1]) < least_copied_share) return std::nullopt;
  const double count = repeats[0] + repeats[1];
  Link link{
      [kept = std::move(keys)](std::uint32_t row) { return kept[row]; },
      fmt::format("{} of the {} rows {} of others", count, dataset.rows(), count == 1 ? "is a copy" : "are copies")};

  // Coarse columns that go together make identical rows too. Unlike copies, these often differ in label.
  const double by_chance = sizes[0] * sizes[1] / std::pow(sizes[0] + sizes[1], 2);
  if (disagreeing < 0.25 * by_chance * repeated) return link;
  link.fall = fall_by_key(excerpt, link.key);
  return link.fall->matters() ? std::optional(std::move(link)) : std::nullopt;
}

}  // namespace skewbench::data::audit
