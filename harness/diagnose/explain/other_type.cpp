#include <fmt/core.h>

#include "diagnose/explain/hypotheses.hpp"

namespace clcheck::explain {

std::vector<Reading> proposeOtherTypes(const Evidence& evidence) {
    const std::string_view host = nameOf(evidence.scalar);
    std::vector<Reading> readings;
    for (const Scalar scalar : {Scalar::Int, Scalar::Float, Scalar::UInt, Scalar::UChar, Scalar::Char, Scalar::Short,
                                Scalar::UShort, Scalar::Long, Scalar::Double, Scalar::Half}) {
        if (isFloating(scalar) == evidence.isFloat && sizeOf(scalar) == sizeOf(evidence.scalar)) {
            continue;
        }
        readings.push_back(
            {{.id = "other-type",
              .summary = fmt::format("{} bits read as {}", nameOf(scalar), host),
              .message = fmt::format("the bytes are right as {} `{}` values, but the host takes them for `{}`",
                                     isFloating(scalar) ? "floating-point" : "integer", nameOf(scalar), host),
              .possibleCauses = {Kind::Reinterpretation}},
             scalar});
    }
    return readings;
}

}  // namespace clcheck::explain
