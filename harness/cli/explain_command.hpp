#pragma once

#include "cli/command.hpp"

namespace clcheck {

int explainCommand(Command& command);

}  // namespace clcheck
