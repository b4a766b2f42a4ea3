#include "core/data/element_type.hpp"

#include <array>

namespace clcheck {
namespace {

struct ScalarFacts {
    std::string_view name;
    std::size_t size;
};

// In the order of Scalar.
constexpr std::array<ScalarFacts, 11> scalarFacts{{{"char", 1},
                                                   {"uchar", 1},
                                                   {"short", 2},
                                                   {"ushort", 2},
                                                   {"int", 4},
                                                   {"uint", 4},
                                                   {"long", 8},
                                                   {"ulong", 8},
                                                   {"half", 2},
                                                   {"float", 4},
                                                   {"double", 8}}};

}  // namespace

std::size_t sizeOf(Scalar scalar) {
    return scalarFacts[static_cast<std::size_t>(scalar)].size;
}

std::string_view nameOf(Scalar scalar) {
    return scalarFacts[static_cast<std::size_t>(scalar)].name;
}

bool isFloating(Scalar scalar) {
    return scalar == Scalar::Half || scalar == Scalar::Float || scalar == Scalar::Double;
}

bool isSignedInteger(Scalar scalar) {
    return scalar == Scalar::Char || scalar == Scalar::Short || scalar == Scalar::Int || scalar == Scalar::Long;
}

std::string ElementType::name() const {
    return std::string(nameOf(scalar)) + (lanes == 1 ? "" : std::to_string(lanes));
}

std::optional<ElementType> parseElementType(std::string_view name) {
    for (std::size_t index = 0; index < scalarFacts.size(); ++index) {
        for (const unsigned lanes : {1U, 2U, 3U, 4U, 8U, 16U}) {
            const ElementType type{static_cast<Scalar>(index), lanes};
            if (type.name() == name) {
                return type;
            }
        }
    }
    return std::nullopt;
}

}  // namespace clcheck
