#include "tests/checks/random_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

namespace clcheck::test {
namespace {

RandomValue variableValue(int number) {
    return {variableNames.at(number), [=](const HostItem& item) { return item.variables.at(number); }};
}

RandomValue literalValue(int value) {
    return {std::to_string(value), [=](const HostItem&) { return value; }};
}

template <typename Operation>
RandomValue combined(const char* form, const RandomValue& left, const RandomValue& right, Operation operation) {
    return {fmt::format(fmt::runtime(form), left.text, right.text),
            [=](const HostItem& item) { return static_cast<int>(operation(left.of(item), right.of(item))); }};
}

int faultAt(const HostItem& item, unsigned line, Kind kind) {
    item.kernel->errors.emplace(line, kind);
    return 0;
}

}  // namespace

RandomValue RandomValues::element(bool ofTile, int depth) {
    const int size = ofTile ? RandomKernel::groupSize : RandomKernel::workItems;
    const int reach = size + (plantsFault() ? 1 : 0);
    const RandomValue inner = varying(depth);
    const RandomValue index = below(2) == 0 ? combined("{} % {}", inner, literalValue(reach), std::modulus())
                                            : combined("min({}, {})", inner, literalValue(reach - 1), std::ranges::min);
    return {fmt::format("{}[{}]", ofTile ? "tile" : "in", index.text), [=, at = line](const HostItem& item) {
                const int position = index.of(item);
                if (position >= size) {
                    return faultAt(item, at, Kind::OutOfBounds);
                }
                if (ofTile && position != item.variables[LocalId]) {
                    item.tile->readByOthers.insert(position);
                    item.kernel->races |= item.tile->written.contains(position);
                }
                return ofTile ? item.tile->values.at(position) : item.kernel->input.at(position);
            }};
}

RandomValue RandomValues::quotient(const RandomValue& left, const RandomValue& right) {
    const bool isRemainder = below(2) == 0;
    const RandomValue low = combined("{} % {}", right, literalValue(7), std::modulus());
    const RandomValue divisor = plantsFault() ? combined("(({}) ^ {})", low, uniform(), std::bit_xor())
                                              : combined("max({}, {})", low, literalValue(1), std::ranges::max);
    return {fmt::format("({} {} {})", left.text, isRemainder ? '%' : '/', divisor.text),
            [=, at = line](const HostItem& item) {
                const int above = left.of(item);
                const int under = divisor.of(item);
                if (under == 0) {
                    return faultAt(item, at, Kind::DivisionByZero);
                }
                return isRemainder ? above % under : above / under;
            }};
}

RandomValue RandomValues::product(const RandomValue& left, const RandomValue& right) {
    const RandomValue factor = plantsFault() ? literalValue(3000001) : right;
    return {fmt::format("({} * {} & 1023)", left.text, factor.text), [=, at = line](const HostItem& item) {
                const std::int64_t exact = std::int64_t{left.of(item)} * factor.of(item);
                if (exact > INT_MAX) {
                    faultAt(item, at, Kind::Overflow);
                }
                return static_cast<int>(exact & 1023);
            }};
}

RandomValue RandomValues::varying(int depth) {
    if (depth == 0) {
        return variableValue(below(FirstCounter + counters));
    }
    const int form = below(7);
    if (form == 0) {
        return element(false, depth - 1);
    }
    const RandomValue left = varying(depth - 1);
    const RandomValue right = below(4) == 0 ? literalValue(1 + below(40)) : varying(below(depth));
    switch (form) {
        case 1:
        case 2:
            return quotient(left, right);
        case 3:
            return product(left, right);
        case 4:
            return combined("(({} - {}) & 1023)", left, right, [](int x, int y) { return (x - y) & 1023; });
        case 5:
            return {fmt::format("({} & 1 ? {} : lid)", left.text, right.text), [=](const HostItem& item) {
                        return (left.of(item) & 1) != 0 ? right.of(item) : item.variables[LocalId];
                    }};
        default:
            return combined("(({} + {}) / 2)", left, right, [](int x, int y) { return (x + y) / 2; });
    }
}

RandomValue RandomValues::varyingCondition() {
    const RandomValue value = varying(1);
    const int modulus = 2 + below(3);
    RandomValue first{fmt::format("({} + lid) % {} == 0", value.text, modulus), [=](const HostItem& item) {
                          return (value.of(item) + item.variables[LocalId]) % modulus == 0 ? 1 : 0;
                      }};
    if (below(2) == 0) {
        return first;
    }
    const RandomValue left = varying(1);
    const RandomValue second = combined("{} < {}", left, varying(0), std::less());
    const bool needsBoth = below(2) == 0;
    return {fmt::format("{} {} {}", first.text, needsBoth ? "&&" : "||", second.text), [=](const HostItem& item) {
                return (first.of(item) != 0) == needsBoth ? second.of(item) : first.of(item);
            }};
}

RandomValue RandomValues::uniform() {
    RandomValue base = variableValue(FirstScalar + below(2));
    if (usesSharedValue && below(2) == 0) {
        base = variableValue(SharedValue);
    } else if (below(3) == 0) {
        base = {fmt::format("in[{}]", base.text),
                [index = base.of](const HostItem& item) { return item.kernel->input.at(index(item)); }};
    }
    const RandomValue offset = counters > 0 ? variableValue(FirstCounter + below(counters)) : literalValue(below(4));
    return combined("(({} + {}) & 3)", base, offset, [](int x, int y) { return (x + y) & 3; });
}

}  // namespace clcheck::test
