// All that the cells of one method on one data set depend on, and no name.
#pragma once

#include "store/layout.hpp"
#include "study/study.hpp"

namespace skewbench::study {

store::Ingredients ingredients(const Study& study, const host::Code& code, const core::DatasetInfo& info,
                               const core::Dataset& dataset, const Pairing& pairing);

}  // namespace skewbench::study
