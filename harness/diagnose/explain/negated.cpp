#include "diagnose/explain/hypotheses.hpp"

namespace clcheck::explain {

std::optional<Distortion> proposeNegated(const Evidence& evidence, Pairs /*pairs*/) {
    const bool isUnsigned = !evidence.isFloat && !isSignedInteger(evidence.scalar);
    const std::uint64_t mask = ~std::uint64_t{0} >> (64 - 8 * sizeOf(evidence.scalar));
    return Distortion{{.id = "negated",
                       .summary = "negated",
                       .message = "the values have the right size and the opposite sign, as when a difference is "
                                  "taken the wrong way round",
                       .possibleCauses = {Kind::Signedness, Kind::Overflow}},
                      [&evidence, isUnsigned, mask](const Pair& pair) {
                          // Doubles cannot tell large integers apart.
                          const bool isExact =
                              isUnsigned || (!evidence.isFloat && evidence.slackAt(pair.expected) == 0);
                          return isExact ? ((pair.actualInteger + pair.expectedInteger) & mask) == 0
                                         : evidence.near(-pair.actual, pair.expected);
                      }};
}

}  // namespace clcheck::explain
