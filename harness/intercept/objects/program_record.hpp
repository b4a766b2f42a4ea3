#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "engine/checked/program_state.hpp"
#include "intercept/hooks/intercept.hpp"
#include "intercept/launch/watched_kernel.hpp"
#include "intercept/model/objects.hpp"

namespace clcheck::layer {

/// By device. A null device stands for all that are not named.
using Builds = std::map<cl_device_id, std::shared_ptr<const Build>>;

/// What is attached to a program.
class ProgramRecord {
public:
    static constexpr auto owner = host::ObjectType::Program;

    /// A program from source, which is yet to be built.
    explicit ProgramRecord(std::string text) : text_(std::move(text)) {}
    explicit ProgramRecord(Builds builds);

    [[nodiscard]] const std::optional<std::string>& text() const { return text_; }

    Builds builds() const;
    void setBuilds(Builds builds);
    /// Never null.
    std::shared_ptr<const Build> buildFor(cl_device_id device) const;

    /// It lives as long as the program, because some programs make a new kernel object for every launch.
    std::shared_ptr<WatchedKernel> watchedKernelOf(const std::string& kernel, cl_context context, cl_device_id device);
    void dropWatchedKernels();
    /// The program's variables on the device. `create` is called once for each build.
    std::shared_ptr<const ProgramState> stateOn(cl_device_id device, const std::function<ProgramState()>& create);

private:
    mutable std::mutex mutex_;
    std::optional<std::string> text_;
    Builds builds_;
    std::map<std::pair<cl_device_id, std::string>, std::shared_ptr<WatchedKernel>> kernels_;
    std::mutex statesMutex_;  ///< Held during a build, unlike the other.
    std::map<cl_device_id, std::shared_ptr<const ProgramState>> states_;
};

/// What is attached to a kernel.
struct KernelRecord {
    static constexpr auto owner = host::ObjectType::Kernel;

    std::shared_ptr<ProgramRecord> program;
    cl_context context = nullptr;
};

/// Empty when no build has been recorded since the last call.
std::vector<std::shared_ptr<ProgramRecord>> programsBuiltSinceLastLook();

std::shared_ptr<const Build> buildFrom(ProgramSource source);
/// `origin` goes on from "the program was made from".
std::shared_ptr<const Build> buildWithoutSource(const std::string& origin, const std::string& help = {});

}  // namespace clcheck::layer
