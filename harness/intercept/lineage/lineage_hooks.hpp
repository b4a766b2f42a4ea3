#pragma once

#include "intercept/hooks/call.hpp"
#include "intercept/launch/launch.hpp"

// Keeps the lineage of each buffer, for expectations and for `trace`. Each of these does nothing unless that is wanted.
namespace clcheck::layer {

/// For a program that says itself that it has expectations.
void startKeepingLineage();

/// For a command other than a launch, before the driver gets it.
void addCommandToLineage(Call& call);

/// For a map that has given these addresses.
void addMapToLineage(Call& call, const Region& addresses);

/// Before any kernel runs. With `isUsable`, it is checked and its arguments fit its parameters.
void addLaunchToLineage(Call& call, const Launch& launch, bool isUsable);

}  // namespace clcheck::layer
