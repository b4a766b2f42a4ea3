#include "intercept/process/sanitizer_heap.hpp"

#include <array>
#include <string_view>

// Weak, so they are null in a process without the sanitizer.
// NOLINTBEGIN(readability-identifier-naming): the sanitizers' own.
extern "C" {
[[gnu::weak]] const char* __asan_locate_address(void* address, char* name, std::size_t room, void** begin,
                                                std::size_t* size);
[[gnu::weak]] const char* __tsan_locate_address(void* address, char* name, std::size_t room, void** begin,
                                                std::size_t* size);
[[gnu::weak]] int __sanitizer_get_ownership(const volatile void* begin);
}
// NOLINTEND(readability-identifier-naming)

namespace clcheck::layer {

bool hasSanitizerHeap() {
    return (__asan_locate_address != nullptr || __tsan_locate_address != nullptr) &&
           __sanitizer_get_ownership != nullptr;
}

std::optional<Span> sanitizerBlockAt(std::size_t address) {
    if (!hasSanitizerHeap()) {
        return std::nullopt;
    }
    const auto locate = __asan_locate_address != nullptr ? __asan_locate_address : __tsan_locate_address;
    std::array<char, 1> name{};
    void* begin = nullptr;
    std::size_t size = 0;
    const char* region = locate(reinterpret_cast<void*>(address), name.data(), name.size(), &begin, &size);
    const Span span{reinterpret_cast<std::uintptr_t>(begin), reinterpret_cast<std::uintptr_t>(begin) + size};
    // AddressSanitizer also names the nearest block, and one that has been freed.
    const bool isLive = region != nullptr && std::string_view(region) == "heap" && span.contains(address) &&
                        __sanitizer_get_ownership(begin) != 0;
    return isLive ? std::optional(span) : std::nullopt;
}

}  // namespace clcheck::layer
