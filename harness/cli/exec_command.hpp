#pragma once

#include "cli/command.hpp"

namespace clcheck {

int execCommand(Command& command);

}  // namespace clcheck
