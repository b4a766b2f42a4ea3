#pragma once

#include "cli/command.hpp"

namespace clcheck {

int exploreCommand(Command& command);

}  // namespace clcheck
