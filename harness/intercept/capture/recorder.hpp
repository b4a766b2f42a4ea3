#pragma once

#include <map>

#include "intercept/capture/capture_snapshot.hpp"

namespace clcheck::layer {

/// Makes a recording of launches. Whatever has changed a buffer between two of them becomes a write.
class Recorder {
public:
    /// `after` are the arguments of a launch that has ended, in which to see what it has left. Without them, what it
    /// may have written is recorded anew at the next use. Throws cl::Error and Error.
    void add(const ProgramSource& source, const KernelSignature& kernel, const Snapshot& before,
             const std::vector<Argument>* after);

    Recording recording;

private:
    struct KnownMemory {
        std::size_t buffer = 0;
        std::string digest;  ///< Of what it holds now. Empty when that is unknown.
    };

    KnownMemory& follow(const SavedMemory& memory, const std::string& name, const cl::CommandQueue& queue);

    std::map<cl_mem, KnownMemory> known_;
};

}  // namespace clcheck::layer
