#include "engine/non_finite/origin_finding.hpp"

#include <fmt/format.h>

#include <cctype>
#include <sstream>

#include "core/support/text.hpp"
#include "diagnose/faults/fault_findings.hpp"
#include "engine/trace/element_name.hpp"

namespace clcheck {
namespace {

const char* nameOfClass(unsigned floatClass) {
    return floatClass == CLC_NAN ? "NaN" : (floatClass == CLC_MINUS_INFINITY ? "-inf" : "inf");
}

std::vector<std::string> watchedOperandsOf(const Makings& makings) {
    std::vector<std::string> operands;
    const std::uint64_t* bits = makings.watchedOperands.data();
    std::istringstream names(makings.site.operandType);
    for (std::string name; names >> name;) {
        std::vector<std::string> lanes(parseElementType(name).value_or(ElementType{}).lanes);
        std::ranges::generate(lanes, [&] { return recordedValueText(*bits++, name); });
        operands.push_back(lanes.size() == 1 ? lanes.front() : fmt::format("({})", fmt::join(lanes, ", ")));
    }
    return operands;
}

std::string makingInWords(const Makings& makings) {
    const std::string& operation = makings.site.operation;
    const std::vector<std::string> operands = watchedOperandsOf(makings);
    const char* result = nameOfClass(makings.watchedClass);
    if (operation.empty()) {
        return fmt::format("{} becomes {} as a `{}`", operands.front(), result,
                           nameOf(parseElementType(makings.site.type).value_or(ElementType{}).scalar));
    }
    return std::isalpha(static_cast<unsigned char>(operation.front())) != 0
               ? fmt::format("{}({}) is {}", operation, fmt::join(operands, ", "), result)
               : fmt::format("{} {} {} is {}", operands.front(), operation, operands.back(), result);
}

std::string helpForMaking(const Makings& makings) {
    const std::string& operation = makings.site.operation;
    const auto mentions = [&](std::string_view part) { return operation.find(part) != std::string::npos; };
    const bool isHalf = makings.site.type.starts_with("half");
    if (operation.empty() || operation.starts_with("convert_")) {
        return fmt::format("{}scale or clamp the value, or keep it in a wider type",
                           isHalf ? "`half` ends at 65,504; " : "");
    }
    if (operation == "/" || mentions("divide") || mentions("recip")) {
        return "test the divisor first, or keep it away from zero";
    }
    if (makings.watchedClass == CLC_NAN || mentions("log") || mentions("rsqrt")) {
        return "guard or clamp the operand, so that the function has a finite value for it";
    }
    return mentions("exp") ? "the result does not fit its type; keep the exponent small, as a softmax does by "
                             "subtracting the largest one"
                           : "the result is not finite in its type; guard or scale the operands, or use a wider type";
}

std::string elementOfValue(const NonFiniteValue& value, const RecordedBuffer& buffer) {
    const ValueGrid grid = valueGridOf(buffer);
    const auto slot = std::ranges::find(grid.slots(), value.byte % grid.elementSize(), &Slot::offset);
    return buffer.name + grid.subscript(value.byte / grid.elementSize()) +
           (slot == grid.slots().end() ? "" : slot->suffix);
}

}  // namespace

Finding findingOfOrigin(const NonFiniteOrigin& origin, const Makings& makings, const NonFiniteValue& value,
                        const Recording& recording) {
    const RecordedBuffer& output = recording.buffers[value.buffer];
    const std::size_t index = origin.example >> CLC_KEY_LAUNCH_SHIFT;
    const RecordedLaunch& launch = recording.launches[index];
    const Rule rule = origin.maker.rule;
    Finding finding = findingOf(rule, makings.site.location,
                                fmt::format("{}, and that reaches `{}`", makingInWords(makings), output.name),
                                rule == Rule::NonFiniteMade ? helpForMaking(makings) : "");
    finding.count = makings.count;
    finding.object = output.name;
    finding.workItem = globalIdOf({launch.range.global, launch.range.offset},
                                  static_cast<std::uint32_t>(origin.example >> CLC_KEY_ITEM_SHIFT));
    std::string whereabouts =
        fmt::format("{} ends up in {}, which is {}", origin.isExampleTested ? "it" : "what this operation makes",
                    elementOfValue(value, output), nameOfClass(value.floatClass));
    if (origin.valueCount > 1) {
        whereabouts +=
            fmt::format("; the operation leads to {} in the outputs", counted(origin.valueCount, "such value"));
    }
    finding.notes.push_back({std::move(whereabouts)});
    if (recording.launches.size() > 1) {
        finding.notes.push_back(
            {fmt::format("it is made in launch {} (`{}`)", recording.numberOf(index), launch.signature.name)});
    }
    return finding;
}

}  // namespace clcheck
