#pragma once

#include "tools/cli/command.hpp"

namespace clcheck {

int mutateCommand(Command& command);

}  // namespace clcheck
