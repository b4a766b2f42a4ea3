// `exec` may put another loader in front of the program's. Many programs take the first platform, so the order must
// stay.

#include <algorithm>
#include <vector>

#include "intercept/hooks/hook.hpp"
#include "intercept/session/session.hpp"

namespace clcheck::layer {
namespace {

std::vector<cl_platform_id> platformsInUsualOrder() {
    std::vector<cl::Platform> listed;
    cl::Platform::get(&listed);
    const std::string order = inheritedVariable(platformOrderVariable);
    std::ranges::stable_sort(listed, {}, [&](const cl::Platform& platform) {
        return order.find(platform.getInfo<CL_PLATFORM_NAME>() + "\n");
    });
    // A driver can be named both in the folder of vendors and in OCL_ICD_FILENAMES.
    std::vector<cl_platform_id> platforms;
    for (const cl::Platform& platform : listed) {
        if (std::ranges::count(platforms, platform()) == 0) {
            platforms.push_back(platform());
        }
    }
    return platforms;
}

}  // namespace

void hookPlatforms(Dispatch& table) {
    if (inheritedVariable(platformOrderVariable).empty() && inheritedVariable("OCL_ICD_FILENAMES").empty()) {
        return;
    }
    intercept<&Dispatch::clGetPlatformIDs>(table, [](auto next, cl_uint room, cl_platform_id* found, cl_uint* count) {
        const cl_int status = next(room, found, count);
        if (status == CL_SUCCESS) {
            contained([&] {
                const auto platforms = platformsInUsualOrder();
                if (found != nullptr) {
                    std::copy_n(platforms.begin(), std::min<std::size_t>(room, platforms.size()), found);
                }
                if (count != nullptr) {
                    *count = static_cast<cl_uint>(platforms.size());
                }
            });
        }
        return status;
    });
}

}  // namespace clcheck::layer
