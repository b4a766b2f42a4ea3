#pragma once

#include "compiler/rewrite/rewriter.hpp"

namespace clcheck {

/// The entries of a map of written memory, from some byte of its object on.
struct MapView {
    AddressSpace space = AddressSpace::Private;
    std::string applies;  ///< Whether the access is to this map; empty when that is certain.
    std::string map;
    std::string shift;  ///< From bytes to entries.
    Offset offset;

    [[nodiscard]] std::string entry(std::uint64_t byte = 0) const;
    /// A call of the runtime's function for this address space, on so many bytes and with one more argument.
    [[nodiscard]] std::string call(std::string_view function, std::uint64_t byte, std::uint64_t bytes,
                                   const std::string& last = {}) const;
};

/// One for each address space in which the objects have maps.
std::vector<MapView> mapViews(const Rewriter& rewriter, const Provenance& origin);
/// Empty unless the variable is private and has a map.
std::optional<MapView> mapViewOf(const Rewriter& rewriter, const clang::VarDecl* variable);

struct Piece {
    std::uint64_t start = 0;
    std::uint64_t size = 0;
    bool isAligned = false;  ///< To its size.
};

/// The bytes that an access touches.
std::vector<Piece> touchedPieces(const Place& place);
/// Those of each lane of the value, or of the whole if it has no lanes.
std::vector<Piece> lanePieces(const Rewriter& rewriter, const Place& place);
/// A condition that holds when all that the place holds, padding aside, is plainly written.
std::string isWhollyWritten(const Rewriter& rewriter, const MapView& view, const Place& place);

}  // namespace clcheck
