// The training rows' bins, feature by feature.
//
// Features whose bins occur in few combinations, as a category's indicators do, form a bundle with one code for each
// combination. A histogram counts codes, so a row costs one addition a bundle, and nothing is lost.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "features.hpp"

namespace skewbench::trees::gradient {

enum class Order : std::uint8_t { ascending, gap_first, none };

// A copy shares the rows' bytes.
struct Binned {
  struct Column {
    std::shared_ptr<const Bins> bins;
    std::size_t width = 0;  // the number of bins
    Order order = Order::ascending;
    std::size_t bundle = 0;
    std::vector<std::uint8_t> bin_of_code{};  // empty for a column on its own, whose codes are its bins
  };

  struct Bundle {
    std::shared_ptr<const Bins> codes;
    std::size_t width = 0;
    std::size_t columns = 1;
  };

  std::vector<Column> columns;  // one for each feature
  std::vector<const std::uint8_t*> bins_of_feature;
  std::vector<Bundle> bundles;

  // In a bundle of its own.
  void add(Bins bins, std::size_t width, Order order);

  // Each node adds a bundle's codes up again for each of its columns, which pays only with many rows for a code.
  void join_bundles(std::size_t most_codes);
};

}  // namespace skewbench::trees::gradient
