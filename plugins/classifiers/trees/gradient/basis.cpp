#include "basis.hpp"

#include <algorithm>
#include <iterator>
#include <skewbench/sdk/threads.hpp>

#include "passes.hpp"

namespace skewbench::trees::gradient {
namespace {

constexpr std::size_t rows_for_a_code = 256;  // with fewer, a bundle costs more than it saves

}  // namespace

Basis::Basis(const Examples& examples) {
  add_numbers(examples);
  add_categories(examples);
  binned_.join_bundles(std::min(most_bins, examples.size() / rows_for_a_code));
  for (std::size_t label = examples.rows.first_scored(); label < examples.rows.classes(); ++label)
    for (const Cells& cells : rated_) features.push_back(rate_feature(examples, cells, label));
}

void Basis::add_numbers(const Examples& examples) {
  features.resize(examples.rows.columns);
  parallel_for(features.size(), [&](std::size_t column) {
    if (examples.levels[column] == 0) features[column] = number_feature(examples.rows, column);
  });
  std::erase_if(features, [](const Feature& feature) { return feature.steps.empty(); });

  std::vector<Bins> bins(features.size(), Bins(examples.size() + spare_bins));
  parallel_for((examples.size() + stretch - 1) / stretch, [&](std::size_t index) {
    const std::size_t first = index * stretch;
    const RowList rows = RowList(examples.rows.values).subspan(first, std::min(stretch, examples.size() - first));
    for (std::size_t i = 0; i < features.size(); ++i) features[i].find_bins(rows, &bins[i][first]);
  });
  for (std::size_t i = 0; i < features.size(); ++i) {
    const Order order = features[i].has_gap_bin() ? Order::gap_first : Order::ascending;
    binned_.add(std::move(bins[i]), features[i].steps.size() + 1, order);
  }
}

void Basis::add_categories(const Examples& examples) {
  std::vector<Cells> categories;
  for (std::uint32_t column = 0; column < examples.rows.columns; ++column) {
    if (examples.levels[column] == 0) continue;
    if (Cells cells = cells_of(examples, column); cells.size() > 1) categories.push_back(std::move(cells));
  }
  if (categories.empty()) return;
  for (const Cells& cells : categories) {
    features.push_back(level_feature(examples, cells));
    binned_.add(training_levels(examples, cells), std::min(cells.size(), named_bins + 1), Order::none);
  }

  Draws draws(1);
  const Sequence sequence(examples, draws);
  rated_ = find_crosses(examples, categories, sequence);
  for (Cells& cells : categories)
    if (cells.size() > 2) rated_.push_back(std::move(cells));
  for (const Cells& cells : rated_) {
    if (cells.size() <= named_bins) continue;
    features.push_back(count_feature(examples, cells));
    binned_.add(training_counts(examples, cells, sequence), statistic_bins, Order::ascending);
  }
}

void Basis::renumber(BinTree& tree, std::size_t scored) const {
  for (Fork& fork : tree)
    if (fork.cut.feature >= binned_.columns.size()) fork.cut.feature += scored * rated_.size();
}

std::vector<Binned> Basis::binned_for(const Examples& examples, const Part& part, Draws& draws) const {
  if (rated_.empty()) return {binned_};
  const Sequence sequence(examples, draws);
  std::vector<Binned> all;
  for (std::size_t label = examples.rows.first_scored(); label < examples.rows.classes(); ++label) {
    Binned& binned = all.emplace_back(binned_);
    for (const Cells& cells : rated_)
      binned.add(training_rates(examples, cells, label, sequence, part), statistic_bins, Order::ascending);
  }
  return all;
}

}  // namespace skewbench::trees::gradient
