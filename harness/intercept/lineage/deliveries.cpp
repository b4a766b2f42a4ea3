#include "intercept/lineage/deliveries.hpp"

#include <cstring>
#include <deque>

#include "intercept/hooks/intercept.hpp"
#include "intercept/layer/shared_model.hpp"

namespace clcheck::layer {
namespace {

/// The latest comes first. The model's lock guards it.
struct Deliveries : std::deque<DeliveryPointer> {
    void forgetOldest() {
        constexpr std::size_t mostSpans = 1024;
        forgotten.add(back()->addresses.hull());
        forgotten = forgotten.spanCount() > mostSpans ? Region(forgotten.hull()) : std::move(forgotten);
        pop_back();
    }

    Region forgotten;  ///< Holds the addresses of those that had to make room.
};

void addPieces(DataOrigin& origin, const DeliveryPointer& delivery, const Region& wanted, std::size_t start) {
    forEachRun(delivery->addresses, delivery->bytes, [&](Span addresses, Span bytes) {
        wanted.sharedWith(Region(addresses)).forEachSpan([&](Span part) {
            const std::size_t first = bytes.begin + (part.begin - addresses.begin);
            origin.pieces.push_back({delivery, {first, first + part.size()}, part.begin - start});
        });
    });
}

/// Such data can equal that of any earlier read by chance.
bool repeatsOneValue(Span data) {
    constexpr std::size_t widestScalar = 8;
    const auto* bytes = reinterpret_cast<const std::byte*>(data.begin);
    return data.size() <= widestScalar
               ? std::all_of(bytes, bytes + data.size(), [](std::byte byte) { return byte == std::byte{0}; })
               : std::memcmp(bytes, bytes + widestScalar, data.size() - widestScalar) == 0;
}

}  // namespace

void forEachRun(const Region& onHost, const Region& bytes, const std::function<void(Span, Span)>& visit) {
    std::vector<Span> rows = bytes.spans();
    auto row = rows.begin();
    onHost.forEachSpan([&](Span addresses) {
        while (addresses.size() != 0 && row != rows.end()) {
            const std::size_t size = std::min(addresses.size(), row->size());
            visit(Span{addresses.begin, addresses.begin + size}, Span{row->begin, row->begin + size});
            addresses.begin += size;
            row->begin += size;
            row += row->size() == 0 ? 1 : 0;
        }
    });
}

void addDelivery(Delivery delivery, bool hasArrived) {
    constexpr std::size_t mostDeliveries = 256;
    const Model model;
    delivery.hash = hasArrived ? model.blocks().hashOf(delivery.addresses, false) : std::nullopt;
    auto& deliveries = processWide<Deliveries>();
    // A few to one place stay, since the program may have copied each before the next came.
    std::size_t replaced = 0;
    std::erase_if(deliveries, [&](const DeliveryPointer& earlier) {
        constexpr std::size_t mostForOnePlace = 4;
        return earlier->addresses.hull() == delivery.addresses.hull() &&
               (!earlier->hash || ++replaced > mostForOnePlace);
    });
    deliveries.push_front(std::make_shared<const Delivery>(std::move(delivery)));
    if (deliveries.size() > mostDeliveries) {
        deliveries.forgetOldest();
    }
}

bool forgetOldestDelivery() {
    const Model model;
    auto& deliveries = processWide<Deliveries>();
    if (deliveries.empty()) {
        return false;
    }
    deliveries.forgetOldest();
    return true;
}

void forgetDeliveriesSince(std::uint64_t order) {
    const Model model;
    std::erase_if(processWide<Deliveries>(), [&](const DeliveryPointer& delivery) { return delivery->order > order; });
}

DataOrigin originOfData(Span data, bool mayBeAnything) {
    const Model model;
    const auto& deliveries = processWide<Deliveries>();
    DataOrigin origin;
    Region wanted(data);
    for (const DeliveryPointer& delivery : deliveries) {
        if (wanted.empty() || !delivery->addresses.hull().overlaps(data) ||
            wanted.sharedWith(delivery->addresses).empty()) {
            continue;
        }
        if (delivery->hash ? delivery->hash == model.blocks().hashOf(delivery->addresses, false)
                           : !mayBeAnything || delivery->addresses.hull() == data) {
            addPieces(origin, delivery, wanted, data.begin);
        } else if (delivery->addresses.hull() == data) {
            origin.overwritten = delivery;
        }
        wanted.remove(delivery->addresses);
    }
    origin.isPartlyForgotten = !wanted.sharedWith(deliveries.forgotten).empty();
    if (!origin.pieces.empty() || mayBeAnything) {
        return origin;
    }
    const auto hash = model.blocks().hashOf(Region(data), true);
    const auto equal =
        std::ranges::find(deliveries, hash, [](const DeliveryPointer& delivery) { return delivery->hash; });
    if (equal != deliveries.end() && (equal == deliveries.begin() || !repeatsOneValue(data))) {
        origin.isPartlyForgotten = false;
        addPieces(origin, *equal, (*equal)->addresses, (*equal)->addresses.hull().begin);
    }
    return origin;
}

}  // namespace clcheck::layer
