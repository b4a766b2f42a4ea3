#pragma once

#include <memory>
#include <span>

#include "core/protocol/program.hpp"
#include "engine/checked/footprints.hpp"
#include "intercept/model/launch.hpp"

namespace clcheck::layer {

/// Carries what a launch did back to the model of the program, and what the model knows into the launch's findings.
/// When the last copy goes without `complete`, nothing is known of the launch.
class LaunchWitness {
public:
    LaunchWitness() = default;
    explicit LaunchWitness(std::shared_ptr<host::Launch> launch);

    explicit operator bool() const { return state_ != nullptr; }
    /// Its command and its arguments' values and memory do not change, and may be read without the model's lock.
    [[nodiscard]] host::Launch& launch() const;
    /// `recorded` are the arguments whose footprints are in `touched`.
    void complete(const KernelSignature& kernel, std::span<const std::size_t> recorded,
                  std::span<const TouchedMemory> touched, std::vector<Finding>& findings) const;

private:
    struct State;
    std::shared_ptr<State> state_;
};

std::vector<host::Footprint> footprintsOf(const host::Launch& launch, std::span<const TouchedMemory> touched);

}  // namespace clcheck::layer
