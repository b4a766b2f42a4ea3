#include "diagnose/compare/unwritten.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "diagnose/compare/mismatch_text.hpp"
#include "diagnose/compare/value_grid.hpp"
#include "runtime/layout.h"

namespace clcheck {
namespace {

/// The first slot with a byte that nothing wrote, or null.
const Slot* firstUnwrittenSlot(const ValueGrid& grid, const std::uint8_t* written) {
    for (const Slot& slot : grid.slots()) {
        const std::uint8_t* end = written + slot.offset + sizeOf(slot.scalar);
        if (std::find(written + slot.offset, end, 0) != end) {
            return &slot;
        }
    }
    return nullptr;
}

}  // namespace

std::optional<Finding> findUnwritten(OutputComparison& output, std::span<const std::uint8_t> writtenMap,
                                     const BufferLayout& layout) {
    const ValueGrid grid(output.actual, layout);
    const std::size_t size = grid.elementSize();
    const std::size_t marksPerElement = size / output.actual.type.size();
    std::uint64_t missing = 0;
    std::size_t last = 0;
    std::string firstName;
    grid.forEachBlock([&](std::size_t first, std::size_t count) {
        if (std::memchr(&writtenMap[first * size], 0, count * size) == nullptr) {
            return;
        }
        for (std::size_t element = first; element < first + count; ++element) {
            const Slot* slot = firstUnwrittenSlot(grid, &writtenMap[element * size]);
            if (slot == nullptr) {
                continue;
            }
            if (missing++ == 0) {
                output.unwritten.resize(output.actual.elementCount());
                const auto bytes = writtenMap.subspan(element * size, size);
                const bool inPart = std::find(bytes.begin(), bytes.end(), 1) != bytes.end();
                firstName = output.name + grid.subscript(element) + (inPart ? slot->suffix : "");
            }
            output.unwritten[element * marksPerElement] = 1;
            last = element;
        }
    });
    if (missing == 0) {
        return std::nullopt;
    }
    Finding finding = findingOf(Rule::UnwrittenOutput, {},
                                "nothing wrote " + shareOfElements(missing, grid.elementCount(), output.name));
    finding.count = missing;
    finding.object = output.name;
    finding.notes.push_back(
        {missing == 1 ? "it is " + firstName
                      : fmt::format("the first is {}, the last {}{}", firstName, output.name, grid.subscript(last))});
    finding.help =
        "check the launch size, the guard and the index; if the kernel is meant to leave elements as they "
        "are, the buffer's role is \"inout\"";
    return finding;
}

bool holdsUnwrittenCopy(const Array& array, std::span<const std::uint8_t> writtenMap, const BufferLayout& layout) {
    const ValueGrid grid(array, layout);
    bool isFound = false;
    grid.forEachBlock([&](std::size_t first, std::size_t count) {
        for (std::size_t element = first; element < first + count && !isFound; ++element) {
            isFound = std::ranges::any_of(grid.slots(), [&](const Slot& slot) {
                const auto tags = writtenMap.subspan(element * grid.elementSize() + slot.offset, sizeOf(slot.scalar));
                return std::ranges::max(tags) >= CLC_FIRST_TAINT_TAG;
            });
        }
    });
    return isFound;
}

}  // namespace clcheck
