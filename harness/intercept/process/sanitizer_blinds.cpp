#include "intercept/process/sanitizer_blinds.hpp"

#include <utility>

// Weak, so they are null in a process without the sanitizer.
// NOLINTBEGIN(readability-identifier-naming): the sanitizers' own.
extern "C" {
[[gnu::weak]] void AnnotateIgnoreWritesBegin(const char* file, int line);
[[gnu::weak]] void AnnotateIgnoreWritesEnd(const char* file, int line);
[[gnu::weak]] void AnnotateIgnoreSyncBegin(const char* file, int line);
[[gnu::weak]] void AnnotateIgnoreSyncEnd(const char* file, int line);
[[gnu::weak]] void __lsan_disable();
[[gnu::weak]] void __lsan_enable();
}
// NOLINTEND(readability-identifier-naming)

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define CLCHECK_IS_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define CLCHECK_IS_SANITIZED
#endif
#endif

namespace clcheck::layer {
namespace {

/// A layer that is itself built with a sanitizer is meant to be seen.
template <typename... Arguments>
void tellSanitizer([[maybe_unused]] void (*function)(Arguments...)) {
#ifndef CLCHECK_IS_SANITIZED
    if (function != nullptr) {
        function(Arguments{}...);
    }
#endif
}

}  // namespace

bool HiddenWork::setHidden(bool isHidden) {
    thread_local bool isNowHidden = false;
    if (isHidden != isNowHidden) {
        // ThreadSanitizer then ignores reads too.
        tellSanitizer(isHidden ? AnnotateIgnoreWritesBegin : AnnotateIgnoreWritesEnd);
        tellSanitizer(isHidden ? __lsan_disable : __lsan_enable);
    }
    return std::exchange(isNowHidden, isHidden);
}

HiddenOrder::HiddenOrder() {
    tellSanitizer(AnnotateIgnoreSyncBegin);
}

HiddenOrder::~HiddenOrder() {
    tellSanitizer(AnnotateIgnoreSyncEnd);
}

}  // namespace clcheck::layer
