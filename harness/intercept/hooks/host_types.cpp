#include "intercept/hooks/host_types.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "intercept/layer/settings.hpp"
#include "intercept/process/caller_state.hpp"
#include "intercept/process/safe_reads.hpp"

namespace clcheck {

/// A buffer may hold one type after another, so each of these holds only until its next change.
struct TypedContents {
    std::shared_ptr<const HostData> given;  ///< What the host has stored, until a launch has been given it.
    Span givenPart;
    std::uint64_t givenVersion = 0;

    const TypeMeeting* writer = nullptr;  ///< It has the kernel and the parameter, and no data.
    std::weak_ptr<const host::Command> writingLaunch;
    Span writtenPart;
    std::size_t workItems = 0;
};

namespace layer {
namespace {

constexpr unsigned mostAtOnePlace = 8;

/// The model's lock guards it.
struct TypeLooks {
    std::map<std::pair<const std::string*, std::uintptr_t>, unsigned> countByPlace;
    std::size_t count = 0;
    std::set<std::shared_ptr<const HostData>> unloggedArguments;
    std::map<const KernelResults*, std::vector<TypeMeeting>> parametersByKernel;

    /// A place is a stack and a `subject`. One in a loop may serve several variables, so it gets several looks.
    bool allow(host::CallSite site, std::uintptr_t subject) {
        const std::size_t mostInAll = settings().session.keepsJournal ? 4096 : 512;
        if (count == mostInAll) {
            return false;
        }
        unsigned& here = countByPlace[{site.placeholder, subject}];
        if (here == mostAtOnePlace) {
            return false;
        }
        ++here;
        ++count;
        return true;
    }

