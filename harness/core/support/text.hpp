#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace clcheck {

std::string groupDigits(std::string digits);

/// 6912 gives "6,912".
template <typename Integer>
requires std::is_integral_v<Integer> std::string grouped(Integer value) {
    return groupDigits(std::to_string(value));
}

/// "1 element", "1,728 elements".
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace clcheck
