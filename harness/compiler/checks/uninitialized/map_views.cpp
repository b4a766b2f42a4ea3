#include "compiler/checks/uninitialized/map_views.hpp"

#include <bit>

#include "compiler/analysis/shadow_plan.hpp"
#include "compiler/analysis/value_types.hpp"

namespace clcheck {
namespace {

int mapShift(const Object& object) {
    return shadowSpace(object) == AddressSpace::Global ? 0 : std::countr_zero(object.mapGranule);
}

std::vector<Piece> dataPieces(const Rewriter& rewriter, const Place& place) {
    if (place.laneSize != 0 || place.size != sizeOf(rewriter.context, place.type)) {
        return touchedPieces(place);
    }
    std::vector<Piece> pieces;
    std::uint64_t start = 0;
    for (const auto& [gap, size] : paddingOf(rewriter.context, place.type)) {
        pieces.push_back({start, gap - start});
        start = gap + size;
    }
    if (start != 0 && start != place.size) {
        pieces.push_back({start, place.size - start});
    }
    return pieces.empty() ? touchedPieces(place) : pieces;
}

}  // namespace

std::string MapView::entry(std::uint64_t byte) const {
    Offset moved = offset;
    moved.constant += static_cast<std::int64_t>(byte);
    return fmt::format("{} + ({} >> {})", map, moved.text(), shift);
}

std::string MapView::call(std::string_view function, std::uint64_t byte, std::uint64_t bytes,
                          const std::string& last) const {
    return fmt::format("clc_{}_{}({}, {} >> {}{}{})", function, nameOf(space), entry(byte), bytes, shift,
                       last.empty() ? "" : ", ", last);
}

std::vector<MapView> mapViews(const Rewriter& rewriter, const Provenance& origin) {
    std::map<AddressSpace, std::vector<unsigned>> mapped;
    for (const unsigned id : origin.targets.objects) {
        if (rewriter.objects[id].hasWrittenMap) {
            mapped[shadowSpace(rewriter.objects[id])].push_back(id);
        }
    }
    std::vector<MapView> views;
    views.reserve(mapped.size());
    for (const auto& [space, ids] : mapped) {
        const std::string map = origin.choose(ids, [](unsigned id) { return fmt::format("clc->map{}", id); });
        // A buffer loses its map once it is wholly written, and that must not cost another build.
        const std::string exists = space == AddressSpace::Global ? map + " != 0" : "";
        const std::string applies = allOf({origin.isAmong(ids), exists});
        views.push_back(
            {space, applies.empty() ? "" : "(" + applies + ")", map,
             origin.choose(ids, [&](unsigned id) { return std::to_string(mapShift(rewriter.objects[id])); }),
             origin.offset});
    }
    return views;
}

std::optional<MapView> mapViewOf(const Rewriter& rewriter, const clang::VarDecl* variable) {
    const auto id = rewriter.objects.ofVariable(variable);
    if (!id || !rewriter.objects[*id].hasWrittenMap || rewriter.objects[*id].space != AddressSpace::Private) {
        return std::nullopt;
    }
    return mapViews(rewriter, {.targets = {.objects = {*id}}}).front();
}

std::vector<Piece> touchedPieces(const Place& place) {
    if (place.laneSize == 0) {
        return {{0, place.size, place.alignment >= place.size && !place.mayBeMisaligned()}};
    }
    std::vector<Piece> pieces;
    pieces.reserve(place.lanes.size());
    for (const unsigned lane : place.lanes) {
        pieces.push_back(
            {std::uint64_t{lane} * place.laneSize, place.laneSize, !place.isPacked && !place.mayBeMisaligned()});
    }
    return pieces;
}

std::vector<Piece> lanePieces(const Rewriter& rewriter, const Place& place) {
    const unsigned lanes = rewriter.elementType(place.type).value_or(ElementType{}).lanes;
    if (place.laneSize != 0 || lanes == 1) {
        return touchedPieces(place);
    }
    // vload3 touches three lanes, and a 3-vector has room for four.
    const std::uint64_t size = place.size / (lanes == 3 && place.size % 3 != 0 ? 4 : lanes);
    std::vector<Piece> pieces;
    for (unsigned lane = 0; lane < lanes; ++lane) {
        pieces.push_back({lane * size, size});
    }
    return pieces;
}

std::string isWhollyWritten(const Rewriter& rewriter, const MapView& view, const Place& place) {
    std::vector<std::string> conditions;
    for (const Piece& piece : dataPieces(rewriter, place)) {
        conditions.push_back(view.call("all_written", piece.start, piece.size, piece.isAligned ? "true" : "false"));
    }
    return conditions.empty() ? "true" : "(" + allOf(conditions) + ")";
}

}  // namespace clcheck
