#pragma once

#include "tools/cli/command.hpp"

namespace clcheck {

/// `clcheck trace -- PROGRAM`.
int traceProgramCommand(Command& command);

}  // namespace clcheck
