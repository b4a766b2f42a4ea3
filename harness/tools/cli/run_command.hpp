#pragma once

#include "tools/cli/command.hpp"

namespace clcheck {

int runCommand(Command& command);

}  // namespace clcheck
