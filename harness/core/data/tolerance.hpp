#pragma once

#include <cstdint>
#include <optional>

namespace clcheck {

/// A float passes when it is within any limit that is given. With none, the default of its type applies.
struct Tolerance {
    std::optional<double> absolute;
    std::optional<double> relative;
    std::optional<std::uint64_t> ulp;
    bool addsLimits = false;  ///< The first two are one limit, `absolute + relative * |expected|`, as in NumPy.

    [[nodiscard]] bool isStated() const { return absolute || relative || ulp; }
};

}  // namespace clcheck
