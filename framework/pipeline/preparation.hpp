// Imputing, encoding and scaling: learnt from training rows by their weights, and then applied to any row.
#pragma once

#include <span>
#include <vector>

#include "core/matrix.hpp"
#include "core/scale.hpp"
#include "pipeline/target_encoding.hpp"

namespace skewbench::pipeline {

// How one source column becomes numbers.
struct Feature {
  double fill = 0;  // for a missing value: the mean, or the most frequent level

  // A number x becomes (x - offset) / spread. A spread of 0 marks a constant, which says nothing and becomes 0.
  double offset = 0;
  double spread = 1;
  double lowest = 0;  // the range in the training rows
  double highest = 0;

  // A category becomes one 0/1 column for each of these levels. Any other level is all zeros.
  std::vector<std::uint32_t> levels;

  bool shows_gaps = false;  // it is a number that some training rows lack, and the model is told which rows do

  void fields(auto& visit) { visit(fill, offset, spread, lowest, highest, levels, shows_gaps); }
};

// A plain row has each feature's columns in turn, and then a 0/1 column for each feature that shows its gaps.
// A raw row, as raw-columns/1 has it, has one column for each feature.
struct Preparation {
  std::vector<Feature> features;
  std::vector<TargetEncoding> encodings{};  // one for each feature, or none where no feature is encoded so
  bool raw = false;

  bool target_encoded(std::size_t feature) const { return !encodings.empty() && !encodings[feature].codes.empty(); }
  bool shows_gaps() const { return std::ranges::any_of(features, &Feature::shows_gaps); }

  // How many columns of a plain row a feature has, without the one for its gaps.
  std::size_t width_of(std::size_t feature) const {
    return target_encoded(feature) ? encodings[feature].width
                                   : std::max<std::size_t>(features[feature].levels.size(), 1);
  }

  // For each column that a method sees, the feature that it comes from.
  std::vector<std::size_t> sources() const;
  std::size_t width() const { return sources().size(); }
  std::vector<std::vector<std::size_t>> columns_of_features() const;

  void encode(std::span<const double> source, std::span<double> encoded) const;
  core::Samples encode(const core::Dataset& dataset, const core::Rows& rows) const;

  // The rest is for plain rows.

  // As columns/1 has them.
  std::vector<std::int32_t> categories() const;

  // The rows that this was learnt from, none of which sees its own label.
  core::Samples encode_training(const core::Dataset& dataset, const core::Rows& train) const;

  // Gives each category of a synthetic row exactly one level: the one with the highest value.
  void snap(std::span<double> encoded) const;

  // Gives a synthetic row the gaps that its parent has, and no others.
  void copy_gaps(std::span<const double> parent, std::span<double> encoded) const;

  // Turns the source values of a synthetic row's parent into its own. Those in which the two agree stay exactly as they
  // are, and so do the gaps and the levels behind target codes.
  void decode(std::span<const double> encoded, std::span<const double> parent, std::span<double> source) const;

  void fields(auto& visit) { visit(features, encodings, raw); }
};

Preparation learn_preparation(const core::Dataset& dataset, const core::Rows& train, core::Scale scale);
Preparation learn_raw_preparation(const core::Dataset& dataset, const core::Rows& train);

}  // namespace skewbench::pipeline
