#pragma once

#include <memory>
#include <span>
#include <vector>

#include "device/footprints.hpp"
#include "host/model/launch.hpp"
#include "model/program.hpp"

namespace clcheck::layer {

/// Carries what a launch did back to the model of the program, and what the model knows into the launch's findings.
/// When the last copy goes without `complete`, nothing is known of the launch.
class LaunchWitness {
public:
    /// That of the launch which this thread is enqueueing. Its functions do nothing if the model has none.
    static LaunchWitness current();
    /// Makes it the current one, until it is withdrawn.
    static LaunchWitness offer(std::shared_ptr<host::Launch> launch);
    void withdraw() const;

    [[nodiscard]] std::string_view sitePlaceholder() const;
    /// Reports an argument that should be a memory object and is none, and says whether there is one.
    [[nodiscard]] bool reportFalseHandle(const KernelSignature& kernel) const;
    /// For LaunchOptions. Call it once.
    [[nodiscard]] std::vector<std::size_t> wantedFootprints(const KernelSignature& kernel) const;
    /// `touched` is empty for a launch that ran unchecked.
    void complete(const KernelSignature& kernel, std::span<const TouchedMemory> touched,
                  std::vector<Finding>& findings) const;

private:
    struct State;
    std::shared_ptr<State> state_;
};

}  // namespace clcheck::layer
