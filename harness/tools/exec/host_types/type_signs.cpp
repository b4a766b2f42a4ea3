#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "core/data/number.hpp"
#include "core/support/text.hpp"
#include "tools/exec/host_types/type_mismatch.hpp"

namespace clcheck {
namespace {

/// People write numbers with few digits, and hardly any other bits are such a float.
bool isRoundFloat(Number number, Scalar scalar) {
    constexpr Number ordinary = 1e9;
    const double rounded = std::strtod(fmt::format("{:.4g}", static_cast<double>(number)).c_str(), nullptr);
    return std::abs(number) < ordinary && std::abs(number) > 1 / ordinary &&
           number == (scalar == Scalar::Float ? static_cast<float>(rounded) : rounded);
}

std::optional<Suspect> signInBits(const TypeMeeting& meeting) {
    const Parameter& parameter = meeting.parameter;
    const std::size_t size = parameter.type.element ? sizeOf(parameter.type.element->scalar) : 0;
    if (size < sizeof(float) || meeting.data.size < size || meeting.data.sample.size() < size ||
        parameter.use == ValueUse::None || parameter.use == ValueUse::TakesBits) {
        return std::nullopt;
    }
    const Scalar floating = size == sizeof(float) ? Scalar::Float : Scalar::Double;
    const Number asFloat = loadNumber(floating, meeting.data.sample.data());
    const auto asInteger = static_cast<std::int64_t>(
        loadNumber(size == sizeof(float) ? Scalar::Int : Scalar::Long, meeting.data.sample.data()));
    // Below this, the bits are those of a denormal number or of a NaN that no operation gives.
    const std::int64_t smallInteger = std::int64_t{1} << (size == sizeof(float) ? 22 : 51);
    Suspect suspect{.location = meeting.data.call, .strength = Strength::Strong};
    if (isFloating(parameter.type.element->scalar)) {
        suspect.message =
            fmt::format("`{} {}` is given {:g}, which has the bits of the integer {}", parameter.type.spelling,
                        parameter.name, static_cast<double>(asFloat), grouped(asInteger));
        suspect.help = "the host may pass an integer here; OpenCL converts no argument";
        const bool isSmall = asInteger != 0 && asInteger > -smallInteger && asInteger < smallInteger;
        return isSmall ? std::optional(suspect) : std::nullopt;
    }
    suspect.message = fmt::format("`{} {}` is given {}, which has the bits of the {} {:g}", parameter.type.spelling,
                                  parameter.name, grouped(asInteger), nameOf(floating), static_cast<double>(asFloat));
    suspect.help = fmt::format("the host may pass a `{}` here; OpenCL converts no argument", nameOf(floating));
    suspect.strength = std::has_single_bit(static_cast<std::uint64_t>(asInteger)) ? Strength::Fair : Strength::Strong;
    return isRoundFloat(asFloat, floating) ? std::optional(suspect) : std::nullopt;
}

std::optional<Suspect> signInSize(const TypeMeeting& meeting) {
    const Parameter& parameter = meeting.parameter;
    const ValueType& type = parameter.type;
    if (type.size == 0 || parameter.isCast || !(parameter.isRead || parameter.isWritten)) {
        return std::nullopt;
    }
    const std::string size = counted(meeting.bufferSize, "byte");
    if (type.element && type.element->lanes == 3 && meeting.bufferSize == meeting.workItems * type.size / 4 * 3) {
        return Suspect{
            .message = fmt::format("`{}` has {}, a packed triple for each work-item, but a `{}` takes the room of 4",
                                   parameter.name, size, type.spelling),
            .location = meeting.data.call,
            .help = "the host may pack its triples; use vload3 and vstore3, or pad each triple",
            .strength = Strength::Strong};
    }
    if (meeting.bufferSize % type.size == 0) {
        return std::nullopt;
    }
    return Suspect{.message = fmt::format("`{}` has {}, which is no whole number of the kernel's `{}` of {}",
                                          parameter.name, size, type.spelling, counted(type.size, "byte")),
                   .location = meeting.data.call,
                   .help = type.element ? "the size may count elements and not bytes, or those of another type"
                                        : "the host's struct may have another layout than the kernel's",
                   .strength = type.element ? Strength::Fair : Strength::Strong};
}

}  // namespace

std::optional<Suspect> signOfOtherType(const TypeMeeting& meeting) {
    if (meeting.handleCreated) {
        return Suspect{.message = fmt::format("`{} {}` is given the handle of a memory object",
                                              meeting.parameter.type.spelling, meeting.parameter.name),
                       .location = meeting.data.call,
                       .help = "the arguments' numbers may be mixed up",
                       .evidence = {Note::pointingAt(*meeting.handleCreated, "the memory object is created here")},
                       .strength = Strength::Strong};
    }
    return meeting.data.passage == Passage::ByValue ? signInBits(meeting) : signInSize(meeting);
}

}  // namespace clcheck
