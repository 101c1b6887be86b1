// The tree methods share their learners, and so one library. Only this file includes methods/, and with it Eigen.
#include "methods/averaging.hpp"
#include "methods/boosted_trees.hpp"
#include "methods/voting.hpp"

namespace sb = skewbench;

SKEWBENCH_METHODS(sb::AsClassifier<sb::trees::SingleTree>, sb::AsClassifier<sb::trees::Forest>,
                  sb::AsClassifier<sb::trees::BalancedForest>, sb::AsClassifier<sb::trees::AdaBoost>,
                  sb::AsClassifier<sb::trees::RusBoost>, sb::AsClassifier<sb::trees::SmoteBoost>,
                  sb::AsClassifier<sb::trees::EasyEnsemble>, sb::AsClassifier<sb::trees::SelfPaced>,
                  sb::AsClassifier<sb::trees::BoostedTrees>)
