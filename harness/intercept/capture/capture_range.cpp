#include "intercept/capture/capture_range.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <set>

#include "core/data/limits.hpp"
#include "core/support/cache.hpp"
#include "core/support/error.hpp"
#include "core/support/files.hpp"
#include "intercept/capture/capture_folder.hpp"
#include "intercept/capture/capture_memory.hpp"
#include "intercept/capture/capture_values.hpp"
#include "intercept/hooks/intercept.hpp"
#include "intercept/layer/settings.hpp"

namespace clcheck::layer {
namespace {

std::string digestOf(const MemoryContents& contents) {
    const auto hashOf = [](const std::vector<std::byte>& bytes) {
        return contentHash({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    };
    return hashOf(contents.bytes) + hashOf(contents.written);
}

/// A buffer of the program, for as long as nothing but the captured launches changes it. A case has no transfers, so
/// after one the buffer goes on under a new name, with the contents that the launch really met.
struct MemoryVersion {
    MemoryEntry entry;
    std::string remark;
    std::string imageKeys;  ///< A handle may come back as another object.
    MemoryUse use;
    std::string digest;  ///< Of what it holds now. Empty when that is unknown.
};

struct RangeArgument {
    std::string key;
    std::string text;
    const MemoryVersion* memory = nullptr;  ///< In place of `text`, since later launches can change its type.
    ByteSpan span;
};

struct RangeLaunch {
    std::string lines;
    std::vector<RangeArgument> arguments;
};

class RangeCase {
public:
    void add(const WatchedKernel& watched, const Capturable& launch) {
        if (launches_.size() == limits::entries) {
            throw Error(fmt::format("a case holds at most {} launches", limits::entries));
        }
        if (!launch.obstacle.empty()) {
            throw Error(launch.obstacle);
        }
        const Snapshot& before = launch.before;
        if (folder_.empty()) {
            first_ = launch.numberInRange;
            folder_ = createCaptureFolder(fmt::format("launches-from-{}", first_));
        }
        // A new one, since the program's may be held up.
        const cl::CommandQueue queue(before.context, before.device);
        RangeLaunch added{fmt::format("\n[[launches]]  # launch {} of the program\n{}kernel = {}\n{}",
                                      launch.numberInRange, sourceLines(watched), tomlString(watched.name()),
                                      rangeLines(before.range))};
        std::vector<MemoryVersion*> versions(before.memories.size());
        for (std::size_t index = 0; index < before.arguments.size(); ++index) {
            const Parameter& parameter = watched.signature().parameters[index];
            RangeArgument& argument = added.arguments.emplace_back(RangeArgument{tomlKey(parameter.name)});
            if (const auto part = before.partOf(index)) {
                MemoryVersion*& version = versions[part->memory];
                argument.memory = version = version != nullptr ? version : &versionFor(index, watched, launch, queue);
                argument.span = part->span;
            } else {
                argument.text = entryWithoutMemory(parameter, before.arguments[index]);
            }
        }
        launches_.push_back(std::move(added));
        writeCase(launch);
        noteWhatIsLeft(watched, launch, versions, queue);
    }

private:
    /// The first program's are at the top level.
    std::string sourceLines(const WatchedKernel& watched) {
        std::string key;
        for (const SourceUnit& unit : watched.source()) {
            key += contentHash(unit.text) + contentHash(unit.options);
            for (const auto& [name, text] : unit.headers) {
                key += contentHash(name) + contentHash(text);
            }
        }
        if (!sources_.contains(key)) {
            const bool isFirst = sources_.empty();
            const std::string suffix = isFirst ? "" : fmt::format("-program{}", sources_.size() + 1);
            std::string lines = writeSources(folder_, watched.source(), watched.name(), suffix);
            lines += isFirst || lines.find("\noptions = ") != std::string::npos ? "" : "options = \"\"\n";
            sources_[key] = isFirst ? "" : lines;
            topLines_ = isFirst ? lines : topLines_;
        }
        return sources_[key];
    }

    MemoryVersion& versionFor(std::size_t argument, const WatchedKernel& watched, const Capturable& launch,
                              const cl::CommandQueue& queue) {
        const std::size_t index = launch.before.partOf(argument)->memory;
        const SavedMemory& memory = launch.before.memories[index];
        const auto* image = std::get_if<SavedImage>(&launch.before.arguments[argument]);
        const std::string imageKeys =
            image == nullptr ? ""
                             : fmt::format("{}{}", pixelFormatOf(image->format).keys, fmt::join(image->shape, ","));
        MemoryContents contents = readMemory(queue, memory);
        const std::string digest = digestOf(contents);
        MemoryVersion*& version = current_[memory.origin];
        if (version == nullptr || version->digest != digest || version->imageKeys != imageKeys) {
            if (versions_.size() == limits::entries) {
                throw Error(fmt::format("a case holds at most {} buffers", limits::entries));
            }
            const std::string& parameter = watched.signature().parameters[argument].name;
            const std::size_t uses = ++usesOfName_[parameter];
            const std::string remark = version == nullptr ? ""
                                                          : fmt::format("  # {} as the program's launch {} found it",
                                                                        version->entry.name(), launch.numberInRange);
            MemoryUse use{{{watched.signature().parameters[argument].type.element, {0, memory.size}}}};
            // No parameter can have a name with a hyphen.
            MemoryEntry entry(folder_, uses == 1 ? parameter : fmt::format("{}-{}", parameter, uses),
                              std::move(contents), commonElementType(use.users), image);
            version = &versions_.emplace_back(MemoryVersion{std::move(entry), remark, imageKeys, use, digest});
        }
        const MemoryUse use = useOf(index, watched.signature(), launch.before);
        // What a later launch only reads lies between launches, and a reference need not give it.
        version->use.isWritten = use.isWritten;
        version->use.users.insert(version->use.users.end(), use.users.begin(), use.users.end());
        if (const ElementType type = commonElementType(version->use.users);
            image == nullptr && type != version->entry.type()) {
            version->entry.changeType(type);
            launchLines_.clear();
            renderedLaunches_ = 0;
        }
        return *version;
    }

    static void noteWhatIsLeft(const WatchedKernel& watched, const Capturable& launch,
                               const std::vector<MemoryVersion*>& versions, const cl::CommandQueue& queue) {
        std::vector<cl::Event> copies;
        const Snapshot after = launch.arguments ? takeSnapshot(queue, *launch.arguments, launch.before.range, copies,
                                                               SnapshotExtent::Whole)
                                                : Snapshot{};
        for (std::size_t index = 0; index < versions.size(); ++index) {
            if (useOf(index, watched.signature(), launch.before).isWritten) {
                versions[index]->digest = launch.arguments ? digestOf(readMemory(queue, after.memories[index])) : "";
            }
        }
        queue.finish();
    }

    void writeCase(const Capturable& last) {
        for (; renderedLaunches_ < launches_.size(); ++renderedLaunches_) {
            const RangeLaunch& launch = launches_[renderedLaunches_];
            launchLines_ += launch.lines;
            for (const auto& [key, text, memory, span] : launch.arguments) {
                launchLines_ +=
                    fmt::format("args.{} = {}\n", key, memory != nullptr ? memory->entry.alias(span) : text);
            }
        }
        const std::string title = fmt::format("Launches {} to {}, captured on {}", first_, last.numberInRange,
                                              last.before.device.getInfo<CL_DEVICE_NAME>());
        std::string text = fmt::format("title = {}\n{}\n[args]\n", tomlString(title), topLines_);
        for (const MemoryVersion& version : versions_) {
            text += fmt::format("{} = {}{}\n", tomlKey(version.entry.name()),
                                version.entry.declaration(version.use.isWritten), version.remark);
        }
        writeFileAtomically(folder_ / "case.toml", text + launchLines_);
        if (launches_.size() == 1) {
            announceCapture(folder_);
        }
    }

    std::filesystem::path folder_;
    std::uint64_t first_ = 0;
    std::string topLines_;
    std::map<std::string, std::string> sources_;
    std::deque<MemoryVersion> versions_;
    std::map<cl_mem, MemoryVersion*> current_;
    std::map<std::string, std::size_t> usesOfName_;
    std::vector<RangeLaunch> launches_;
    std::string launchLines_;  ///< Of the first `renderedLaunches_`.
    std::size_t renderedLaunches_ = 0;
};

struct RangeState {
    LaunchNumbers wanted{settings().session.captureRange};
    std::atomic<std::uint64_t> launches = 0;
    std::atomic<bool> hasStopped = false;
    std::mutex mutex;
    RangeCase captured;
    std::set<std::string> leftOut;
};

}  // namespace

std::uint64_t countLaunchForRange(const std::string& kernel) {
    if (settings().session.captureRange.empty() || !settings().kernels.selects(kernel)) {
        return 0;
    }
    auto& state = processWide<RangeState>();
    const std::uint64_t number = ++state.launches;
    return state.wanted.contains(number) && !state.hasStopped ? number : 0;
}

void leaveOutOfCapturedRange(const Launch& launch) {
    auto& state = processWide<RangeState>();
    const std::lock_guard lock(state.mutex);
    if (state.leftOut.insert(launch.watched->name()).second) {
        settings().health->report(Trouble::Harmless,
                                  fmt::format("the capture lacks the unchecked launches of {}, first launch {}",
                                              launch.watched->name(), launch.numberInRange));
    }
}

void addToCapturedRange(const WatchedKernel& watched, const Capturable& launch) {
    auto& state = processWide<RangeState>();
    const std::lock_guard lock(state.mutex);
    try {
        if (!state.hasStopped) {
            state.captured.add(watched, launch);
        }
    } catch (const std::exception& failure) {
        state.hasStopped = true;
        settings().health->report(Trouble::Harmless,
                                  fmt::format("the capture stops at launch {}, of {}: {}", launch.numberInRange,
                                              watched.name(), inWords(failure)));
    }
}

}  // namespace clcheck::layer
