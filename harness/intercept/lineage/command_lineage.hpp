#pragma once

#include "intercept/hooks/call.hpp"

// Adds transfers, copies and maps to the lineages, if those are kept.
namespace clcheck::layer {

/// Before the driver gets the command.
void addCommandToLineage(Call& call);

/// For a map that has given these addresses.
void addMapToLineage(Call& call, const Region& addresses);

}  // namespace clcheck::layer
