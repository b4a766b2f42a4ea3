#pragma once

#include "tools/cli/command.hpp"

namespace clcheck {

/// Whether the command line of `fix` names a program, and no case.
bool namesProgramToFix(const std::vector<std::string>& arguments);

int fixProgramCommand(Command& command);

}  // namespace clcheck
