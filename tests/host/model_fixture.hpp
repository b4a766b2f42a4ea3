#pragma once

#include <gmock/gmock.h>

#include <array>

#include "intercept/rules/checker.hpp"

namespace clcheck::host {

/// A process whose heap is one block.
class OneBlock : public HostMemory {
public:
    std::optional<HostBlock> blockAt(std::size_t address) override;
    std::optional<std::size_t> frameEndAbove(std::size_t /*address*/) override { return std::nullopt; }
    bool isReadable(Span /*span*/) override { return true; }
    void watch(std::size_t /*block*/) override { isWatched = true; }
    void unwatch(std::size_t block, bool isFreed) override;

    [[nodiscard]] Span span() const { return {addressOf(bytes.data()), addressOf(bytes.data()) + bytes.size()}; }

    std::array<char, 64> bytes{};
    bool isWatched = false;
    bool isReallyFreed = false;
};

/// A program that is fed to the model by hand, with no driver.
class ModelTest : public testing::Test {
protected:
    /// Handles are small numbers.
    const void* create(ObjectType type, decltype(Object::details) details = {}, const void* parent = nullptr);
    const void* newQueue(bool isInOrder = true) { return create(ObjectType::Queue, QueueOrder(isInOrder)); }
    const void* newUserEvent();

    /// Each returns the command's event.
    const void* enqueue(Request request, const std::vector<const void*>& waitList = {});
    const void* touch(const void* queue, Touch::Way way, Span span, const std::vector<const void*>& waitList = {});

    void waitFor(const void* event) { checker.wait((*checker.objects().detailsOf<CommandPointer>(event))->clock, {}); }
    /// The ids of the rules that have fired since the last call.
    std::vector<std::string> takeRules();

    OneBlock process;
    std::vector<Finding> findings;
    Checker checker{process, [this](Finding finding) { findings.push_back(std::move(finding)); }};
    Memory buffer = Memory::create({}, CL_MEM_READ_WRITE, 64, std::nullopt);
    std::shared_ptr<Launch> lastLaunch;

private:
    std::uintptr_t handles_ = 0;
};

}  // namespace clcheck::host
