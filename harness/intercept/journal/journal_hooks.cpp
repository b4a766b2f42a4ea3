#include "intercept/journal/journal_hooks.hpp"

#include <fmt/core.h>

#include "core/protocol/encoding.hpp"
#include "core/support/cache.hpp"
#include "intercept/journal/process_journal.hpp"
#include "intercept/journal/samples.hpp"
#include "intercept/layer/settings.hpp"
#include "intercept/objects/image_pixels.hpp"

namespace clcheck::layer {
namespace {

HostAccess hostAccessOf(const host::Storage& storage) {
    if (storage.isFineGrained) {
        return HostAccess::Always;
    }
    return storage.isShared || storage.hostAddress != 0 ? HostAccess::WhenMapped : HostAccess::None;
}

/// Empty where a command other than `own` may be changing the memory.
std::optional<std::uint64_t> digestOf(const host::Storage& storage, const host::CommandPointer& own) {
    if (hostAccessOf(storage) != HostAccess::WhenMapped || storage.image ||
        !ProcessJournal::get().mayHash(storage.size)) {
        return std::nullopt;
    }
    const Model model;
    const bool mayChange = std::ranges::any_of(storage.outstanding, [&](const host::AccessPointer& access) {
        const std::string_view function = access->command->function;
        return access->isWrite && access->command != own && !access->command->tick.isComplete() &&
               function.find("Unmap") == std::string_view::npos;
    });
    const std::size_t address = storage.isShared ? storage.sharedAddress : storage.hostAddress;
    return mayChange ? std::nullopt : model.blocks().hashOf(Region(Span{address, address + storage.size}), false);
}

JournalUse useOf(const host::Memory& memory, const host::CommandPointer& command) {
    const host::Storage& storage = *memory.storage;
    JournalUse use{.memory = {storage.number, memory.span, ProcessJournal::get().numberOf(memory.created),
                              hostAccessOf(storage), storage.isShared},
                   .spans = {memory.span},
                   .digest = digestOf(storage, command)};
    if (memory.image) {
        use.memory.pixelBytes = memory.image->pixels.unit;
        use.memory.width = memory.image->pixels.sides[0];
        use.memory.pixel = pixelOf(*memory.image);
    }
    return use;
}

CommandKind kindOf(const host::Request& request, const std::vector<JournalUse>& uses) {
    if (request.isMapping) {
        return request.isUnmap ? CommandKind::Unmap : CommandKind::Map;
    }
    if (std::ranges::none_of(uses, &JournalUse::reads)) {
        return CommandKind::Upload;
    }
    return std::ranges::any_of(uses, &JournalUse::writes) ? CommandKind::Copy : CommandKind::Download;
}

/// The addresses at which the host has the data once the call has returned.
Region deliveredBy(const host::Request& request) {
    const host::Touch& touch = request.touches.front();
    if (!request.isBlocking) {
        return {};
    }
    if (!request.transfers.empty()) {
        return request.transfers.back().host;
    }
    return touch.memory.storage->isShared ? touch.region.shiftedBy(touch.memory.storage->sharedAddress) : Region();
}

/// Two launches with one key differ only in what their memory holds.
std::string keyOf(JournalEntry launch) {
    for (JournalUse& use : launch.uses) {
        use.digest.reset();
    }
    return contentHash(encode(launch));
}

}  // namespace

void journalCreation(std::string_view function, const host::Memory& memory) {
    if (!settings().session.keepsJournal) {
        return;
    }
    JournalUse use = useOf(memory, nullptr);
    use.writes = (memory.flags & host::hostPointerFlags) != 0;
    ProcessJournal::get().add({CommandKind::Creation, std::string(function), use.memory.created, {use}});
}

void journalCommand(Call& call) {
    constexpr std::size_t mostSpans = 4096;
    const host::Request& request = call.request();
    if (!settings().session.keepsJournal || request.touches.empty()) {
        return;
    }
    ProcessJournal& journal = ProcessJournal::get();
    JournalEntry entry{
        .function = std::string(request.function), .site = journal.numberOf(request.site), .isHeldUp = call.isHeldUp()};
    for (const host::Touch& touch : request.touches) {
        JournalUse& use = entry.uses.emplace_back(useOf(touch.memory, call.command()));
        use.reads = touch.way == host::Touch::Way::Read;
        use.writes = touch.way == host::Touch::Way::Write;
        const Region region = touch.region.shiftedBy(touch.memory.span.begin);
        use.spans = region.spanCount() <= mostSpans ? region.spans() : std::vector{region.hull()};
    }
    entry.kind = kindOf(request, entry.uses);
    const bool isSampled = (entry.kind == CommandKind::Download || entry.kind == CommandKind::Map) &&
                           journal.isSampleDue(std::to_string(entry.site));
    Region delivered = isSampled ? deliveredBy(request) : Region();
    if (isSampled && delivered.empty()) {
        entry.sample = sampleFromDevice(call, request.touches.front());
    }
    call.afterDriver([entry = std::move(entry), delivered = std::move(delivered)](cl_int status) mutable {
        if (status == CL_SUCCESS) {
            entry.sample = delivered.empty() ? entry.sample : sampleFromHost(delivered);
            ProcessJournal::get().add(entry);
        }
    });
}

void journalLaunch(Call& call, const Launch& launch, bool isUsable) {
    if (!settings().session.keepsJournal) {
        return;
    }
    ProcessJournal& journal = ProcessJournal::get();
    const std::vector<Parameter>& parameters = launch.watched->signature().parameters;
    JournalEntry entry{.function = std::string(call.function()),
                       .site = journal.numberOf(call.site()),
                       .isHeldUp = launch.isHeldUp,
                       .kernel = journal.numberOf(*launch.watched),
                       .range = launch.range};
    for (unsigned index = 0; index < launch.arguments().size(); ++index) {
        const host::LaunchArgument& argument = launch.arguments()[index];
        const Parameter* parameter = index < parameters.size() ? &parameters[index] : nullptr;
        const bool isValue = argument.value && parameter != nullptr && parameter->kind == ParameterKind::Value;
        entry.arguments.push_back({argument.value ? journal.numberOf(argument.value->site) : entry.site,
                                   isValue ? argument.value->bytes : std::vector<std::byte>()});
        if (argument.memory && !isValue) {
            JournalUse& use = entry.uses.emplace_back(useOf(*argument.memory, call.command()));
            use.reads = parameter == nullptr || parameter->isRead;
            use.writes = parameter == nullptr || parameter->isWritten;
            use.parameter = index;
        }
    }
    const std::string key = keyOf(entry);
    if (auto sample = journal.sampleOfEqual(key)) {
        entry.sample = std::move(*sample);
    } else {
        const bool isDue = isUsable && journal.isSampleDue(fmt::format("{} {}", entry.site, entry.kernel));
        entry.sample = isDue ? sampleLaunch(launch) : "";
        journal.rememberLaunch(key, entry.sample);
    }
    call.afterDriver([entry = std::move(entry)](cl_int status) mutable {
        entry.isRefused = status != CL_SUCCESS;
        entry.sample = entry.isRefused ? "" : entry.sample;
        ProcessJournal::get().add(entry);
    });
}

}  // namespace clcheck::layer
