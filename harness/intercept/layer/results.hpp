#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <string>

#include "intercept/session/kernel_log.hpp"

namespace clcheck::layer {

/// What is kept about a kernel for the life of the process, whatever becomes of its contexts and programs.
struct KernelResults {
    KernelResults(const Session& session, const RunResult& kernel, std::atomic<std::uint64_t>& launches)
        : log(session, kernel), launchesOfName(launches) {}

    KernelLog log;
    std::atomic<std::uint64_t>& launchesOfName;  ///< Kernels of one name are numbered together, as filters see them.
    std::atomic<bool> isCaptured = false;
};

/// `kernel` gives the name, the device and the sources; `fingerprint` tells builds apart.
KernelResults& resultsOf(const RunResult& kernel, const std::string& fingerprint);

/// `reason` goes on from "ran unchecked, because".
Finding uncheckedBecause(const std::string& reason, const std::string& help = {});

/// With the error code, for a failed OpenCL call.
std::string inWords(const std::exception& failure);

/// The words for an `unchecked` warning. Unless the driver has refused something, the failure is ours and fails the
/// run.
std::string explainObstacle(const std::exception& failure);

}  // namespace clcheck::layer
