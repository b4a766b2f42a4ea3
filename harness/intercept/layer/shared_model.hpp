#pragma once

#include <mutex>
#include <set>

#include "intercept/failures/handles.hpp"
#include "intercept/process/process_memory.hpp"
#include "intercept/process/sanitizer_blinds.hpp"
#include "intercept/rules/checker.hpp"
#include "intercept/session/host_log.hpp"

namespace clcheck::layer {

/// The model of this process.
struct SharedModel {
    SharedModel();

    /// Leaves out what the user does not ask for. Returns the finding's record, if it has one.
    HostRecord* record(const HostRecord& record);

    HiddenMutex<std::recursive_mutex> mutex;
    unsigned lockDepth = 0;
    ProcessMemory memory;
    host::Checker checker;
    HostLog log;
    host::FailedCreations failedCreations;
    /// Questions for a device that a platform lacks. They are forgotten once another has one.
    std::set<HostRecord*> vainSearches;
    /// Calls that failed and have not been made good, by their function and what they were about.
    std::multimap<std::pair<std::string_view, std::uintptr_t>, HostRecord*> ignoredFailures;
    std::set<const std::string*> unwrittenReadSites;
};

/// Locks the model. While one exists, call neither the driver nor `currentCallSite`: callbacks need the lock too.
class Model {
public:
    Model();
    /// Destroys the attachments of the objects that have died, once the lock is free.
    ~Model();
    Model(const Model&) = delete;
    Model& operator=(const Model&) = delete;

    SharedModel* operator->() const { return &shared_; }
    [[nodiscard]] host::Checker& checker() const { return shared_.checker; }
    [[nodiscard]] host::ObjectTable& objects() const { return shared_.checker.objects(); }
    [[nodiscard]] host::HostBlocks& blocks() const { return shared_.checker.blocks(); }

private:
    HiddenWork hidden_{true};
    SharedModel& shared_;
    std::unique_lock<HiddenMutex<std::recursive_mutex>> lock_;
};

/// A copy, which can be used without the lock.
template <typename Details>
std::optional<Details> detailsOf(const void* handle) {
    const Model model;
    const auto* details = model.objects().detailsOf<Details>(handle);
    return details == nullptr ? std::nullopt : std::optional(*details);
}

/// An attachment's class names the type of object that has it, as `owner`. Null if the object has none.
template <typename Attachment>
std::shared_ptr<Attachment> attachmentOf(const void* handle) {
    const Model model;
    const host::ObjectPointer& object = model.objects().find(handle, Attachment::owner);
    return object ? std::static_pointer_cast<Attachment>(object->attachment) : nullptr;
}

/// Makes it if the object is alive and has none yet.
template <typename Attachment, typename... Arguments>
std::shared_ptr<Attachment> attach(const void* handle, Arguments&&... arguments) {
    const Model model;
    const host::ObjectPointer& object = model.objects().find(handle, Attachment::owner);
    if (object && object->isAlive() && !object->attachment) {
        object->attachment = std::make_shared<Attachment>(std::forward<Arguments>(arguments)...);
    }
    return attachmentOf<Attachment>(handle);
}

template <typename Attachment>
std::vector<std::shared_ptr<Attachment>> allAttachments() {
    const Model model;
    std::vector<std::shared_ptr<Attachment>> found;
    for (const auto& [handle, object] : model.objects().all()) {
        if (object->type == Attachment::owner && object->attachment) {
            found.push_back(std::static_pointer_cast<Attachment>(object->attachment));
        }
    }
    return found;
}

}  // namespace clcheck::layer
