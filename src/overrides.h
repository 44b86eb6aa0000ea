#pragma once

#include "vesseltubes/settings.h"

namespace vesseltubes {

/// The stages with the user's parameters in place. Throws std::invalid_argument for a bad name or value.
inline StageOptions withOverrides(StageOptions stages, const JobOptions& options) {
  for (const auto& [name, value] : options.overrides) {
    setParameter(stages, name, value);
  }
  return stages;
}

}  // namespace vesseltubes
