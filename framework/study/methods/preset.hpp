// A shipped study without data, and how a user's own methods join it.
#pragma once

#include "study/methods/grid.hpp"

namespace skewbench::study {

struct Preset {
  std::filesystem::path file;
  Node study;
};

// The one that the user's layers name: a shipped one, or a TOML file. If they name no method either, quick.
Preset read_preset(const Layers& own);

// The preset's entries and then the user's, which replace any of the same name. One of the preset's whose plugin is not
// installed is left out, with a notice. A side that nobody gives is none, or svm.
Grid join_entries(const Preset& preset, const Layers& own, const host::Registry& registry,
                  std::vector<std::string>& notices);

// The preset's methods; each of the user's samplers with the classifiers that the preset puts after samplers; and each
// of the user's classifiers with every sampler.
std::vector<Method> preset_methods(const Preset& preset, const Grid& grid);

}  // namespace skewbench::study
