#pragma once

#include <set>

#include "intercept/capture/capture_snapshot.hpp"
#include "intercept/launch/launch.hpp"

namespace clcheck::layer {

/// A launch that may become a case, or a part of one.
struct Capturable {
    Snapshot before;
    std::uint64_t numberInRange = 0;
    /// For a launch in the range that is waited for, so that what it leaves in them can be read.
    std::optional<std::vector<Argument>> arguments;
    std::string obstacle;  ///< Why no case can stand for it.
    /// By argument, of a launch that is waited for: the map that it brings up to date, if there is one.
    std::vector<cl::Buffer> writtenMaps;
};

bool mayBeCaptured(const Launch& launch);

/// Puts the copies in front of the launch.
Capturable prepareCapture(const Launch& launch, const std::vector<Argument>& arguments, LaunchOptions& options);

/// After the launch: saves it if the user named it, or else if it is the kernel's first faulty one.
void captureIfWanted(const WatchedKernel& watched, std::uint64_t number, const std::vector<Finding>& findings,
                     const Capturable& launch);

/// The buffers of the recording that have no uninitialised byte left after this launch, which is its last.
std::set<std::size_t> whollyWrittenAfter(const Capturable& launch, const Recording& recording);

/// Has `write` fill a new folder. If that fails, the folder goes, and a warning names the subject.
void captureAsCase(const std::string& name, const std::string& subject,
                   const std::function<void(const std::filesystem::path&)>& write);

/// Never one that exists: other processes capture too, and an earlier capture may have been edited.
std::filesystem::path createCaptureFolder(const std::string& name);

/// Tells `exec` of a folder that holds a case.
void announceCapture(const std::filesystem::path& folder);

}  // namespace clcheck::layer
