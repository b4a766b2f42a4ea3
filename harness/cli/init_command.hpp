#pragma once

#include "cli/command.hpp"

namespace clcheck {

int initCommand(Command& command);

}  // namespace clcheck
