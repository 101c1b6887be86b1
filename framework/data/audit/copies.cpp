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

bool are_beyond_chance(const Excerpt& excerpt, const Copies& copies) {
  return std::ranges::any_of(std::array{0, 1}, [&](int label) {
    const double chance = copies.by_chance[label];
    return may_be_many(excerpt, copies, label) && copies.seen[label] > 3 * chance + 5 * std::sqrt(chance);
  });
}

std::optional<Link> link_copies(const Excerpt& excerpt) {
  const core::Dataset& dataset = *excerpt.dataset;
  const core::Rows firsts = first_alike(
      list_values(dataset.rows(), [&](std::uint32_t row) { return hash_value(core::hash_cells(dataset.row(row))); }));
  const core::Rows firsts_in_class = first_of_class(dataset, firsts);
  core::Rows alike(dataset.rows());
  core::Rows alike_in_class(dataset.rows());
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    ++alike[firsts[row]];
    ++alike_in_class[firsts_in_class[row]];
  }
  // A row that fills so much of a table, such as one of zeros, is an ordinary value that new rows will have too.
  const double most_copies = std::max(10.0, static_cast<double>(dataset.rows()) / 20);
  std::vector<double> keys(dataset.rows(), std::nan(""));
  std::vector<double> repeats(dataset.class_count());
  double repeated = 0;     // the sets of identical rows
  double disagreeing = 0;  // over those, the chance that two of a set differ in label
  for (std::size_t row = 0; row < dataset.rows(); ++row) {
    const double rows = alike[firsts[row]];
    if (rows > most_copies) continue;
    keys[row] = firsts[row];
    if (rows < 2) continue;
    repeats[dataset.labels[row]] += firsts_in_class[row] != row ? 1 : 0;
    repeated += firsts[row] == row ? 1 : 0;
    disagreeing += (rows - alike_in_class[firsts_in_class[row]]) / (rows * (rows - 1));
  }
  const std::vector<std::size_t> sizes = core::class_sizes(dataset.labels, dataset.class_count());
  double count = 0;
  double by_chance = 1;  // that any two rows differ in label
  bool are_many = false;
  for (std::size_t label = 0; label < sizes.size(); ++label) {
    count += repeats[label];
    by_chance -= std::pow(static_cast<double>(sizes[label]) / static_cast<double>(dataset.rows()), 2);
    are_many = are_many || repeats[label] >= least_copied_share * static_cast<double>(sizes[label]);
  }
  if (!are_many) return std::nullopt;
  Link link{
      [kept = std::move(keys)](std::uint32_t row) { return kept[row]; },
      fmt::format("{} of the {} rows {} of others", count, dataset.rows(), count == 1 ? "is a copy" : "are copies")};

  // Coarse columns that go together make identical rows too. Unlike copies, these often differ in label.
  if (disagreeing < 0.25 * by_chance * repeated) return link;
  link.fall = fall_by_key(excerpt, link.key);
  return link.fall->matters() ? std::optional(std::move(link)) : std::nullopt;
}

}  // namespace skewbench::data::audit
