#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "device/program_state.hpp"
#include "layer/hooks/intercept.hpp"
#include "layer/launch/kernel_twin.hpp"
#include "layer/objects/registry.hpp"

namespace clcheck::layer {

/// By device. A null device stands for all that are not named.
using Builds = std::map<cl_device_id, std::shared_ptr<const Build>>;

class ProgramRecord {
public:
    /// A program from source, which is yet to be built.
    explicit ProgramRecord(std::string text) : text_(std::move(text)) {}
    explicit ProgramRecord(Builds builds) : builds_(std::move(builds)) {}

    [[nodiscard]] const std::optional<std::string>& text() const { return text_; }

    Builds builds() const;
    void setBuilds(Builds builds);
    /// Never null.
    std::shared_ptr<const Build> buildFor(cl_device_id device) const;

    /// It lives as long as the program, because some programs make a new kernel object for every launch.
    std::shared_ptr<KernelTwin> twinOf(const std::string& kernel, cl_context context, cl_device_id device);
    void dropTwins();
    /// The program's variables on the device. `create` is called once for each build.
    std::shared_ptr<const ProgramState> stateOn(cl_device_id device, const std::function<ProgramState()>& create);

private:
    mutable std::mutex mutex_;
    std::optional<std::string> text_;
    Builds builds_;
    std::map<std::pair<cl_device_id, std::string>, std::shared_ptr<KernelTwin>> twins_;
    std::mutex statesMutex_;  ///< Held during a build, unlike the other.
    std::map<cl_device_id, std::shared_ptr<const ProgramState>> states_;
};

inline Registry<cl_program, ProgramRecord>& programs() {
    return processWide<Registry<cl_program, ProgramRecord>>();
}

std::shared_ptr<const Build> buildFrom(ProgramSource source);
/// `origin` goes on from "the program was made from".
std::shared_ptr<const Build> buildWithoutSource(const std::string& origin, const std::string& help = {});

}  // namespace clcheck::layer
