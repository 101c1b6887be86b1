// The samplers that were made for more than two classes, in one library.
#include "global_cs.hpp"
#include "mdo.hpp"
#include "soup.hpp"
#include "static_smote.hpp"

namespace sb = skewbench;

SKEWBENCH_METHODS(sb::AsSampler<sb::multiclass::GlobalCs>, sb::AsSampler<sb::multiclass::StaticSmote>,
                  sb::AsSampler<sb::multiclass::Soup>, sb::AsSampler<sb::multiclass::Mdo>)
