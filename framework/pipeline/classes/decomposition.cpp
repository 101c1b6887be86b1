#include "pipeline/classes/decomposition.hpp"

#include <cmath>

namespace skewbench::pipeline {
namespace {

double log_of_sum(double one, double other) {
  return std::max(one, other) + std::log1p(std::exp(-std::abs(one - other)));
}

void sink_absent(std::span<double> row, const core::Labels& absent) {
  for (const std::uint8_t label : absent) row[label] = HUGE_VAL;
  const double lowest = std::ranges::min(row);
  for (const std::uint8_t label : absent) row[label] = std::nextafter(lowest - below_the_lowest, -HUGE_VAL);
}

}  // namespace

std::vector<Part> parts_of(Scheme scheme, std::span<const std::size_t> sizes) {
  if (sizes.size() == 2) return {{0, 1}};
  Part present;
  for (std::size_t label = 0; label < sizes.size(); ++label)
    if (sizes[label] > 0) present.push_back(label);
  if (present.size() < 2) return {};
  if (scheme == Scheme::whole) return {present};

  std::vector<Part> parts;
  for (const std::uint8_t one : present) {
    if (scheme == Scheme::ovr) parts.push_back({one});
    for (const std::uint8_t other : present)
      if (scheme == Scheme::ovo && one < other)
        parts.push_back(sizes[one] >= sizes[other] ? Part{one, other} : Part{other, one});
  }
  return parts;
}

core::Labels labels_in(const Part& part, std::size_t classes) {
  const bool against_rest = part.size() == 1;
  core::Labels labels(classes, against_rest ? 0 : not_shown);
  for (std::size_t place = 0; place < part.size(); ++place) labels[part[place]] = against_rest ? 1 : place;
  return labels;
}

core::Rows places_in(const Part& part, const core::Samples& rows) {
  const core::Labels labels = labels_in(part, rows.classes);
  core::Rows places;
  for (std::uint32_t row = 0; row < rows.y.size(); ++row)
    if (labels[rows.y[row]] != not_shown) places.push_back(row);
  return places;
}

core::Samples rows_of_part(const Part& part, const core::Samples& rows) {
  const core::Labels labels = labels_in(part, rows.classes);
  core::Samples shown = rows.select(places_in(part, rows));
  for (std::uint8_t& label : shown.y) label = labels[label];
  shown.classes = count_labels(part);
  return shown;
}

bool Decomposition::is_sound() const {
  const auto are_classes = [&](const core::Labels& labels) {
    return std::ranges::all_of(labels, [&](std::uint8_t label) { return label < classes; });
  };
  const auto fits_scheme = [&](const Part& part) {
    if (scheme == Scheme::whole) return part.size() > 2 && parts.size() == 1;
    return part.size() == (scheme == Scheme::ovr ? 1U : 2U);
  };
  return classes > 2 && classes <= core::most_classes && absent.size() < classes && are_classes(absent) &&
         !parts.empty() && std::ranges::all_of(parts, are_classes) && std::ranges::all_of(parts, fits_scheme);
}

void Tally::add(const Part& part, std::vector<double> scores) {
  const std::size_t classes = decomposition_->classes;
  if (part.size() == classes) {
    sums_ = std::move(scores);
    return;
  }
  sums_.resize(rows_ * classes);
  wins_.resize(sums_.size());
  for (std::size_t row = 0; row < rows_; ++row) {
    const std::size_t start = row * classes;
    if (decomposition_->scheme == Scheme::whole) {
      for (std::size_t k = 0; k < part.size(); ++k) sums_[start + part[k]] = scores[row * part.size() + k];
      continue;
    }
    add_margin(start + part.back(), scores[row], scores[row] > 0);
    if (part.size() == 2) add_margin(start + part.front(), -scores[row], scores[row] <= 0);
  }
}

void Tally::add_margin(std::size_t place, double margin, bool wins) {
  double& sum = sums_[place];
  sum = decomposition_->log_odds ? -log_of_sum(-sum, -margin) : sum + margin;
  wins_[place] += wins ? 1 : 0;
}

std::vector<double> Tally::finish() {
  const auto& [classes, scheme, log_odds, parts, absent] = *decomposition_;
  sums_.resize(rows_ * core::score_width(classes));
  if (scheme == Scheme::ovo && !log_odds)
    for (std::size_t i = 0; i < wins_.size(); ++i) sums_[i] = wins_[i] + sums_[i] / (3 * (std::abs(sums_[i]) + 1));
  for (std::size_t row = 0; row < rows_ && !absent.empty(); ++row)
    sink_absent(std::span(sums_).subspan(row * classes, classes), absent);
  return std::move(sums_);
}

}  // namespace skewbench::pipeline
