#include "jobs/intake.hpp"

#include "core/error.hpp"
#include "core/text.hpp"

namespace skewbench::jobs {

core::Samples read_labelled(const pipeline::SavedModel& saved, data::SchemaReader& reader, Applied& applied,
                            const std::function<void(std::span<const double>)>& see) {
  Intake intake(saved, reader);
  core::Labels labels;
  std::size_t unlabelled = 0;
  std::size_t first_unlabelled = 0;
  while (reader.next()) {
    if (const std::optional<std::uint8_t> label = reader.label()) {
      labels.push_back(*label);
      intake.take();
      see(reader.values());
    } else if (unlabelled++ == 0) {
      first_unlabelled = reader.row().line;
    }
  }
  if (labels.empty()) throw core::Refusal("{}: there is no labelled row. Add some.", reader.name());

  applied = {labels.size(), core::count_positives(labels), intake.findings()};
  if (unlabelled > 0)
    applied.findings.push_back({"rows", fmt::format("Left out {} with a missing label, the first on line {}.",
                                                    core::counted(unlabelled, "row"), first_unlabelled)});
  return {std::move(intake.rows), std::move(labels)};
}

}  // namespace skewbench::jobs
