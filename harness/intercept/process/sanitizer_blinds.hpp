#pragma once

// A sanitizer in the program intercepts the layer's allocations, copies and locks too, but does not see its atomics.
// What it reports must not depend on them.

namespace clcheck::layer {

/// While one says `true`, no sanitizer reports a race on this thread's accesses or a leak of its allocations.
class HiddenWork {
public:
    explicit HiddenWork(bool isHidden) : wasHidden_(setHidden(isHidden)) {}
    ~HiddenWork() { setHidden(wasHidden_); }
    HiddenWork(const HiddenWork&) = delete;
    HiddenWork& operator=(const HiddenWork&) = delete;

private:
    /// Returns what it was before.
    static bool setHidden(bool isHidden);

    bool wasHidden_;
};

/// While one exists, this thread's locks order nothing for ThreadSanitizer.
class HiddenOrder {
public:
    HiddenOrder();
    ~HiddenOrder();
    HiddenOrder(const HiddenOrder&) = delete;
    HiddenOrder& operator=(const HiddenOrder&) = delete;
};

/// For a lock that every call takes, and that would so order all of the program's threads and hide their races. What it
/// guards must be touched only as hidden work.
template <typename Mutex>
class HiddenMutex {
public:
    void lock() {
        const HiddenOrder hidden;
        mutex_.lock();
    }

    void unlock() {
        const HiddenOrder hidden;
        mutex_.unlock();
    }

private:
    Mutex mutex_;
};

}  // namespace clcheck::layer
