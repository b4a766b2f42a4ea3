#pragma once

#include "cli/command.hpp"

namespace clcheck {

int runCommand(Command& command);

}  // namespace clcheck
