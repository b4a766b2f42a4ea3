#pragma once

#include <set>

#include "core/protocol/kernel_slice.hpp"

namespace clcheck::slice {

/// Removes what bears on no check, access or mark, and the Fail of each check in `claimed`.
void dropUnneeded(std::vector<Instruction>& code, const std::set<std::uint32_t>& claimed, std::size_t registers);

/// Lets values that are never needed together share a register, since the host copies all at each branch. It also lists
/// what each block and loop changes. Returns the number of registers.
std::uint32_t allocateRegisters(std::vector<Instruction>& code, const std::vector<ChangedRegister>& registers);

}  // namespace clcheck::slice
