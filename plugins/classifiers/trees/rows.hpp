// The rows that a method learns from, class by class.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace skewbench::trees {

// A label is one byte.
inline constexpr std::size_t most_classes = 256;

// Each row's first value.
using RowList = std::span<const double* const>;

inline std::vector<double> side_by_side(RowList rows, std::size_t columns) {
  std::vector<double> values;
  values.reserve(rows.size() * columns);
  for (const double* row : rows) values.insert(values.end(), row, row + columns);
  return values;
}

// Here and in every list of rows, the labels ascend. Each class has a row.
struct Rows {
  std::size_t columns = 0;
  std::vector<const double*> values{};  // not owned
  std::vector<std::uint8_t> labels{};
  std::vector<std::size_t> edges{0};  // each class's first row, and then the number of rows

  void add(const double* row, std::size_t label) {
    edges.resize(label + 2, size());
    values.push_back(row);
    labels.push_back(static_cast<std::uint8_t>(label));
    edges.back() = size();
  }

  std::size_t size() const { return values.size(); }
  std::size_t size_of(std::size_t label) const { return edges[label + 1] - edges[label]; }
  std::size_t classes() const { return edges.size() - 1; }

  // A row gets a score for each class, but of two classes only for the second.
  std::size_t first_scored() const { return classes() == 2 ? 1 : 0; }
  std::size_t width() const { return classes() - first_scored(); }

  // One class's part of a list that has an item for each row.
  template <class List>
  auto of_class(List& list, std::size_t label) const {
    return std::span(list).subspan(edges[label], size_of(label));
  }
};

}  // namespace skewbench::trees
