#include "binned.hpp"

#include <algorithm>
#include <numeric>

namespace skewbench::trees::gradient {
namespace {

// Puts the column in the bundle of `fellows`, unless that would take more than `most` codes.
bool admit(Binned::Column& column, Binned::Bundle& bundle, std::span<Binned::Column* const> fellows, std::size_t most) {
  if (bundle.width > most) return false;
  std::vector<int> code_of_pair(bundle.width * column.width, -1);
  std::vector<std::size_t> pairs;
  const Bins& codes = *bundle.codes;
  const Bins& bins = *column.bins;
  Bins joined(codes.size());
  for (std::size_t row = 0; row < codes.size() - spare_bins; ++row) {
    const std::size_t pair = codes[row] * column.width + bins[row];
    if (code_of_pair[pair] < 0) {
      if (pairs.size() == most) return false;
      code_of_pair[pair] = static_cast<int>(pairs.size());
      pairs.push_back(pair);
    }
    joined[row] = static_cast<std::uint8_t>(code_of_pair[pair]);
  }
  for (Binned::Column* fellow : fellows) {
    std::vector<std::uint8_t> bin_of_code;
    for (const std::size_t pair : pairs) {
      const auto earlier = static_cast<std::uint8_t>(pair / column.width);
      bin_of_code.push_back(fellow->bin_of_code.empty() ? earlier : fellow->bin_of_code[earlier]);
    }
    fellow->bin_of_code = std::move(bin_of_code);
  }
  for (const std::size_t pair : pairs) column.bin_of_code.push_back(static_cast<std::uint8_t>(pair % column.width));
  bundle = {std::make_shared<Bins>(std::move(joined)), pairs.size(), bundle.columns + 1};
  return true;
}

}  // namespace

void Binned::add(Bins bins, std::size_t width, Order order) {
  const auto shared = std::make_shared<Bins>(std::move(bins));
  columns.push_back({shared, width, order, bundles.size()});
  bins_of_feature.push_back(shared->data());
  bundles.push_back({shared, width});
}

void Binned::join_bundles(std::size_t most_codes) {
  std::vector<Column*> by_width;
  by_width.reserve(columns.size());
  for (Column& column : columns) by_width.push_back(&column);
  std::ranges::stable_sort(by_width, {}, &Column::width);
  bundles.clear();
  for (std::size_t i = 0, first = 0; i < by_width.size(); ++i) {
    Column& column = *by_width[i];
    if (i == 0 || !admit(column, bundles.back(), std::span(by_width).subspan(first, i - first), most_codes)) {
      bundles.push_back({column.bins, column.width});
      first = i;
    }
    column.bundle = bundles.size() - 1;
  }
}

}  // namespace skewbench::trees::gradient
