#pragma once

#include <map>
#include <memory>

#include "engine/checked/checked_program.hpp"

namespace clcheck {

struct FootprintMarks {
    std::shared_ptr<cl::Buffer> buffer;
    std::size_t count = 0;
};

/// What the checks of one launch work in.
struct HiddenMemory {
    cl::Buffer log;
    std::map<unsigned, std::shared_ptr<cl::Buffer>> cells;  ///< By the keys of CheckedProgram::cellBytes.
    std::map<unsigned, FootprintMarks> footprints;          ///< By argument.
    cl::Buffer observations;
};

/// Sets the arguments that the instrumenter has put after the kernel's own. The caller holds the program's mutex.
void setHiddenArguments(CheckedProgram& program, const LaunchShape& shape, const HiddenMemory& memory);

}  // namespace clcheck
