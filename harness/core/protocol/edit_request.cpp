#include "core/protocol/edit_request.hpp"

#include <nlohmann/json.hpp>

namespace clcheck {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Location, file, line, column, length)

namespace fix {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TextEdit, file, offset, length, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, file, begin, end, type, ownType)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Choice, site, text, wrapsOriginal)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Candidate, edits, message, line, cost, basis, choices, definition, numberKind,
                                   number, steersControl, skipsWork, inventsValue, chosenNumber, workLines,
                                   assumedBounds, limits, sharedWith)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Symptom, rule, location, object, otherLine)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Bound, text, names, factors, assumed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Size, value, isLiteral, bounds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BufferSizes, dimensions, elements)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchFacts, kernel, global, integers, hostTypes, buffers, unrounded,
                                   literalIntegers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EditRequest, program, wantsGuards, symptoms, launches, explanations)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EditResponse, candidates, guardedText, options, errors, isCutShort)

namespace {

std::string asCbor(const nlohmann::json& json) {
    std::string bytes;
    nlohmann::json::to_cbor(json, bytes);
    return bytes;
}

}  // namespace

std::string encode(const EditRequest& request) {
    return asCbor(request);
}

std::string encode(const EditResponse& response) {
    return asCbor(response);
}

EditRequest decodeEditRequest(std::string_view bytes) {
    return nlohmann::json::from_cbor(bytes).get<EditRequest>();
}

EditResponse decodeEditResponse(std::string_view bytes) {
    return nlohmann::json::from_cbor(bytes).get<EditResponse>();
}

}  // namespace fix
}  // namespace clcheck
