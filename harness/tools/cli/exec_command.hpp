#pragma once

#include "tools/cli/command.hpp"

namespace clcheck {

int execCommand(Command& command);

}  // namespace clcheck
