#pragma once

#include "cli/command.hpp"

namespace clcheck {

int fixCommand(Command& command);

}  // namespace clcheck
