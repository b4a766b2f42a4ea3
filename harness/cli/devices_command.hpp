#pragma once

#include "cli/command.hpp"

namespace clcheck {

int devicesCommand(Command& command);

}  // namespace clcheck
