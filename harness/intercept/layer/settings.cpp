#include "intercept/layer/settings.hpp"

#include "core/support/install_paths.hpp"
#include "diagnose/suppress/suppression_file.hpp"
#include "intercept/hooks/intercept.hpp"

namespace clcheck::layer {
namespace {

bool isClcheckItself() {
    std::error_code isAbsent;
    return std::filesystem::equivalent("/proc/self/exe", installPrefix() / "bin" / "clcheck", isAbsent);
}

}  // namespace

bool joinSession() {
    const auto session = inheritedSession();
    // A test that is being checked may run clcheck, whose own launches are no part of that test.
    if (!session || (!session->attachedFolder.empty() && isClcheckItself())) {
        return false;
    }
    auto& joined = processWide<Settings>();
    joined.health = std::make_unique<LayerHealth>(*session);
    joined.health->markLoaded();
    joined.activity = std::make_unique<Activity>(*session);
    joined.openCalls = std::make_unique<OpenCalls>(*session);
    joined.session = *session;
    joined.kernels = KernelFilter(session->kernels);
    joined.launches = LaunchNumbers(session->launches);
    joined.captureLaunches = LaunchNumbers(session->captureLaunches);
    joined.suppressions = readSuppressions({session->suppressionFile()});
    return true;
}

const Settings& settings() {
    return processWide<Settings>();
}

}  // namespace clcheck::layer
