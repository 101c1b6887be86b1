// The columns that --effects and --reasons add to predict's.
#pragma once

#include "effects/effects.hpp"
#include "formats/delimited/csv_writer.hpp"

namespace skewbench::jobs {

struct EffectsWanted {
  bool all = false;
  std::size_t reasons = 0;
};

class EffectColumns {
 public:
  // It adds nothing, and costs nothing, where nothing is wanted.
  EffectColumns(const pipeline::LiveModel& live, EffectsWanted wanted);

  std::vector<std::string> names() const;

  // Takes a block of encoded rows; `append` then writes one row's cells, each after a comma.
  void explain(const core::Matrix& rows);
  void append(std::size_t row, formats::CsvWriter& csv, std::string& text) const;

  void report(core::Findings& findings) const;

 private:
  bool sampled() const { return explainer_ && !explainer_->exact(); }

  const std::vector<data::FeatureSpec>& features_;
  EffectsWanted wanted_;
  std::optional<effects::Explainer> explainer_;
  effects::Effects block_;
};

}  // namespace skewbench::jobs
