#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "vesseltubes/settings.h"

// The words for the choices of JobOptions, the same in every way in.
namespace vesseltubes {

/// The names of a choice's values, in their order.
template <class Choice>
std::vector<std::string> namesOf() {
  if constexpr (std::is_same_v<Choice, Method>) {
    return {"tubes", "tubes-paper", "difference"};
  } else if constexpr (std::is_same_v<Choice, Polarity>) {
    return {"auto", "dark", "bright"};
  } else {
    static_assert(std::is_same_v<Choice, DifferenceVariant>);
    return {"median", "mean", "gaussian", "median+mean", "median+gaussian", "mean+gaussian"};
  }
}

template <class Choice>
std::string nameOf(Choice value) {
  const std::vector<std::string> names = namesOf<Choice>();
  const auto index = static_cast<std::size_t>(value);
  return index < names.size() ? names[index] : "invalid";
}

/// Throws std::invalid_argument that lists the names.
template <class Choice>
Choice choiceNamed(const std::string& name) {
  const std::vector<std::string> names = namesOf<Choice>();
  const auto found = std::find(names.begin(), names.end(), name);
  if (found != names.end()) {
    return static_cast<Choice>(found - names.begin());
  }
  std::string message = '"' + name + "\" is not one of: " + names.front();
  for (std::size_t i = 1; i < names.size(); ++i) {
    message += ", " + names[i];
  }
  throw std::invalid_argument(message);
}

}  // namespace vesseltubes
