// Having a saved model learn from new rows.
#pragma once

#include "jobs/intake.hpp"

namespace skewbench::jobs {

// Refuses a classifier that does not learn online, or a model that an update would spoil; the caller adds the place.
void require_updates(const pipeline::LiveModel& live, const host::Registry& registry);

// Learns from all of the reader's rows as one batch. A tuned threshold and a calibrator are learnt again, or else it
// refuses. The preparation stays as it is.
Applied update(pipeline::LiveModel& live, data::SpecReader& reader);

}  // namespace skewbench::jobs
