#pragma once

#include <span>

#include "intercept/session/expectation_files.hpp"

// How the layer tells of NaNs and infinities that the host has read.
namespace clcheck {

struct NonFiniteSighting {
    RecordedData data;
    std::string output;              ///< The name of the parameter.
    std::string sort;                ///< The same for those of one output and the same kernels and classes.
    std::vector<RunResult> kernels;  ///< The name, device and sources of each that the recording launches.
    std::vector<std::byte> values;   ///< Of the output, with zeros where the host has not read it.
    Note read;
    bool startsTooLate = false;  ///< What the recording starts from has some already, which launches have stored.
};

/// Whether one with these values is waiting to be taken.
bool isSightingSaved(const Session& session, const std::string& sort, std::span<const std::byte> values);
void saveSighting(const Session& session, NonFiniteSighting sighting);
void removeSightings(const Session& session, std::span<const std::byte> values);
void moveSightings(const Session& from, const Session& to);
/// Gives them one by one, the oldest first, and removes their files.
void takeSightings(const Session& session, const std::function<void(NonFiniteSighting)>& take);

}  // namespace clcheck
