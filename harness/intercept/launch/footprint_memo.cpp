#include "intercept/launch/footprint_memo.hpp"

#include <fmt/format.h>

namespace clcheck::layer {

std::string FootprintMemo::keyOf(const KernelSignature& kernel, const std::vector<Argument>& arguments,
                                 const Range& range, const std::vector<std::size_t>& recorded) {
    // Below this, a second build without footprints would cost more than it saves.
    constexpr std::size_t cheapBytes = 64 << 10;
    if (recorded.empty() || kernel.effects.accessesDependOnData) {
        return {};
    }
    const LaunchShape shape(kernel, arguments, range);
    std::string key =
        fmt::format("{} {} {} {} {}", fmt::join(recorded, ","), range.dimensions, fmt::join(range.global, ","),
                    fmt::join(range.offset, ","), fmt::join(range.local.value_or(decltype(range.global){}), ","));
    std::size_t bytes = 0;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const auto extent = footprintExtent(shape, index);
        const AddressedMemory* block = addressedIn(arguments[index]);
        bytes += extent[0] * extent[1] * extent[2];
        key += fmt::format(" {}+{}:", fmt::join(extent, ","), block == nullptr ? 0 : block->start);
        if (const auto* value = std::get_if<ValueArgument>(&arguments[index])) {
            key.append(reinterpret_cast<const char*>(value->bytes.data()), value->bytes.size());
        }
        if (std::holds_alternative<SamplerArgument>(arguments[index])) {
            return {};
        }
    }
    return bytes <= cheapBytes ? "" : key;
}

std::shared_ptr<const std::vector<TouchedMemory>> FootprintMemo::recall(const std::string& key) const {
    const std::lock_guard lock(mutex_);
    const auto entry = known_.find(key);
    return entry == known_.end() ? nullptr : entry->second;
}

void FootprintMemo::remember(const std::string& key, const std::vector<TouchedMemory>& footprints) {
    constexpr std::size_t mostLaunches = 256;
    constexpr std::size_t mostSpans = 1 << 20;
    const std::lock_guard lock(mutex_);
    if (known_.size() >= mostLaunches || spans_ > mostSpans) {
        known_.clear();
        spans_ = 0;
    }
    if (!key.empty() && known_.emplace(key, std::make_shared<std::vector<TouchedMemory>>(footprints)).second) {
        for (const TouchedMemory& part : footprints) {
            spans_ += part.spans.size();
        }
    }
}

}  // namespace clcheck::layer
