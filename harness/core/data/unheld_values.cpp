#include "core/data/unheld_values.hpp"

#include <array>
#include <cmath>

namespace clcheck {

void UnheldValues::Tally::add(Number number, Scalar scalar) {
    if (count++ == 0) {
        example = number;
        type = scalar;
    }
}

void UnheldValues::note(Number number, Scalar scalar, bool isInteger) {
    if (!canHold(scalar, number)) {
        beyond.add(number, scalar);
        return;
    }
    std::array<std::byte, sizeof(double)> room{};
    storeNumber(number, scalar, room.data());
    const Number held = loadNumber(scalar, room.data());
    if (held == 0 && number != 0) {
        tiny.add(number, scalar);
    } else if (isInteger && held != number) {
        inexact.add(number, scalar);
    }
}

bool looksLikeInteger(Number number) {
    return std::fabs(number) < 0x1p53L && number == std::trunc(number) && std::fmod(number, 100) != 0;
}

}  // namespace clcheck
