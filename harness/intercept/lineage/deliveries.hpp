#pragma once

#include "intercept/lineage/lineage.hpp"

// Remembers which of the host's memory has come from which buffer.
namespace clcheck::layer {

/// A read or a map, or a launch on memory that the host can reach.
struct Delivery {
    Region addresses;
    Region bytes;  ///< Within the storage; as many as the addresses.
    std::size_t storage = 0;
    std::size_t storageSize = 0;
    Lineage lineage;  ///< As it was then.
    std::string function;
    Location site;
    std::uint64_t order = LineageStep::nextOrder();
    std::optional<std::uint64_t> hash;  ///< Unless the data had yet to arrive.
    std::optional<ElementType> pixel;   ///< Of an image.
};

using DeliveryPointer = std::shared_ptr<const Delivery>;

/// Calls `visit(addresses, bytes)` for each run that is unbroken on both sides.
void forEachRun(const Region& onHost, const Region& bytes, const std::function<void(Span, Span)>& visit);

void addDelivery(Delivery delivery, bool hasArrived);
/// False when there is none.
bool forgetOldestDelivery();
/// `order` is from LineageStep::nextOrder.
void forgetDeliveriesSince(std::uint64_t order);

/// A run of bytes that has come in one piece.
struct DeliveredPiece {
    DeliveryPointer delivery;
    Span bytes;              ///< Within the storage.
    std::size_t offset = 0;  ///< Within the data that was asked about.
};

struct DataOrigin {
    std::vector<DeliveredPiece> pieces;  ///< The latest first. They need not cover all of the data.
    DeliveryPointer overwritten;         ///< Without pieces: one to this very memory, which has changed since.
    bool isPartlyForgotten = false;  ///< What the pieces leave out may have come from reads that are no longer known.

    /// The one that names the data. Null when nothing is known.
    [[nodiscard]] const Delivery* main() const {
        return (pieces.empty() ? overwritten : pieces.front().delivery).get();
    }
};

/// By the addresses, or else as a whole copy of what was delivered elsewhere. The data must be readable.
/// With `mayBeAnything`, the program has not said that it comes from a buffer, and it may be a reference that equals an
/// earlier result. So equal contents alone are not enough, and an address alone must fit exactly.
DataOrigin originOfData(Span data, bool mayBeAnything);

}  // namespace clcheck::layer
