#pragma once

#include "tools/fix/patch/user_files.hpp"
#include "tools/fix_program/program_search.hpp"

namespace clcheck::fix {

/// A search's result as the reports have it.
struct ProgramFix {
    std::vector<RunResult> runs;     ///< Those of the unchanged program. The first has the `fix`.
    std::optional<UserFiles> files;  ///< Where there is a patch.
};

/// Throws Error when a file has changed meanwhile.
ProgramFix describeProgramFix(const Program& program, const Baseline& baseline, const ProgramSearch& search);

}  // namespace clcheck::fix
