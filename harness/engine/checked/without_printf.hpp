#pragma once

#include "core/protocol/program.hpp"

namespace clcheck {

/// For a kernel that runs once more. The arguments keep their side effects and their checks.
inline ProgramSource withoutPrintf(ProgramSource source, const KernelSignature& kernel) {
    for (SourceUnit& unit : source) {
        unit.options += kernel.effects.prints ? " -Dprintf(...)=((void)(__VA_ARGS__),0)" : "";
    }
    return source;
}

}  // namespace clcheck
