#include "intercept/callbacks/context_errors.hpp"

#include <map>
#include <mutex>

#include "intercept/callbacks/queue_blockers.hpp"

namespace clcheck::layer {
namespace {

using ErrorListener = std::pair<ErrorCallback, void*>;

/// They are kept for good, as OpenCL 1.2 does not say when a context is gone.
struct ErrorListeners {
    std::mutex mutex;
    std::map<std::pair<std::uintptr_t, void*>, ErrorListener> all;
};

void CL_CALLBACK tellOfError(const char* message, const void* details, size_t size, void* listener) {
    if (!OwnCalls::active()) {
        const CallbackScope scope;
        const auto& [notify, data] = *static_cast<const ErrorListener*>(listener);
        notify(message, details, size, data);
    }
}

}  // namespace

void relayContextErrors(ErrorCallback& notify, void*& data) {
    if (notify != nullptr) {
        auto& listeners = processWide<ErrorListeners>();
        const std::lock_guard lock(listeners.mutex);
        data = &listeners.all.try_emplace({reinterpret_cast<std::uintptr_t>(notify), data}, notify, data).first->second;
        notify = tellOfError;
    }
}

}  // namespace clcheck::layer
