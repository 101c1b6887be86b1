// New rows on their way into a saved model.
#pragma once

#include "data/apply/reader.hpp"
#include "pipeline/model_file.hpp"

namespace skewbench::jobs {

struct Applied {
  std::size_t rows = 0;
  std::size_t positives = 0;  // as labelled in a batch
  core::Findings findings;
  std::vector<std::size_t> classes{};  // the rows predicted as each
};

// Encodes the reader's rows. It notes the numbers that lie farther outside the training range than that is wide.
class Intake {
 public:
  Intake(const pipeline::SavedModel& saved, const data::SpecReader& reader) : saved_(saved), reader_(reader) {
    rows.columns = saved.preparation.width();
  }

  void take() {
    const std::span<const double> values = reader_.values();
    for (std::size_t k = 0; k < values.size(); ++k) {
      const pipeline::Feature& feature = saved_.preparation.features[k];
      const double range = feature.highest - feature.lowest;
      if (feature.levels.empty() && (values[k] < feature.lowest - range || values[k] > feature.highest + range))
        far_.add(k, reader_.row().line, reader_.field(k).text);
    }
    rows.values.resize(++rows.rows * rows.columns);
    saved_.preparation.encode(values, rows.row(rows.rows - 1));
  }

  void clear() {
    rows.rows = 0;
    rows.values.clear();
  }

  core::Findings findings() const {
    core::Findings all = reader_.findings();
    far_.report(saved_.spec, "range", "a value far outside the training range", "check its units", all);
    return all;
  }

  core::Matrix rows;

 private:
  const pipeline::SavedModel& saved_;
  const data::SpecReader& reader_;
  data::OddCells far_;
};

// All the reader's rows that have a label, each of which `see` is shown as it was read. Refuses a file with none.
core::Samples read_labelled(const pipeline::SavedModel& saved, data::SpecReader& reader, Applied& applied,
                            const std::function<void(std::span<const double>)>& see);

}  // namespace skewbench::jobs
