// Forward selection by least squares. Each row's error is guessed from those of the earlier rows in its cell. The cross
// that guesses best is taken, some of its guesses is removed from the errors, and so on while one does better than
// chance would. The single categories are removed first, so a cross must say more than its parts. A row has an
// error for each scored class.
#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "categories.hpp"

namespace skewbench::trees::gradient {
namespace {

constexpr std::size_t most_searched_rows = 100'000;
constexpr std::size_t most_searched_categories = 12;  // those with the most levels; a tree crosses small ones itself
constexpr std::size_t most_crossed = 3;
constexpr std::size_t most_crosses = 24;
constexpr double least_evidence = 2.5;
constexpr double least_growth = 1.05;  // of the cells, without which a category only repeats the others
constexpr double share_removed = 0.3;  // so that similar crosses are taken too: each one's rates are noisy

// One real row stands for its group, whose other rows would only repeat it.
std::vector<std::uint32_t> rows_to_search(const Examples& examples, const Sequence& sequence) {
  std::vector<std::uint32_t> rows;
  for (std::size_t place = 0; place < sequence.groups() && rows.size() < most_searched_rows; ++place) {
    const std::span group = sequence.group(place);
    const auto real = std::ranges::find(group, 0, [&](std::uint32_t row) { return examples.added[row]; });
    if (real != group.end()) rows.push_back(*real);
  }
  return rows;
}

class Errors {
 public:
  Errors(const Examples& examples, const std::vector<std::uint32_t>& rows)
      : width_(examples.rows.width()), errors_(rows.size() * width_), guesses_(errors_.size()) {
    for (std::size_t k = 0; k < width_; ++k) {
      const auto is_member = [&](std::size_t row) { return examples.label(row) == examples.rows.first_scored() + k; };
      const double mean =
          static_cast<double>(std::ranges::count_if(rows, is_member)) / static_cast<double>(rows.size());
      for (std::size_t i = 0; i < rows.size(); ++i) errors_[i * width_ + k] = is_member(rows[i]) - mean;
    }
  }

  // How well the cells guess, in standard deviations of chance.
  double evidence(const Cells& cells) {
    struct Seen {
      double sum = 0;
      double rows = 2;  // which draws the first guesses towards 0
    };
    std::vector<Seen> seen(cells.size() * width_);
    double products = 0;
    double variance = 1e-9;
    double squares = 1e-9;
    for (std::size_t row = 0, i = 0; row < cells.of_row.size(); ++row) {
      double product = 0;
      for (Seen& before : std::span(seen).subspan(cells.of_row[row] * width_, width_)) {
        const double guess = guesses_[i] = before.sum / before.rows;
        product += guess * errors_[i];
        squares += guess * guess;
        before = {before.sum + errors_[i++], before.rows + 1};
      }
      products += product;
      variance += product * product;
    }
    slope_ = products / squares;
    return products / std::sqrt(variance);
  }

  void remove(const Cells& cells) {
    if (evidence(cells) <= 0) return;
    for (std::size_t i = 0; i < errors_.size(); ++i) errors_[i] -= share_removed * slope_ * guesses_[i];
  }

 private:
  std::size_t width_;
  std::vector<double> errors_;   // row after row
  std::vector<double> guesses_;  // of the latest cells, as the slope is
  double slope_ = 0;
};

class Search {
 public:
  Search(const Examples& examples, std::vector<Cells> categories, const std::vector<std::uint32_t>& rows)
      : errors_(examples, rows), categories_(std::move(categories)) {
    std::ranges::stable_sort(categories_, {}, &Cells::size);
    for (const Cells& cells : categories_) errors_.remove(cells);
    std::ranges::reverse(categories_);
    categories_.resize(std::min(categories_.size(), most_searched_categories));
    for (const Cells& cells : categories_) extend(cells);
  }

  // The columns of the next cross, or none. Evidence mostly falls as crosses are taken, so only the best is renewed.
  std::vector<std::uint32_t> take_best() {
    while (!waiting_.empty()) {
      const auto best = std::ranges::max_element(waiting_, {}, &Candidate::evidence);
      if (best->evidence < least_evidence) break;
      const double renewed = errors_.evidence(best->cells);
      if (std::exchange(best->evidence, renewed) != renewed) continue;
      const Cells taken = std::move(best->cells);
      waiting_.erase(best);
      errors_.remove(taken);
      if (taken.cross.columns.size() < most_crossed) extend(taken);
      return taken.cross.columns;
    }
    return {};
  }

 private:
  struct Candidate {
    Cells cells;
    double evidence;
  };

  void extend(const Cells& cells) {
    for (const Cells& category : categories_) {
      std::set columns(cells.cross.columns.begin(), cells.cross.columns.end());
      const bool is_new = columns.insert(category.cross.columns[0]).second && tried_.insert(columns).second;
      if (!is_new || cells.key_limit * category.key_limit > 0x1p53) continue;  // where keys would no longer be exact
      Cells both = crossed(cells, category);
      const auto larger_part = static_cast<double>(std::max(cells.size(), category.size()));
      if (static_cast<double>(both.size()) < least_growth * larger_part) continue;
      const double evidence = errors_.evidence(both);
      if (evidence >= least_evidence) waiting_.push_back({std::move(both), evidence});
    }
  }

  Errors errors_;
  std::vector<Cells> categories_;
  std::vector<Candidate> waiting_;
  std::set<std::set<std::uint32_t>> tried_;
};

}  // namespace

std::vector<Cells> find_crosses(const Examples& examples, const std::vector<Cells>& categories,
                                const Sequence& sequence) {
  const std::vector<std::uint32_t> rows = rows_to_search(examples, sequence);
  std::vector<Cells> searched;
  for (const Cells& cells : categories) {
    searched.push_back({cells.cross, cells.key_limit, cells.keys, std::vector<std::uint32_t>(rows.size())});
    std::ranges::transform(rows, searched.back().of_row.begin(), [&](std::size_t row) { return cells.of_row[row]; });
  }
  Search search(examples, std::move(searched), rows);

  const auto category = [&](std::uint32_t column) -> const Cells& {
    return *std::ranges::find(categories, column, [](const Cells& cells) { return cells.cross.columns[0]; });
  };
  std::vector<Cells> crosses;
  while (crosses.size() < most_crosses) {
    const std::vector<std::uint32_t> columns = search.take_best();
    if (columns.empty()) break;
    Cells& cells = crosses.emplace_back(category(columns[0]));
    for (const std::uint32_t column : std::span(columns).subspan(1)) cells = crossed(cells, category(column));
  }
  return crosses;
}

}  // namespace skewbench::trees::gradient
