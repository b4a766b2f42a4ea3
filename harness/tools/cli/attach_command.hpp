#pragma once

#include "tools/cli/command.hpp"

namespace clcheck {

/// Not for users: the Python package and the GoogleTest listener start it.
int attachCommand(Command& command);

}  // namespace clcheck
