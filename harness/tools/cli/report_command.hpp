#pragma once

#include "tools/cli/command.hpp"

namespace clcheck {

int reportCommand(Command& command);

}  // namespace clcheck
