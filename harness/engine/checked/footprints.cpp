#include "engine/checked/footprints.hpp"

#include <algorithm>
#include <map>

#include "runtime/layout.h"

namespace clcheck {

std::array<std::size_t, 3> footprintExtent(const LaunchShape& shape, std::size_t argument) {
    const auto* image = std::get_if<ImageArgument>(&shape.arguments[argument]);
    return image != nullptr ? image->extent() : std::array<std::size_t, 3>{shape.placements[argument].size, 1, 1};
}

std::vector<TouchedMemory> decodeFootprint(std::span<const std::uint8_t> marks, std::size_t argument,
                                           const std::vector<Location>& sites) {
    std::vector<TouchedMemory> touched;
    for (const bool isWrite : {false, true}) {
        const auto side = isWrite ? marks.last(marks.size() / 2) : marks.first(marks.size() / 2);
        std::map<std::uint8_t, std::vector<Span>> bySite;
        for (auto begin = side.begin(), end = begin; begin != side.end(); begin = end) {
            end = std::find_if(begin, side.end(), [&](std::uint8_t mark) { return mark != *begin; });
            if (*begin != 0) {
                bySite[*begin].push_back(
                    {static_cast<std::size_t>(begin - side.begin()), static_cast<std::size_t>(end - side.begin())});
            }
        }
        for (auto& [mark, spans] : bySite) {
            const bool isKnown = mark < CLC_LAST_FOOTPRINT_MARK && mark <= sites.size();
            touched.push_back({argument, isWrite, std::move(spans), isKnown ? sites[mark - 1] : Location{}});
        }
    }
    return touched;
}

}  // namespace clcheck
