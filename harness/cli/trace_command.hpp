#pragma once

#include "cli/command.hpp"

namespace clcheck {

int traceCommand(Command& command);

}  // namespace clcheck
