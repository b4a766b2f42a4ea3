#pragma once

#include "tools/cli/command.hpp"

namespace clcheck {

int fixCommand(Command& command);

}  // namespace clcheck
