#pragma once

#include <cstdint>

namespace clcheck {

/// For an enumeration of at most 64 values from 0 on.
template <typename Enum>
struct EnumSet {
    std::uint64_t bits = 0;

    [[nodiscard]] bool has(Enum member) const { return (bits >> static_cast<unsigned>(member) & 1U) != 0; }
    void add(Enum member) { bits |= std::uint64_t{1} << static_cast<unsigned>(member); }
    bool operator==(const EnumSet&) const = default;
};

}  // namespace clcheck
