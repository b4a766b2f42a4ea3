#pragma once

#include "tools/cli/command.hpp"

namespace clcheck {

int traceCommand(Command& command);

}  // namespace clcheck
