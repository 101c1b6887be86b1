#include "data/audit/context.hpp"

#include <map>
#include <memory>

namespace skewbench::data::audit {
namespace {

constexpr std::size_t most_asides = 12;

// The fields that the grid has not kept. Those of the first rows are read once for all columns.
class Spellings {
 public:
  explicit Spellings(const Loaded& loaded) : loaded_(loaded) {}

  void expect(std::size_t column) { first_[column]; }

  std::vector<std::string> of(std::size_t column, std::size_t count) {
    if (count > most_texts) return std::move(read({{column, {}}}, count)[column]);
    if (first_[column].empty()) first_ = read(std::move(first_), most_texts);
    return {first_[column].begin(), first_[column].begin() + std::min(count, first_[column].size())};
  }

 private:
  using ByColumn = std::map<std::size_t, std::vector<std::string>>;

  ByColumn read(ByColumn columns, std::size_t count) const {
    const auto keep = [&](std::size_t, const formats::Row& row) {
      for (auto& [column, texts] : columns) texts.emplace_back(row.fields[column]);
    };
    read_again(loaded_.dataset, loaded_.origin, keep, count);
    return columns;
  }

  const Loaded& loaded_;
  ByColumn first_;
};

std::vector<double> cells_of(const Grid& grid, std::size_t column) {
  std::vector<double> cells(grid.rows());
  for (std::size_t row = 0; row < cells.size(); ++row) cells[row] = grid.at(row, column);
  return cells;
}

Aside aside_of(const Grid& grid, std::size_t column, const std::shared_ptr<Spellings>& spellings) {
  const bool is_dropped = grid.roles[column] == Role::dropped;
  Aside aside{grid.name(column), is_dropped ? std::vector<double>() : cells_of(grid, column), {}};
  if (is_dropped || grid.parsers[column].is_full()) {
    spellings->expect(column);
    aside.texts = [spellings, column](std::size_t count) { return spellings->of(column, count); };
    return aside;
  }
  aside.texts = [&grid, column, cells = aside.cells](std::size_t count) {
    std::vector<std::string> texts(std::min(count, cells.size()));
    for (std::size_t row = 0; row < texts.size(); ++row) texts[row] = grid.text(column, cells[row]);
    return texts;
  };
  return aside;
}

}  // namespace

Context context_of(const Grid& grid, const Loaded& loaded) {
  Context context;
  const auto spellings = std::make_shared<Spellings>(loaded);
  for (const Role role : {Role::left_out, Role::dropped})
    for (std::size_t j = 0; j < grid.width() && context.asides.size() < most_asides; ++j)
      if (grid.roles[j] == role) context.asides.push_back(aside_of(grid, j, spellings));
  for (std::size_t j = 0; j < grid.width(); ++j)
    if (const Role role = grid.roles[j]; role == Role::categorical || role == Role::one_hot || role == Role::numeric)
      context.declared.push_back(grid.name(j));
  const std::size_t target = loaded.origin.spec.label.position;
  if (grid.values(target, 2).size() > 2) context.label_numbers = cells_of(grid, target);
  context.keep_apart = !loaded.origin.options.allows("dependent");
  return context;
}

}  // namespace skewbench::data::audit
