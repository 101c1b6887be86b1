#include "jobs/intake.hpp"

#include "core/error.hpp"

namespace skewbench::jobs {

core::Samples read_labelled(const pipeline::SavedModel& saved, data::SpecReader& reader, Applied& applied,
                            const std::function<void(std::span<const double>)>& see) {
  Intake intake(saved, reader);
  core::Labels labels;
  while (const std::optional<std::uint8_t> label = reader.next_label()) {
    labels.push_back(*label);
    intake.take();
    see(reader.values());
  }
  if (labels.empty()) throw core::Refusal("{}: there is no labelled row. Add some.", reader.name());

  applied = {labels.size(), core::count_positives(labels), intake.findings()};
  return {std::move(intake.rows), std::move(labels)};
}

}  // namespace skewbench::jobs
