#pragma once

#include "tools/cli/command.hpp"

namespace clcheck {

int explainCommand(Command& command);

}  // namespace clcheck
