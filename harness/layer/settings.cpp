#include "layer/settings.hpp"

#include "layer/hooks/intercept.hpp"
#include "support/files.hpp"
#include "suppress/suppression_file.hpp"

namespace clcheck::layer {

bool joinSession() {
    const auto session = inheritedSession();
    if (!session) {
        return false;
    }
    processWide<Settings>() = {.session = *session,
                               .kernels = KernelFilter(session->kernels),
                               .launches = LaunchNumbers(session->launches),
                               .captureLaunches = LaunchNumbers(session->captureLaunches),
                               .suppressions = readSuppressions({session->suppressionFile()})};
    writeFileAtomically(session->loadedMarker(), "");
    return true;
}

const Settings& settings() {
    return processWide<Settings>();
}

}  // namespace clcheck::layer
