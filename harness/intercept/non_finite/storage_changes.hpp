#pragma once

#include "intercept/hooks/call.hpp"
#include "intercept/non_finite/versions.hpp"

namespace clcheck::layer {

/// A storage that a command changes.
struct StorageChange {
    std::shared_ptr<host::Storage> storage;
    std::size_t input = 0;
    FloatOutput output;
};

DerivationInput inputOf(const Model& model, const host::Memory& memory, const void* handle, bool isRead);

/// Copies what the command would take from others, and gives the storages their next versions once the driver has
/// accepted it. `derivation` is null for a command that is not replayed.
void followChanges(Call& call, std::vector<StorageChange> changes, std::shared_ptr<Derivation> derivation);

}  // namespace clcheck::layer
