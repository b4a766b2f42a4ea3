#pragma once

#include "tools/cli/command.hpp"

namespace clcheck {

int initCommand(Command& command);

}  // namespace clcheck
