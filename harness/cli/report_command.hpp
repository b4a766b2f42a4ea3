#pragma once

#include "cli/command.hpp"

namespace clcheck {

int reportCommand(Command& command);

}  // namespace clcheck
