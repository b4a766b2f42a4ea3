#include "intercept/hooks/hook.hpp"

#include <set>
#include <stdexcept>

#include "intercept/callbacks/build_callback.hpp"

namespace clcheck::layer {

void claimEntry(const void* entry) {
    if (!processWide<std::set<const void*>>().insert(entry).second) {
        throw std::logic_error("an entry of the dispatch table has two hooks");
    }
}

void installHooks(Dispatch& table) {
    moveOwnBuildsOutOfCallbacks(table);
    for (const auto hookPart :
         {hookPlatforms, hookObjects, hookQueries, hookMemoryObjects, hookPrograms, hookKernels, hookLaunches,
          hookWaits, hookTransfers, hookDeviceCommands, hookMappings, hookSharedMemory, hookExtensions}) {
        hookPart(table);
    }
}

}  // namespace clcheck::layer
