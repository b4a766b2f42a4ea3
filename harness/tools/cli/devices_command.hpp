#pragma once

#include "tools/cli/command.hpp"

namespace clcheck {

int devicesCommand(Command& command);

}  // namespace clcheck
