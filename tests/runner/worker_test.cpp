#include "core/process/worker.hpp"

#include <gmock/gmock.h>

#include <csignal>
#include <cstdio>
#include <thread>

#include "core/support/error.hpp"

namespace clcheck {
namespace {

std::vector<Message> allMessagesOf(Worker& worker) {
    std::vector<Message> all;
    while (!worker.isSilent()) {
        const auto more = worker.receive(std::chrono::seconds(1));
        all.insert(all.end(), more.begin(), more.end());
    }
    return all;
}

TEST(Worker, WhatWasSentAndPrintedSurvivesACrash) {
    Worker worker([](const Channel& channel) {
        std::printf("so far");
        channel.send(MessageType::Result, std::string(1 << 20, 'x'));
        std::raise(SIGSEGV);
    });
    const auto messages = allMessagesOf(worker);
    ASSERT_EQ(messages.size(), 1U);
    EXPECT_EQ(messages[0].payload, std::string(1 << 20, 'x'));
    EXPECT_THAT(worker.stop(), testing::StartsWith("SIGSEGV"));
    EXPECT_EQ(worker.output(), "so far");
}

TEST(Worker, AnErrorBecomesARefusal) {
    Worker worker([](const Channel&) { throw Error("no"); });
    const auto messages = allMessagesOf(worker);
    ASSERT_EQ(messages.size(), 1U);
    EXPECT_EQ(messages[0].type, MessageType::Refusal);
    EXPECT_EQ(messages[0].payload, "no");
}

TEST(Worker, ItsThreadsHaveLargeStacksAndItsOutputHasALimit) {
    Worker worker([](const Channel&) {
        std::thread([] {
            char large[100 << 20];
            std::fill(std::begin(large), std::end(large), 'x');
            std::fwrite(large, 1, sizeof large, stdout);
        }).join();
    });
    EXPECT_EQ(allMessagesOf(worker).at(0).type, MessageType::Done);
    EXPECT_THAT(worker.output(), testing::EndsWith("x\n(output past 64 KiB is left out)\n"));
}

}  // namespace
}  // namespace clcheck
