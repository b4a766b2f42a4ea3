#include "core/protocol/encoding.hpp"

#include <nlohmann/json.hpp>

#include "core/results/finding_fields.hpp"

namespace clcheck {
namespace {

using Json = nlohmann::json;

// A struct travels as the list of its fields; both ends come from one build.
#define CLCHECK_FIELDS(Type, ...)                \
    [[maybe_unused]] auto fieldsOf(Type& self) { \
        auto& [__VA_ARGS__] = self;              \
        return std::tie(__VA_ARGS__);            \
    }

CLCHECK_FIELDS(CheckSet, isLeftOut)
CLCHECK_FIELDS(ElementType, scalar, lanes)
CLCHECK_FIELDS(SourceUnit, path, text, options, headers, snapshotFolder)
CLCHECK_FIELDS(Field, name, type, offset, count)
CLCHECK_FIELDS(ValueType, spelling, element, fields, size)
CLCHECK_FIELDS(Parameter, name, kind, space, type, isRead, isWritten, isCast, writtenBytesVary, isOnlyAtomic,
               imageAccess, location)
CLCHECK_FIELDS(KernelEffects, prints, followsStoredAddresses, writesThroughStoredAddresses, accessesDependOnData,
               dependsOnGroupSize, pollsMemory, usesFloats, computesWithFloats, dependsOnAtomicOrder, storesPadding)
CLCHECK_FIELDS(AxisUse, tellsGroupsApart, asksLocalId, asksSize, firstQuery)
CLCHECK_FIELDS(AxisExtent, axis, parameter, value, location)
CLCHECK_FIELDS(IdUse, suitsAnyLaunch, axes, extents, repeatedStore)
CLCHECK_FIELDS(KernelSignature, name, parameters, requiredGroupSize, usesDouble, usesHalf, usesAtomics, location,
               doubtfulLoops, effects, ids)
CLCHECK_FIELDS(ProgramDescription, kernels, buildErrors, files)
CLCHECK_FIELDS(DriverMacros, defined, undefined, canAskDriver)
CLCHECK_FIELDS(DeviceTraits, macros, addressBits, largestGroup, hasLongAtomics, allowsShortGroups, isCpu,
               runsGroupsSerially, searchesWorkingFolderFirst, parameterBytes)
CLCHECK_FIELDS(SamplerModes, isNormalized, addressesNone, clampsToEdge, repeats, isLinear)
CLCHECK_FIELDS(ArgumentFacts, storage, hasWrittenMap, hostSignDiffers, sampler, channels, valueLimit, wantsFootprint,
               addressed)
CLCHECK_FIELDS(Specialization, pass, arguments, idLimit, groupSize, ownership, knownToFault, globalRaces, localRaces,
               spillsLocalCells, localWrites, barriers, elidesChecks, isOutlined, observation, widensFloats)
CLCHECK_FIELDS(InstrumentRequest, source, device, kernel, checks, specialization)
CLCHECK_FIELDS(Site, rule, severity, location, access, operation, type, operandType, text, limit, inEagerArm, taintRole,
               origin, lanes)
CLCHECK_FIELDS(RaceSite, location, kind, isAsyncCopy, isVolatile)
CLCHECK_FIELDS(MemoryObject, name, space, parameter, size, element, isArray, location, isRead, isWritten, hasWrittenMap,
               cellWords, granule, mapGranule)
CLCHECK_FIELDS(FlowNode, location, isParameter, deciding, others)
CLCHECK_FIELDS(Construct, form, parent, location, condition, differsInGroup, singlesOut, isLowerBound)
CLCHECK_FIELDS(Spot, construct, statement)
CLCHECK_FIELDS(IndexFacts, array, text, computed)
CLCHECK_FIELDS(AccessSketch, location, spot, objects, reads, writes, isCollective, followsId, followsData,
               storesOwnValue, storesConstant, indices, idQuery, repeatedOffset, subtraction, inclusiveBound)
CLCHECK_FIELDS(SyncPoint, location, spot, isBarrier, fencesLocal, fencesGlobal)
CLCHECK_FIELDS(EarlyExit, location, spot, keyword, leaves)
CLCHECK_FIELDS(Destination, site, name, declaration, object)
CLCHECK_FIELDS(SourceFacts, flow, constructs, accesses, syncPoints, exits, destinations)
CLCHECK_FIELDS(HiddenParameter, role, object)
CLCHECK_FIELDS(MarkedLine, location, mark)
CLCHECK_FIELDS(CoverageMap, marks, lines, conditions)
CLCHECK_FIELDS(ProbeOperand, probe, variable, isAddress, isConditional)
CLCHECK_FIELDS(Probe, kind, location, text, target, declaration, type, isPointer, isTruth, isAtomic, bytes, variable,
               function, position, guard, operands)
CLCHECK_FIELDS(FlagRows, count, length)
CLCHECK_FIELDS(CheckedSource, flagRows, failure, failureLocation, text, options, hiddenParameters, sites, raceSites,
               objects, images, unchecked, facts, raceSiteBits, footprintSites, ballotWords, spillsLocalCells,
               usesAtomics, canRunTwice, mayNotBuild, coverage, probes)
CLCHECK_FIELDS(KernelWeight, checks, steps)
CLCHECK_FIELDS(ProgramVariable, name, size)
CLCHECK_FIELDS(VariableUser, kernel, variables, mayChange, holdsPointers)
CLCHECK_FIELDS(VariableHome, variables, users, text, options)
CLCHECK_FIELDS(InstrumentResponse, description, weights, checked, home, dependencies, macroQuestions)
CLCHECK_FIELDS(Phase, activity, limitSeconds, location, isChecked, hangSuspects, isOptional)

template <typename T>
constexpr bool isVector = false;
template <typename T>
constexpr bool isVector<std::vector<T>> = true;
template <typename T>
constexpr bool isOptional = false;
template <typename T>
constexpr bool isOptional<std::optional<T>> = true;
template <typename T>
concept HasFields = requires(T& value) {
    fieldsOf(value);
};
template <typename T>
concept HasNamedFields = requires(T& value, void (*field)(const char*, ...)) {
    visitFields(value, field);
};

template <typename T>
Json pack(const T& value) {
    Json list = Json::array();
    if constexpr (HasFields<T>) {
        std::apply([&](const auto&... field) { (list.push_back(pack(field)), ...); }, fieldsOf(const_cast<T&>(value)));
    } else if constexpr (HasNamedFields<T>) {
        const auto packField = [&](const char* /*name*/, const auto& field) { list.push_back(pack(field)); };
        visitFields(value, packField);
    } else if constexpr (isVector<T>) {
        for (const auto& element : value) {
            list.push_back(pack(element));
        }
    } else if constexpr (isOptional<T>) {
        return value ? pack(*value) : Json();
    } else {
        return Json(value);
    }
    return list;
}

template <typename T>
void unpack(const Json& json, T& value) {
    if constexpr (HasFields<T>) {
        std::size_t index = 0;
        std::apply([&](auto&... field) { (unpack(json.at(index++), field), ...); }, fieldsOf(value));
    } else if constexpr (HasNamedFields<T>) {
        auto unpackField = [&, index = 0](const char* /*name*/, auto& field) mutable {
            unpack(json.at(index++), field);
        };
        visitFields(value, unpackField);
    } else if constexpr (isVector<T>) {
        for (const auto& element : json) {
            unpack(element, value.emplace_back());
        }
    } else if constexpr (isOptional<T>) {
        if (!json.is_null()) {
            value = typename T::value_type{};
            unpack(json, *value);
        }
    } else {
        json.get_to(value);
    }
}

std::string toBytes(const Json& json) {
    std::string bytes;
    Json::to_cbor(json, bytes);
    return bytes;
}

template <typename T>
T fromBytes(std::string_view bytes) {
    T value;
    unpack(Json::from_cbor(bytes), value);
    return value;
}

}  // namespace

std::string encode(const InstrumentRequest& request) {
    return toBytes(pack(request));
}

std::string encode(const InstrumentResponse& response) {
    return toBytes(pack(response));
}

std::string encode(const Phase& phase) {
    return toBytes(pack(phase));
}

std::string encode(const DriverMacros& macros) {
    return toBytes(pack(macros));
}

DriverMacros decodeDriverMacros(std::string_view bytes) {
    return fromBytes<DriverMacros>(bytes);
}

InstrumentRequest decodeRequest(std::string_view bytes) {
    return fromBytes<InstrumentRequest>(bytes);
}

InstrumentResponse decodeResponse(std::string_view bytes) {
    return fromBytes<InstrumentResponse>(bytes);
}

Phase decodePhase(std::string_view bytes) {
    return fromBytes<Phase>(bytes);
}

}  // namespace clcheck
