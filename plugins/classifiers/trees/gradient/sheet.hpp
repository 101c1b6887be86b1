// What one tree learns from: some rows and columns, copied side by side so that they stay in the cache, and the cuts
// that it may choose among.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "binned.hpp"
#include "passes.hpp"

namespace skewbench::trees::gradient {

// For each of a sheet's cuts, the sums over those of a node's rows that it sends right.
using Histogram = std::vector<Sums>;

// Rows, by their places on the sheet.
using Places = std::span<std::uint32_t>;

class Sheet {
 public:
  // It takes whole bundles until it has this share of the columns. A number with more than `most_cuts` thresholds gets
  // every second, third or so, from a random start: that is quicker, and other trees get the others.
  void fill(const Binned& binned, std::span<const std::uint32_t> rows, double share, std::size_t most_cuts,
            Draws& draws);

  // Lists the cuts and counts all the rows, whose derivatives say which levels of a category belong together.
  void count_root(Places all, const Derivatives& derivatives, Histogram& histogram);

  void count(Places rows, const Derivatives& derivatives, Histogram& histogram);

  // Those that go left are put at the front of `out`, and the others at its back. Returns how many the first are.
  std::size_t part(Places rows, const Cut& cut, std::uint32_t* out) const;

  std::size_t rows() const { return rows_.size(); }

  // By feature, and a number's from the lowest up.
  const std::vector<Cut>& cuts() const { return cuts_; }

 private:
  // A bundle, as a byte of each row.
  struct Slot {
    const std::uint8_t* codes = nullptr;
    std::size_t start = 0;  // in by_code_
    std::size_t width = 0;
    std::array<std::uint8_t, most_bins> coarse{};  // the sheet's code for each of the bundle's
    std::array<std::uint8_t, most_bins> last{};    // the last of the bundle's codes for each of the sheet's
  };

  struct Entry {
    std::uint32_t feature = 0;
    const Binned::Column* column = nullptr;
    std::size_t slot = 0;
    std::size_t first_cut = 0;
    std::size_t cuts = 0;
  };

  void copy_rows(std::span<const std::uint32_t> rows);
  void count_codes(Places rows, const Derivatives& derivatives);
  std::span<const Sums> sums_of(const Entry& entry);
  void list_cuts(const Entry& entry, const Derivatives& derivatives);
  void list_sets(const Entry& entry, std::span<const Sums> of_level, const Derivatives& derivatives);
  void sum_cuts(Histogram& histogram);

  std::span<const std::uint32_t> rows_;  // not owned
  std::vector<Slot> slots_;
  std::vector<Entry> entries_;  // by feature
  std::vector<Cut> cuts_;
  std::vector<std::uint64_t> words_;  // eight slots each, row after row
  std::size_t words_a_row_ = 0;
  std::vector<Sums> by_code_;
  std::array<Sums, most_bins> by_bin_{};
};

}  // namespace skewbench::trees::gradient
