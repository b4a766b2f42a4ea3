#include "intercept/objects/written_map.hpp"

#include <optional>

#include "driver/commands/fill.hpp"

namespace clcheck::layer {
namespace {

constexpr std::size_t fewRows = 4;

/// The step of the region as rows of that size, if it can be seen so.
std::optional<std::size_t> stepFor(const Region& region, std::size_t rowBytes) {
    const Rows* rows = region.rows();
    if (rows == nullptr || (rows->count > 1 && rows->first.size() != rowBytes)) {
        return std::nullopt;
    }
    return rows->count == 1 ? rowBytes : rows->step;
}

/// Drivers want the whole of the last row to lie within the buffer, so that row is copied by itself.
bool copyRectangle(QueuePlace& place, const cl::Buffer& source, const Region& from, const cl::Buffer& target,
                   const Region& to) {
    const std::size_t rows = std::max(from.spanCount(), to.spanCount());
    const std::size_t rowBytes = from.byteCount() / rows;
    const auto fromStep = stepFor(from, rowBytes);
    const auto toStep = stepFor(to, rowBytes);
    if (rows <= fewRows || !fromStep || !toStep || (source() == target() && fromStep != toStep)) {
        return false;
    }
    const auto origin = [](const Region& region, std::size_t step) {
        return Triple{region.hull().begin % step, region.hull().begin / step, 0};
    };
    cl::Event copied;
    place.queue.enqueueCopyBufferRect(source, target, origin(from, *fromStep), origin(to, *toStep),
                                      Triple{rowBytes, rows - 1, 1}, *fromStep, 0, *toStep, 0, &place.waitFor, &copied);
    place.follow(copied);
    cl::Event last;
    place.queue.enqueueCopyBuffer(source, target, from.hull().end - rowBytes, to.hull().end - rowBytes, rowBytes,
                                  &place.waitFor, &last);
    place.follow(last);
    return true;
}

}  // namespace

void fillMap(QueuePlace& place, const cl::Buffer& map, const Region& region, cl_uchar mark) {
    if (region.rows() != nullptr && region.spanCount() > fewRows) {
        const cl::Buffer marks(map.getInfo<CL_MEM_CONTEXT>(), CL_MEM_READ_WRITE, region.byteCount());
        place.follow(fillBytes(place.queue, marks, 0, region.byteCount(), mark, place.waitFor));
        copyMap(place, marks, Region(Span{0, region.byteCount()}), map, region);
        return;
    }
    region.forEachSpan(
        [&](Span span) { place.follow(fillBytes(place.queue, map, span.begin, span.size(), mark, place.waitFor)); });
}

void copyMap(QueuePlace& place, const cl::Buffer& source, const Region& from, const cl::Buffer& target,
             const Region& to) {
    if (from.empty() || copyRectangle(place, source, from, target, to)) {
        return;
    }
    std::vector<Span> targets = to.spans();
    auto next = targets.begin();
    from.forEachSpan([&](Span span) {
        while (span.size() != 0 && next != targets.end()) {
            const std::size_t size = std::min(span.size(), next->size());
            cl::Event copied;
            place.queue.enqueueCopyBuffer(source, target, span.begin, next->begin, size, &place.waitFor, &copied);
            place.follow(copied);
            span.begin += size;
            next->begin += size;
            next += next->size() == 0 ? 1 : 0;
        }
    });
}

}  // namespace clcheck::layer
