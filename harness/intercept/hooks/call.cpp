#include "intercept/hooks/call.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "intercept/callbacks/held_callbacks.hpp"
#include "intercept/callbacks/queue_blockers.hpp"
#include "intercept/hooks/initialisation.hpp"
#include "intercept/hooks/intercept.hpp"
#include "intercept/hooks/queues.hpp"
#include "intercept/journal/journal_hooks.hpp"
#include "intercept/launch/deferred_launches.hpp"
#include "intercept/layer/settings.hpp"
#include "intercept/lineage/command_lineage.hpp"
#include "intercept/non_finite/derivations.hpp"
#include "intercept/non_finite/sightings.hpp"
#include "intercept/process/call_stack.hpp"
#include "intercept/process/watchpoints.hpp"
#include "intercept/rules/lifetime_rules.hpp"

namespace clcheck::layer {
namespace {

struct CallsOfThread {
    ThreadCalls calls{settings().openCalls.get()};
};

}  // namespace

Call::Call(std::string_view function, std::optional<host::ObjectType> creates)
    : function_(function),
      creates_(creates),
      openCalls_(perThread<CallsOfThread>().calls),
      outerCall_(openCalls_.exchange({function})),
      isWork_(!function.starts_with("clGet") && function != "clFlush") {
    if (isWork_) {
        thread_.beginWork();
    }
    if (function.starts_with("clEnqueue")) {
        request_.emplace().function = function;
        noteEnqueuingThread();
    }
}

Call::~Call() {
    if (isWork_) {
        thread_.endWork();
    }
    thread_.endCall();
    openCalls_.exchange(outerCall_);
}

void Call::markAsWait() {
    isWait_ = true;
    if (std::exchange(isWork_, false)) {
        thread_.endWork();
    }
}

bool Call::isHeldUp() const {
    const Model model;
    return attempt_.predecessors.isBlocked();
}

cl::CommandQueue Call::queue() const {
    return cl::CommandQueue(static_cast<cl_command_queue>(const_cast<void*>(request_->queue)), true);
}

std::optional<std::vector<cl::Event>> Call::waitList() const try {
    if ((*waitCount_ == 0) != (*waitList_ == nullptr)) {
        return std::nullopt;
    }
    std::vector<cl::Event> events;
    for (cl_event event : std::span(*waitList_, *waitCount_)) {
        if (events.emplace_back(event, true).getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() < 0) {
            return std::nullopt;
        }
    }
    return events;
} catch (const cl::Error&) {
    return std::nullopt;
}

void Call::followOwnCommand(const cl::Event& event) {
    if (isInOrder(queue())) {
        return;
    }
    std::vector<cl::Event> longer{event};
    for (cl_event listed : std::span(*waitList_, *waitCount_)) {
        longer.emplace_back(listed, true);
    }
    longerWaitList_ = std::move(longer);
    *waitList_ = &longerWaitList_.front()();
    ++*waitCount_;
}

void Call::needEvent() {
    *event_ = *event_ != nullptr ? *event_ : &ownEvent_();
}

host::CallSite Call::site() {
    if (!site_) {
        site_ = currentCallSite();
        openCalls_.exchange({function_, site_->placeholder});
    }
    return *site_;
}

void Call::admit() {
    if (mayMoveData()) {
        judgeWatchedTargets([this] { return site(); });
    }
    if (request_ || creates_) {
        site();
    }
    parent_ = handleCount_ == 0 ? nullptr : handles_[0].handle;
    if (request_) {
        request_->site = site();
        request_->queue = parent_;
        request_->hasEvent = event_ != nullptr && *event_ != nullptr;
        if (const host::HandleArgument& last = handles().back(); last.type == host::ObjectType::Event) {
            request_->waitList = last.handles();
        }
        subject_ = handleCount_ > 1 ? host::addressOf(handles_[1].handle) : 0;
    }
    checkHandles();
}

void Call::checkHandles() {
    const bool releases = function_.starts_with("clRelease");
    std::vector<host::Object> stale;
    const void* context = nullptr;
    bool areMixed = false;
    {
        const Model model;
        for (const host::HandleArgument& argument : handles()) {
            for (const void* handle : argument.handles()) {
                const host::ObjectPointer& object = model.objects().find(handle, argument.type);
                if (object && (releases ? object->references == 0 : !object->mayBeUsed())) {
                    stale.push_back(object->lifetime());
                }
                if (object && object->context != nullptr) {
                    areMixed = areMixed || (context != nullptr && context != object->context);
                    context = object->context;
                }
            }
        }
    }
    for (const host::Object& object : stale) {
        reportStale(object,
                    releases ? extraRelease(object, function_, site()) : useAfterRelease(object, function_, site()));
    }
    // The driver would take the reference of another object that needs this one.
    if (releases && !stale.empty() && !isRefused_) {
        refuse(CL_SUCCESS);
    }
    if (areMixed && stale.empty()) {
        Diagnosis diagnosis(CL_SUCCESS);
        site();
        const Model model;
        diagnoseHandles(diagnosis, handles(), model.objects(), model->failedCreations);
        ifAccepted_ = diagnosis.findingIfAccepted(function_, site().location());
    }
}

void Call::reportStale(const host::Object& object, Finding finding) {
    const Model model;
    usesStaleObject_ = true;
    model.checker().report(std::move(finding));
    if (!object.isAlive() && !model->memory.isStillAllocated(object.handle)) {
        const bool isInWaitList = request_ && object.type == host::ObjectType::Event;
        refuse(isInWaitList ? CL_INVALID_EVENT_WAIT_LIST : invalidStatusOf(object.type));
    }
}

/// Some drivers crash on a null handle or list, where they should return a code.
void Call::announceIfFatal() {
    const auto isSuspect = [](const host::HandleArgument& argument) {
        return argument.isList ? argument.list == nullptr && argument.count != 0
                               : argument.handle == nullptr && argument.type != host::ObjectType::Device;
    };
    if (std::ranges::any_of(handles(), isSuspect)) {
        site();
        const Model model;
        Diagnosis diagnosis(CL_SUCCESS);
        diagnoseHandles(diagnosis, handles(), model.objects(), model->failedCreations);
        lastWords_ = model->record({.finding = diagnosis.findingIfFatal(function_, site().location()),
                                    .standing = HostRecord::Standing::Ignored,
                                    .isLastWords = true});
    }
}

void Call::begin() {
    announceIfFatal();
    if (request_) {
        attempt_ = Model().checker().begin(*request_);
        if (attempt_.launch) {
            openCalls_.noteLaunch(attempt_.command->kernel);
            witness_ = LaunchWitness(std::move(attempt_.launch));
        }
    }
    const auto own = attempt_.command && isHeldUp() ? std::make_unique<OwnEvents>() : nullptr;
    if (request_ && !request_->touches.empty()) {
        contained([&] { journalCommand(*this); });
        contained([&] { addCommandToLineage(*this); });
        contained([&] { deriveByCommand(*this); });
        contained([&] { followWrites(*this); });
    }
    if (beforeDriver) {
        beforeDriver();
    }
    if (own && !own->events.empty()) {
        deferLaunch(queue(), own->events.back(), own->events.back(), [kept = own->events] {});
    }
    if (request_ && request_->isBlocking) {
        markAsWait();
    }
}

void Call::end(cl_int status, void* result) {
    if (lastWords_ != nullptr) {
        Model()->log.withdraw(*lastWords_);
    }
    for (const auto& work : std::exchange(afterDriver_, {})) {
        contained([&] { work(status); });
    }
    beforeDriver = nullptr;
    if (isWait_) {
        collectAfterWaiting();
    }
    if ((request_ || creates_ || subject_ || ifAccepted_) && !isRefused_) {
        contained([&] { updateModel(status, result); });
    }
    if (status == CL_SUCCESS && onSuccess && !isRefused_) {
        onSuccess(result);
    } else if (status != CL_SUCCESS && !usesStaleObject_ && !isRefused_) {
        reportFailure(status, result);
    }
    contained(recordSightings);
    // These may hold the last references to parts of the model.
    if (request_) {
        const Model model;
        request_.reset();
        attempt_ = {};
        onSuccess = nullptr;
        onFailure = nullptr;
    }
    if (isWait_) {
        deliverAwaitedCallbacks();
    }
    if (mayMoveData()) {
        resumeWatching();
    }
}

void Call::updateModel(cl_int status, void* result) {
    const Model model;
    host::ObjectTable& objects = model.objects();
    if (status == CL_SUCCESS) {
        model.checker().report(ifAccepted_);
    }
    if (creates_ && result != nullptr && !isCreationLeft_) {
        objects.create(*creates_, result, site(), objects.find(parent_));
    }
    if (request_) {
        witness_ = {};
        model.checker().end(*request_, attempt_, status == CL_SUCCESS);
        if (status == CL_SUCCESS && request_->hasEvent) {
            const auto& event = objects.create(host::ObjectType::Event, **event_, site(), objects.find(parent_));
            if (attempt_.command) {
                event->details = attempt_.command;
            }
        }
    }
    if (status == CL_SUCCESS && subject_ && !model->ignoredFailures.empty()) {
        const auto [first, last] = model->ignoredFailures.equal_range({function_, *subject_});
        std::for_each(first, last, [&](const auto& entry) { model->log.markNoticed(*entry.second); });
        model->ignoredFailures.erase(first, last);
    }
}

void Call::reportFailure(cl_int status, void* result) {
    site();
    Diagnosis diagnosis(status);
    std::string arguments;
    for (unsigned index = 0; index < count_; ++index) {
        const bool isNull = isPointer_[index] && values_[index] == 0;
        arguments += index == 0 ? "(" : ", ";
        arguments += isNull ? "null" : fmt::format(fmt::runtime(isPointer_[index] ? "{:#x}" : "{}"), values_[index]);
    }
    diagnosis.setArguments(arguments + ")");
    {
        const Model model;
        diagnoseHandles(diagnosis, handles(), model.objects(), model->failedCreations);
    }
    if (onFailure) {
        contained([&] { onFailure(diagnosis, result); });
    }
    using Standing = HostRecord::Standing;
    const bool isProbe =
        isProbe_ || status == CL_DEVICE_NOT_FOUND || (function_.starts_with("clGet") && !diagnosis.isExplained());
    const Model model;
    HostRecord* record =
        model->record({.finding = diagnosis.finding(function_, site().location()),
                       .sources = std::move(diagnosis.sources),
                       .standing = subject_ ? Standing::Ignored : (isProbe ? Standing::Probe : Standing::Noticed)});
    if (record != nullptr && subject_ && record->finding.count == 1) {
        model->ignoredFailures.emplace(std::pair(function_, *subject_), record);
    }
    if (record != nullptr && status == CL_DEVICE_NOT_FOUND) {
        model->vainSearches.insert(record);
    }
    if (creates_) {
        model->failedCreations[*creates_] = site();
    }
}

}  // namespace clcheck::layer
