#pragma once

#include <string>
#include <vector>

#include "core/protocol/program.hpp"
#include "core/protocol/program_variables.hpp"
#include "driver/devices/device_session.hpp"
#include "engine/recording/recording.hpp"

namespace clcheck {

/// The program of a launch, as it ships.
struct PlainProgram {
    ProgramSource source;
    ProgramDescription description;
    VariableHome variables;
    cl::Program program;
    std::vector<Finding> buildErrors;
    std::vector<Finding> warnings;
    std::string skipReason;  ///< What it needs and the device lacks.
    double parseSeconds = 0;
    double buildSeconds = 0;
};

/// Parses and builds it. Quoted includes are looked for beside its sources. Throws Error.
PlainProgram buildPlainProgram(const RecordedProgram& launched, const DeviceSession& session);

/// Another build of a program that has built before.
cl::Program buildAgain(const PlainProgram& plain, const DeviceSession& session);

}  // namespace clcheck
