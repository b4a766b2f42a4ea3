#include <bitset>
#include <random>

#include "model_fixture.hpp"

namespace clcheck::host {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Way = Touch::Way;

constexpr std::size_t commandCount = 14;
using CommandSet = std::bitset<commandCount>;

/// A command as the specification orders it, by the whole set of those before it.
struct PlainCommand {
    std::size_t queue = 0;
    bool isBarrier = false;
    bool isWrite = false;
    Span span;
    CommandSet before;
};

class RandomProgram : public ModelTest, public testing::WithParamInterface<unsigned> {
protected:
    /// Whether an unordered pair exists must be what the sets say, at the first command that makes one.
    void runOne(std::mt19937& random) {
        const std::array queues{newQueue(), newQueue(), newQueue(false)};
        buffer = Memory::create({}, CL_MEM_READ_WRITE, 64, std::nullopt);
        std::vector<PlainCommand> commands;
        std::vector<const void*> events;
        CommandSet waitedFor;
        for (std::size_t index = 0; index < commandCount; ++index) {
            const std::size_t begin = random() % 60;
            PlainCommand command{
                random() % 3, random() % 6 == 0, random() % 2 == 0, {begin, begin + 1 + random() % 16}, waitedFor};
            std::vector<const void*> waitList;
            for (std::size_t earlier = 0; earlier < index; ++earlier) {
                const bool isListed = !command.isBarrier && random() % 4 == 0;
                const bool isAhead = commands[earlier].queue == command.queue &&
                                     (command.queue != 2 || command.isBarrier || commands[earlier].isBarrier);
                if (isListed) {
                    waitList.push_back(events[earlier]);
                }
                command.before |=
                    isListed || isAhead ? commands[earlier].before | CommandSet().set(earlier) : CommandSet();
            }
            bool conflicts = false;
            for (std::size_t earlier = 0; earlier < index && !command.isBarrier; ++earlier) {
                const PlainCommand& other = commands[earlier];
                conflicts = conflicts || (!command.before[earlier] && !other.isBarrier &&
                                          (other.isWrite || command.isWrite) && other.span.overlaps(command.span));
            }
            events.push_back(command.isBarrier ? enqueue({.queue = queues[command.queue], .fence = {true, true}})
                                               : touch(queues[command.queue], command.isWrite ? Way::Write : Way::Read,
                                                       command.span, waitList));
            commands.push_back(command);
            ASSERT_EQ(!takeRules().empty(), conflicts) << "at command " << index;
            if (conflicts) {
                return;
            }
            if (const std::size_t awaited = random() % (4 * commands.size()); awaited < commands.size()) {
                waitFor(events[awaited]);
                waitedFor |= commands[awaited].before | CommandSet().set(awaited);
            }
        }
    }
};

TEST_P(RandomProgram, HasAnOrderingErrorExactlyWhenTwoCommandsAreUnordered) {
    std::mt19937 random(GetParam());
    for (int program = 0; program < 500 && !HasFailure(); ++program) {
        runOne(random);
    }
}

INSTANTIATE_TEST_SUITE_P(Model, RandomProgram, testing::Values(1U, 2U));

TEST_F(ModelTest, ALaunchIsJudgedWhenItsFootprintsArrive) {
    const void* memory = create(ObjectType::Memory, buffer);
    const void* kernel = create(ObjectType::Kernel, Kernel{"fill", {{.object = checker.objects().find(memory)}}});
    const KernelSignature signature{.name = "fill", .parameters = {{.name = "cells", .isWritten = true}}};
    const auto race = [&](const std::vector<Footprint>& footprints) {
        const void* launched = enqueue({.queue = newQueue(), .kernel = kernel});
        const auto launch = lastLaunch;
        waitFor(touch(newQueue(), Way::Read, {8, 16}));
        waitFor(launched);
        EXPECT_THAT(takeRules(), IsEmpty());
        checker.endLaunch(launch, signature, footprints);
        return takeRules();
    };
    EXPECT_THAT(race({{0, true, Region(Span{15, 20})}}), ElementsAre("ordering/commands"));
    EXPECT_THAT(race({{0, true, Region(Span{16, 20})}, {0, false, Region(Span{0, 64})}}), IsEmpty());
    EXPECT_THAT(race({}), IsEmpty());
}

TEST_F(ModelTest, AWaitBeforeAUserEventIsSetOrdersWhatIsBehindIt) {
    for (const bool waits : {true, false}) {
        const void* userEvent = newUserEvent();
        const void* held = touch(newQueue(), Way::Write, {0, 8}, {userEvent});
        const void* other = touch(newQueue(), Way::Write, {0, 8});
        if (waits) {
            waitFor(other);
        }
        EXPECT_THAT(takeRules(), IsEmpty());
        waitFor(userEvent);
        EXPECT_EQ(takeRules().size(), waits ? 0U : 1U);
        waitFor(held);
        waitFor(other);
    }
}

TEST_F(ModelTest, ARefusedCommandTouchesNothing) {
    touch(newQueue(), Way::Write, {0, 8});
    Request request{.queue = newQueue(), .touches = {{buffer, Way::Write, Region(Span{0, 8})}}};
    Attempt attempt = checker.begin(request);
    checker.end(request, attempt, false);
    EXPECT_THAT(takeRules(), IsEmpty());
}

TEST_F(ModelTest, AnUnseenCommandIsMentionedAndExcusesOnlyEarlierOnes) {
    touch(newQueue(), Way::Write, {0, 8});
    enqueue({.queue = &process});
    touch(newQueue(), Way::Write, {0, 8});
    EXPECT_THAT(takeRules(), ElementsAre("unchecked/kind"));
    touch(newQueue(), Way::Write, {0, 8});
    EXPECT_THAT(takeRules(), ElementsAre("ordering/commands"));
}

TEST_F(ModelTest, AConflictIsFoundOrMentionedHoweverManyCommandsLieBetween) {
    buffer = Memory::create({}, CL_MEM_READ_WRITE, 1000, std::nullopt);
    for (const std::size_t commands : {200, 1000}) {
        const void* queue = newQueue(false);
        std::vector<const void*> events;
        events.reserve(commands);
        for (std::size_t byte = 0; byte < commands; ++byte) {
            events.push_back(touch(queue, Way::Write, {byte, byte + 1}));
        }
        EXPECT_THAT(takeRules(), IsEmpty());
        for (std::size_t byte = 0; byte < 50; ++byte) {
            events.push_back(touch(queue, Way::Read, {byte, byte + 1}));
            EXPECT_THAT(takeRules(), ElementsAre(commands == 200 ? "ordering/commands" : "unchecked/kind")) << byte;
        }
        for (const void* event : events) {
            waitFor(event);
        }
    }
}

TEST_F(ModelTest, AFreedBlockIsKeptUntilItsTransferIsOver) {
    const void* read =
        enqueue({.queue = newQueue(), .transfers = {{.host = Region(process.span()), .fillsHost = true}}});
    EXPECT_TRUE(process.isWatched);
    EXPECT_TRUE(checker.free(process.span().begin, {}));
    EXPECT_THAT(takeRules(), ElementsAre("host-memory/freed"));
    EXPECT_FALSE(process.isReallyFreed);
    waitFor(read);
    EXPECT_TRUE(process.isReallyFreed);
    EXPECT_FALSE(checker.free(process.span().begin, {}));
}

TEST_F(ModelTest, TheGapsOfARectangleMayChange) {
    const Region rows = Region(Box{.sides = {4, 4, 1}, .rowPitch = 16}).shiftedBy(process.span().begin);
    for (const std::size_t byte : {4, 19}) {
        const void* write = enqueue({.queue = newQueue(), .transfers = {{.host = rows}}});
        ++process.bytes[byte];
        waitFor(write);
        EXPECT_EQ(takeRules().size(), byte == 4 ? 0U : 1U);
    }
}

TEST_F(ModelTest, AProgramThatNeverWaitsDoesNotMakeTheModelGrow) {
    const void* queue = newQueue(false);
    for (std::size_t index = 0; index < 10'000; ++index) {
        const ObjectPointer event = checker.objects().find(touch(queue, Way::Read, {index % 60, index % 60 + 1}));
        checker.release(event, {});
    }
    EXPECT_LE(buffer.storage->outstanding.size(), 256U);
    EXPECT_LE(checker.objects().all().size(), 5000U);
    EXPECT_THAT(takeRules(), IsEmpty());
}

TEST_F(ModelTest, AForgottenAccessCostsOnlyTheCommandsThatCouldConflictWithIt) {
    for (int count = 0; count < 300; ++count) {
        touch(newQueue(), Way::Read, {0, 32});
    }
    touch(newQueue(), Way::Read, {0, 32});
    touch(newQueue(), Way::Write, {32, 64});
    EXPECT_THAT(takeRules(), IsEmpty());
    touch(newQueue(), Way::Write, {0, 32});
    EXPECT_THAT(takeRules(), testing::Contains("unchecked/kind"));
}

TEST_F(ModelTest, ALentHandleLastsAsLongAsAChildHoldsItsObject) {
    const void* handle = create(ObjectType::Context);
    const ObjectPointer context = checker.objects().find(handle);
    const ObjectPointer child = checker.objects().find(create(ObjectType::Sampler, {}, handle));
    checker.release(context, {});
    EXPECT_FALSE(context->mayBeUsed());
    checker.objects().lend(handle);
    EXPECT_TRUE(context->mayBeUsed());
    checker.release(child, {});
    EXPECT_FALSE(context->mayBeUsed());
    checker.objects().forgetTheDead();
    EXPECT_EQ(checker.objects().find(handle), nullptr);
}

}  // namespace
}  // namespace clcheck::host
