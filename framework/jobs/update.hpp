// Having a saved model learn from new rows.
#pragma once

#include "jobs/intake.hpp"

namespace skewbench::jobs {

// Refuses a classifier that does not learn online; the caller adds the place.
void require_updates(const pipeline::LiveModel& live, const host::Registry& registry);

// Learns from all of the reader's rows as one batch. The preparation and the threshold stay as they are.
Applied update(pipeline::LiveModel& live, data::SpecReader& reader);

}  // namespace skewbench::jobs
