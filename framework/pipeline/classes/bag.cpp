#include "pipeline/classes/bag.hpp"

namespace skewbench::pipeline {
namespace {

// An empty list stays empty.
template <class List>
auto pick(const List& values, const core::Rows& places) {
  std::vector<typename List::value_type> picked(values.empty() ? 0 : places.size());
  for (std::size_t i = 0; i < picked.size(); ++i) picked[i] = values[places[i]];
  return picked;
}

}  // namespace

Scheme own_scheme(const host::Method& classifier, const host::Settings& settings, std::span<const std::size_t> sizes) {
  if (sizes.size() == 2) return Scheme::whole;
  const std::size_t present = sizes.size() - std::ranges::count(sizes, 0);
  return present > 2 && classifier.takes_classes(settings) ? Scheme::whole : Scheme::ovr;
}

PartSession::PartSession(const host::Method& classifier, const Part& part, const core::Samples& rows,
                         std::span<const std::int32_t> categories, const host::RawTable* table) {
  const bool as_they_stand = part.size() == rows.classes && std::ranges::is_sorted(part);
  if (!as_they_stand) {
    places_ = places_in(part, rows);
    rows_ = rows_of_part(part, rows);
    if (table != nullptr)
      table_ = {table->columns, pick(table->groups, places_), pick(table->added, places_), pick(table->times, places_)};
  }
  const core::Samples& shown = as_they_stand ? rows : rows_;
  if (table == nullptr)
    session_ = classifier.open(shown, categories);
  else
    session_ = classifier.open_raw(shown, as_they_stand ? *table : table_);
}

host::Model PartSession::fit(const host::Settings& settings, std::span<const double> weights, std::uint64_t seed,
                             host::Remarks& remarks) {
  if (places_.empty()) return session_->fit(settings, weights, seed, remarks);
  return session_->fit(settings, pick(weights, places_), seed, remarks);
}

std::vector<double> Bag::score(const core::Matrix& rows) const {
  Tally tally(decomposition, rows.rows);
  for (std::size_t index = 0; index < models.size(); ++index) {
    const Part& part = decomposition.parts[index];
    tally.add(part, models[index].score(rows, nullptr, count_labels(part)));
  }
  return tally.finish();
}

std::vector<host::Parts> Bag::describe(std::size_t columns) const {
  std::vector<host::Parts> all;
  all.reserve(models.size());
  for (std::size_t index = 0; index < models.size(); ++index)
    all.push_back(models[index].describe(columns, core::score_width(count_labels(decomposition.parts[index]))));
  return all;
}

Bag load_bag(const host::Method& classifier, Decomposition decomposition, std::span<const std::string> states) {
  Bag bag{std::move(decomposition), {}};
  bag.models.reserve(states.size());
  for (const std::string& state : states) bag.models.push_back(classifier.load(state));
  return bag;
}

}  // namespace skewbench::pipeline
