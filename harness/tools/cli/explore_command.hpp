#pragma once

#include "tools/cli/command.hpp"

namespace clcheck {

int exploreCommand(Command& command);

}  // namespace clcheck
