#pragma once

#include "intercept/non_finite/versions.hpp"

// Copies the contents of versions, as far as that costs the program next to nothing. Call these without the model's
// lock, unless they say otherwise.
namespace clcheck::layer {

/// Its copy, or else a new one if its storage still has it. Null when it is gone or cannot be read now.
std::shared_ptr<const RecordedBuffer> contentsOf(const VersionPointer& version);

/// Whether a version that others are made from is to be copied before it goes. Needs the model's lock.
bool claimCopyOf(const Version& version);
void keepCopyOf(const VersionPointer& version);

/// Before the host can change the storage without a command.
void keepIfNeeded(const host::Storage& storage);
/// Before the program gives up its last reference.
void keepBeforeRelease(const void* memory);

/// A kernel's first launch is watched closely, and so is its first after each alarm. Needs the model's lock.
bool isWatchedClosely(FloatKernel& kernel);
/// For a NaN or an infinity whose inputs were not kept. It may well come again.
void raiseAlarm();

}  // namespace clcheck::layer
