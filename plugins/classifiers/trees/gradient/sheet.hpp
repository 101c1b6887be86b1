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

class Sheet {
 public:
  // It takes whole bundles until it has this share of the columns. A number with more than `most_cuts` thresholds gets
  // every second, third or so, from a random start: that is quicker, and other trees get the others.
  void fill(const Binned& binned, std::span<const std::uint32_t> rows, double share, std::size_t most_cuts,
            Draws& draws);

  // Lists the cuts and counts all the rows, whose derivatives say which levels of a category belong together.
  void count_root(const Places& all, const Derivatives& derivatives, Histogram& histogram);

  void count(const Places& rows, const Derivatives& derivatives, Histogram& histogram);

  Places all_rows() const;

  // Takes from `rows` those that go right.
  Places part(Places& rows, const Cut& cut);

  // By feature, and a number's from the lowest up.
  const std::vector<Cut>& cuts() const { return cuts_; }

 private:
  // A bundle, as a byte of each row.
  struct Slot {
    const std::uint8_t* codes = nullptr;
    std::size_t width = 0;
    std::array<std::uint8_t, most_bins> coarse{};  // the sheet's code for each of the bundle's
    std::array<std::uint8_t, most_bins> last{};    // the last of the bundle's codes for each of the sheet's

    void coarsen(std::size_t count, std::size_t stride, std::size_t end, bool first_alone);
  };

  struct Entry {
    std::uint32_t feature = 0;
    const Binned::Column* column = nullptr;
    std::size_t slot = 0;
    std::size_t first_cut = 0;
    std::size_t cuts = 0;
    Bins bins{};  // of the sheet's rows, once a cut has needed them, unless those are all the table's
  };

  void copy_rows(std::span<const std::uint32_t> rows);
  void count_codes(const Places& rows, const Derivatives& derivatives);
  const std::uint8_t* bins_of(Entry& entry) const;
  std::span<const Sums> sums_of(const Entry& entry);
  void list_cuts(const Entry& entry, const Derivatives& derivatives);
  void list_sets(const Entry& entry, std::span<const Sums> of_level, const Derivatives& derivatives);
  void sum_cuts(Histogram& histogram);

  std::span<const std::uint32_t> rows_;  // not owned
  std::vector<Slot> slots_;
  std::vector<Entry> entries_;  // by feature
  std::vector<Cut> cuts_;
  std::vector<std::uint8_t> codes_;  // a byte for each slot, row after row
  std::vector<Sums> by_code_;        // slot after slot, equally far apart
  std::array<Sums, most_bins> by_bin_{};
};

}  // namespace skewbench::trees::gradient
