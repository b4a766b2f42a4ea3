#pragma once

#include <map>

#include "engine/checked/program_state.hpp"
#include "engine/replay/plain_program.hpp"

namespace clcheck {

/// The programs' `global` and `static` variables during one pass over a variant's launches. Each pass must start from
/// their initial values, and only a new build has those. Throws cl::Error.
class PassVariables {
public:
    explicit PassVariables(const DeviceSession& session) : session_(&session) {}

    /// For a checked launch.
    const ProgramState& stateOf(const PlainProgram& program);
    /// It sees what the earlier launches of this pass have left.
    cl::Kernel plainKernel(const PlainProgram& program, const std::string& name);

private:
    const DeviceSession* session_;
    std::map<const PlainProgram*, ProgramState> states_;
    std::map<const PlainProgram*, cl::Program> newBuilds_;
};

}  // namespace clcheck
