#pragma once

#include <array>
#include <string_view>

#include "core/support/enum_set.hpp"

namespace clcheck {

/// The forms that a checked kernel can have. All find the same faults.
enum class Form { QuickDetail, TunedDetail, QuickScreen, TunedScreen, TunedScreenWithCells, Counting, Exhaustive };

struct FormTraits {
    std::string_view name;
    bool isScreen = false;          ///< It only says whether there may be a fault. Others record sites and values.
    bool isOutlined = false;        ///< Checks are calls, which a driver builds much faster and runs more slowly.
    bool guessesOwnership = false;  ///< It tests that work-items keep to their own ranges, in place of race cells.
};

/// In the order of Form.
inline constexpr auto formTable = std::to_array<FormTraits>({
    {.name = "QuickDetail", .isOutlined = true},
    {.name = "TunedDetail"},
    {.name = "QuickScreen", .isScreen = true, .isOutlined = true, .guessesOwnership = true},
    {.name = "TunedScreen", .isScreen = true, .guessesOwnership = true},
    // After that guess has proved wrong.
    {.name = "TunedScreenWithCells", .isScreen = true},
    // After tuned screening has found faults and no race. It needs no race cells.
    {.name = "Counting", .guessesOwnership = true},
    // It also checks what the analyses prove, and so tests them.
    {.name = "Exhaustive", .isOutlined = true},
});

constexpr const FormTraits& traitsOf(Form form) {
    return formTable[static_cast<std::size_t>(form)];
}

/// What a form gives up so that its shadows fit the device.
enum class Concession { NoGlobalCells, SpilledLocalCells, NoLocalCells, NoLocalMaps, NoBallots };

}  // namespace clcheck
