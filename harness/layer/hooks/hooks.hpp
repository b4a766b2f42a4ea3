#pragma once

#include "layer/hooks/intercept.hpp"

namespace clcheck::layer {

void hookPlatforms(Dispatch& table);
void hookPrograms(Dispatch& table);
void hookKernels(Dispatch& table);
void hookBuffers(Dispatch& table);
void hookEvents(Dispatch& table);
void hookCallbacks(Dispatch& table);
void hookDestructors(Dispatch& table);
void hookLaunches(Dispatch& table);
void hookExtensions(Dispatch& table);
void hookReferenceCounts(Dispatch& table);
/// Last, so that these see the program's calls as it makes them.
void hookHostModel(Dispatch& table);

}  // namespace clcheck::layer