    const std::vector<TypeMeeting>& parametersOf(const WatchedKernel& kernel) {
        const auto [entry, isNew] = parametersByKernel.try_emplace(&kernel.results());
        for (std::size_t index = 0; isNew && index < kernel.signature().parameters.size(); ++index) {
            entry->second.push_back({kernel.name(), kernel.signature().parameters[index]});
        }
        return entry->second;
    }
};

bool wantsHostTypes() {
    static const bool isWanted = settings().session.checks.has(Kind::Reinterpretation);
    return isWanted;
}

bool mayLookAt(host::CallSite site, std::uintptr_t subject = 0) {
    const Model model;
    return processWide<TypeLooks>().allow(site, subject);
}

/// From the start and from the middle, since many arrays begin with zeros.
std::vector<std::byte> sampleOf(std::uintptr_t address, std::size_t size) {
    constexpr std::size_t piece = 256;
    auto sample = readSafely<std::byte>(address, size < 2 * piece ? size : piece);
    if (size >= 2 * piece) {
        const auto middle = readSafely<std::byte>(address + size / (2 * piece) * piece, piece);
        sample.insert(sample.end(), middle.begin(), middle.end());
    }
    return sample;
}

std::shared_ptr<HostData> lookAt(Passage passage, host::CallSite site, const void* pointer, std::size_t size,
                                 std::size_t sampledSize) {
    auto data = std::make_shared<HostData>(HostData{passage, site.location(), host::addressOf(pointer), size});
    data->sample = sampleOf(data->address, sampledSize);
    addCallerState(*data);
    return data;
}

TypedContents& contentsOf(host::Storage& storage) {
    if (!storage.typedContents) {
        storage.typedContents = std::make_shared<TypedContents>();
    }
    return *storage.typedContents;
}

Span withinStorage(const host::Memory& memory, Span part) {
    return {memory.span.begin + part.begin, memory.span.begin + part.end};
}

void keepGivenData(const void* buffer, Span part, std::shared_ptr<const HostData> data) {
    const Model model;
    if (const auto* memory = model.objects().detailsOf<host::Memory>(buffer)) {
        TypedContents& contents = contentsOf(*memory->storage);
        contents.given = std::move(data);
        contents.givenPart = withinStorage(*memory, part);
        contents.givenVersion = memory->storage->version;
    }
}

void setParts(TypeMeeting& meeting, Span ofHost, Span ofKernel, std::size_t workItems) {
    meeting.bufferSize = ofKernel.size();
    meeting.coversBuffer = ofHost.begin == ofKernel.begin && ofHost.end == ofKernel.end;
    meeting.workItems = workItems;
}

/// Empty unless a kernel was the last to write the buffer, and this call is one to look at.
std::optional<TypeMeeting> meetingOfRead(host::CallSite site, cl_mem buffer, Span part) {
    const Model model;
    const auto* memory = model.objects().detailsOf<host::Memory>(buffer);
    const TypedContents* contents = memory == nullptr ? nullptr : memory->storage->typedContents.get();
    if (contents == nullptr || contents->writer == nullptr || memory->storage->history.empty() ||
        memory->storage->history.back().command != contents->writingLaunch.lock() ||
        !withinStorage(*memory, part).overlaps(contents->writtenPart) ||
        !mayLookAt(site, host::addressOf(contents->writer))) {
        return std::nullopt;
    }
    TypeMeeting meeting = *contents->writer;
    setParts(meeting, withinStorage(*memory, part), contents->writtenPart, contents->workItems);
    return meeting;
}

void logRead(host::CallSite site, cl_mem buffer, Span part, const void* pointer, bool isOver) {
    if (auto meeting = meetingOfRead(site, buffer, part)) {
        meeting->data = *lookAt(Passage::FromBuffer, site, pointer, part.size(), isOver ? part.size() : 0);
        const Model model;
        logMeeting(settings().session.findingFolder(), *meeting);
    }
}

template <typename Work>
void alsoOnSuccess(Call& call, Work work) {
    call.onSuccess = [before = std::move(call.onSuccess), work = std::move(work)](void* result) {
        if (before) {
            before(result);
        }
        work(result);
    };
}

void logArgument(const TypeMeeting& parameter, const host::LaunchArgument& argument) {
    const auto& origin = argument.value->origin;
    if (origin && processWide<TypeLooks>().unloggedArguments.erase(origin) != 0) {
        TypeMeeting meeting = parameter;
        meeting.data = *origin;
        logMeeting(settings().session.findingFolder(), meeting);
    } else if (argument.memory && mayLookAt(argument.value->site, host::addressOf(&parameter))) {
        TypeMeeting meeting = parameter;
        meeting.data = {.passage = Passage::ByValue, .call = argument.value->site.location()};
        meeting.handleCreated = argument.memory->created.location();
        logMeeting(settings().session.findingFolder(), meeting);
    }
}

void logBuffer(const TypeMeeting& parameter, const host::LaunchArgument& argument, const host::Launch& launch) {
    TypedContents& contents = contentsOf(*argument.memory->storage);
    const Span span = argument.memory->span;
    if (contents.given && contents.givenPart.overlaps(span)) {
        const auto given = std::exchange(contents.given, nullptr);
        if (given->passage == Passage::None ||
            (parameter.parameter.isRead && contents.givenVersion == argument.version)) {
            TypeMeeting meeting = parameter;
            meeting.data = *given;
            setParts(meeting, contents.givenPart, span, launch.workItems);
            logMeeting(settings().session.findingFolder(), meeting);
        }
    }
    if (parameter.parameter.isWritten) {
        contents.writer = &parameter;
        contents.writingLaunch = launch.command;
        contents.writtenPart = span;
        contents.workItems = launch.workItems;
    }
}

/// Such a buffer is a pool, or stands in for one that the launch does not need.
bool isBoundAsTwoTypes(const Launch& launch, const std::vector<TypeMeeting>& parameters, std::size_t index) {
    const host::Memory& memory = *launch.arguments()[index].memory;
    for (std::size_t other = 0; other < parameters.size(); ++other) {
        const auto& otherMemory = launch.arguments()[other].memory;
        if (otherMemory && otherMemory->storage == memory.storage && otherMemory->span.overlaps(memory.span) &&
            parameters[other].parameter.type.element != parameters[index].parameter.type.element) {
            return true;
        }
    }
    return false;
}

}  // namespace

std::shared_ptr<const HostData> lookAtArgument(host::CallSite site, cl_uint index, std::size_t size,
                                               const void* value) {
    if (!wantsHostTypes() || !mayLookAt(site, index)) {
        return nullptr;
    }
    // The variable may be larger than the call says.
    const auto data = lookAt(Passage::ByValue, site, value, size, std::max(size, sizeof(std::uint64_t)));
    const Model model;
    return *processWide<TypeLooks>().unloggedArguments.insert(data).first;
}

void followTypeOfCreation(Call& call, std::size_t size, const void* pointer) {
    if (wantsHostTypes() && (pointer != nullptr || settings().session.keepsJournal) && mayLookAt(call.site())) {
        const auto data = lookAt(pointer == nullptr ? Passage::None : Passage::ToBuffer, call.site(), pointer, size,
                                 pointer == nullptr ? 0 : size);
        alsoOnSuccess(call, [=](void* buffer) { keepGivenData(buffer, {0, size}, data); });
    }
}

void followTypeOfTransfer(Call& call, cl_mem buffer, Span part, const void* pointer, Passage passage) {
    if (!wantsHostTypes()) {
        return;
    }
    if (passage == Passage::FromBuffer) {
        alsoOnSuccess(call, [=, site = call.site(), isOver = call.request().isBlocking](void*) {
            logRead(site, buffer, part, pointer, isOver);
        });
    } else if (mayLookAt(call.site())) {
        const auto data = lookAt(passage, call.site(), pointer, part.size(), part.size());
        alsoOnSuccess(call, [=](void*) { keepGivenData(buffer, part, data); });
    }
}

// The program has a variable for a mapping only once the map has returned.
void followTypeOfUnmap(Call& call, cl_mem buffer, const void* pointer) {
    Span part;
    bool isWritable = false;
    if (const Model model; const auto* mapping = model.blocks().findMapping(buffer, host::addressOf(pointer))) {
        const Span hull = mapping->region.hull();
        const std::size_t start = mapping->objectSpan.begin;
        part = mapping->storage->image ? Span{} : Span{hull.begin - start, hull.end - start};
        isWritable = mapping->isWritable;
    }
    if (part.size() == 0 || !wantsHostTypes()) {
        return;
    }
    isWritable ? followTypeOfTransfer(call, buffer, part, pointer, Passage::ToBuffer)
               : logRead(call.site(), buffer, part, pointer, true);
}

void logTypesOfLaunch(const Launch& launch) {
    if (!wantsHostTypes()) {
        return;
    }
    const Model model;
    const auto& parameters = processWide<TypeLooks>().parametersOf(*launch.watched);
    for (std::size_t index = 0; index < parameters.size() && parameters.size() == launch.arguments().size(); ++index) {
        const host::LaunchArgument& argument = launch.arguments()[index];
        const ParameterKind kind = parameters[index].parameter.kind;
        if (kind == ParameterKind::Value && argument.value) {
            logArgument(parameters[index], argument);
        } else if (kind == ParameterKind::Buffer && argument.memory && !argument.memory->storage->image &&
                   !isBoundAsTwoTypes(launch, parameters, index)) {
            logBuffer(parameters[index], argument, launch.witness.launch());
        }
    }
}

void renewTypeLooks() {
    const Model model;
    auto& looks = processWide<TypeLooks>();
    // A place that all tests share is not looked at in full by each, since a look is slow.
    constexpr unsigned moreAtKnownPlace = 2;
    for (auto& [place, count] : looks.countByPlace) {
        count = std::min(count, mostAtOnePlace - moreAtKnownPlace);
    }
    looks.count = 0;
    // Those that no kernel holds any more can never be logged.
    std::erase_if(looks.unloggedArguments, [](const auto& data) { return data.use_count() == 1; });
}

}  // namespace layer
}  // namespace clcheck
