#pragma once

#include <cstdint>
#include <string>

namespace clcheck {

/// Memory that a pointer which was stored in memory can lead to.
struct SharedBlock {
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    std::string variable;  ///< Its name, if it is a variable of the program.
    /// The files of the locations at which the host made it and freed it. A launch may know of very many blocks.
    const std::string* created = nullptr;
    const std::string* freed = nullptr;
    std::uint64_t place = 0;  ///< Its offset in the one object that all live blocks make up for the checks.
};

}  // namespace clcheck
