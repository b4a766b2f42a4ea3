#pragma once

#include <span>

#include "intercept/objects/program_record.hpp"

namespace clcheck::layer {

// Finds what a program is built from. The program objects themselves stay the plain ones.

using Headers = std::map<std::string, std::string>;

std::string joinSource(cl_uint count, const char** strings, const size_t* lengths);
Headers embeddedHeaders(std::span<const cl_program> headerPrograms, const char** names);

// In these, no `devices` stand for all of the program's.

/// The record's builds, as they will be after this one.
Builds buildsOfSource(cl_program program, const ProgramRecord& record, std::span<const cl_device_id> devices,
                      const char* options, const Headers& headers);
Builds buildsOfLink(cl_program program, std::span<const cl_device_id> devices,
                    std::span<const std::shared_ptr<ProgramRecord>> inputs, const std::string& options);
Builds buildsOfBinaries(std::span<const cl_device_id> devices, const size_t* sizes, const unsigned char** binaries);

/// The program has been given these, one for each of its devices.
void rememberBinaries(cl_program program, const ProgramRecord& record, const char* const* binaries);

/// Programs keep their binaries by the driver's version. With another one they build from source once more, so that
/// clcheck sees it. False for a query that is to fail.
bool answerDriverVersion(cl_device_id device, std::size_t room, void* value, std::size_t* size);

}  // namespace clcheck::layer
