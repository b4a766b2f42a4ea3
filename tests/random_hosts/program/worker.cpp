#include "worker.hpp"

#include <algorithm>
#include <cstdlib>
#include <future>
#include <iostream>

namespace random_host {

std::vector<Access> accessesOf(const View* written, const View* read) {
    std::vector<Access> accesses;
    for (const View* view : {written, read}) {
        for (Hazards* hazards : view == nullptr ? std::vector<Hazards*>{} : view->hazards) {
            accesses.push_back({hazards, view == written});
        }
    }
    return accesses;
}

Worker::Worker(const Shared& shared, unsigned seed) : shared_(shared), dice_(seed), schedule_(shared.context, dice_) {
    for (const char* name : {"blend", "shade", "mirror", "tally", "bump"}) {
        kernels_.emplace(name, cl::Kernel(shared.program, name));
    }
}

std::string Worker::run(const std::string& fault, bool isLate) {
    for (std::size_t count = 3 + dice_.below(3); count > 0; --count) {
        addStore(dice_.oneIn(2));
    }
    const std::size_t steps = 40 + dice_.below(60);
    const std::size_t position = dice_.below(steps);
    for (std::size_t index = 0; index < steps; ++index) {
        if (index == position && !fault.empty()) {
            log(fault);
            plant(fault, isLate ? 200 + dice_.below(900) : 0);
        }
        if (dice_.oneIn(15)) {
            std::async(std::launch::async, [this] { step(); }).get();
        } else {
            step();
        }
    }
    for (const auto& store : stores_) {
        read(viewOf(*store, false, false));
    }
    while (!transfers_.empty()) {
        settleTransfer();
    }
    schedule_.finish();
    return output_;
}

void Worker::step() {
    const auto launchOnce = [&] {
        const Launch launch = anyLaunch();
        launchOn(schedule_.anyQueue(), launch);
    };
    const auto launchOften = [&] {
        const Launch launch = anyLaunch();
        const std::size_t count = dice_.below(dice_.oneIn(6) ? 400 : 40);
        launchMany(schedule_.anyQueue(), launch, count, launch);
    };
    struct Step {
        const char* name;
        std::size_t weight;
        std::function<void()> action;
    };
    const std::vector<Step> steps{{"launch", 14, launchOnce},
                                  {"launches", 1, launchOften},
                                  {"write", 4, [&] { write(anyView()); }},
                                  {"read", 5, [&] { read(anyView()); }},
                                  {"fill", 2, [&] { fill(anyView()); }},
                                  {"copy", 3, [&] { copy(); }},
                                  {"map", 3, [&] { map(anyView()); }},
                                  {"settle", 4, [&] { settleTransfer(); }},
                                  {"replace", 1, [&] { replaceStore(); }},
                                  {"open", 1, [&] { schedule_.setUserEvents(); }}};
    std::vector<const Step*> lots;
    for (const Step& one : steps) {
        lots.insert(lots.end(), one.weight, &one);
    }
    const Step& chosen = *lots[dice_.below(lots.size())];
    log(chosen.name);
    chosen.action();
}

void Worker::log(std::string_view what) const {
    if (std::getenv("RANDOM_HOST_LOG") != nullptr) {
        std::cerr << this << ' ' << what << '\n';
    }
}

Values Worker::randomValues(std::size_t count) {
    Values values(count);
    std::ranges::generate(values, [value = dice_.word()]() mutable { return value = value * 1664525 + 1013904223; });
    return values;
}

void Worker::print(std::string_view what, std::span<const cl_uint> values) {
    const std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size_bytes());
    output_ += std::string(what) + " " + std::to_string(std::hash<std::string_view>()(bytes)) + "\n";
}

void Worker::addStore(bool isFilled) {
    Store& store = *stores_.emplace_back(std::make_unique<Store>());
    const std::size_t size = shared_.length * sizeof(cl_uint);
    if (isFilled) {
        // Intel's runtime refuses the sub-buffers of host memory that is not aligned.
        constexpr std::size_t alignment = 4096;
        store.lent.resize(shared_.length + alignment / sizeof(cl_uint));
        void* memory = store.lent.data();
        std::size_t room = size + alignment;
        std::ranges::copy(randomValues(shared_.length),
                          static_cast<cl_uint*>(std::align(alignment, size, memory, room)));
        const cl_mem_flags flags = dice_.oneIn(3) ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR;
        store.whole = cl::Buffer(shared_.context, flags, size, memory);
    } else {
        store.whole = cl::Buffer(shared_.context, dice_.oneIn(3) ? CL_MEM_ALLOC_HOST_PTR : CL_MEM_READ_WRITE, size);
    }
    for (std::size_t half = 0; half < 2; ++half) {
        const cl_buffer_region region{half * size / 2, size / 2};
        store.halves.at(half) = store.whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    }
    if (!isFilled) {
        const View view = viewOf(store, false, false);
        dice_.oneIn(2) ? write(view) : fill(view);
    }
}

View Worker::viewOf(Store& store, bool isHalf, bool mayHaveOffset) {
    const std::size_t size = shared_.length * sizeof(cl_uint);
    if (!isHalf) {
        return {store.whole, 0, size, {&store.hazards.front(), &store.hazards.back()}};
    }
    const std::size_t half = dice_.below(2);
    if (mayHaveOffset && dice_.oneIn(2)) {
        // OpenCL forbids using a buffer while a sub-buffer of it is written, whatever the bytes.
        return {store.whole, half * size / 2, size / 2, {&store.hazards.front(), &store.hazards.back()}};
    }
    return {store.halves.at(half), 0, size / 2, {&store.hazards.at(half)}};
}

View Worker::anyView() {
    Store& store = *stores_[dice_.below(stores_.size())];
    return viewOf(store, dice_.oneIn(2), true);
}

std::pair<View, View> Worker::twoViews(bool mayHaveOffset) {
    const std::size_t first = dice_.below(stores_.size());
    const std::size_t second = (first + 1 + dice_.below(stores_.size() - 1)) % stores_.size();
    const bool isHalf = dice_.oneIn(3);
    return {viewOf(*stores_[first], isHalf, mayHaveOffset), viewOf(*stores_[second], isHalf, mayHaveOffset)};
}

Issued Worker::issue(const Queue& queue, const std::vector<Access>& accesses, bool blocks, const Enqueue& enqueue) {
    std::vector<cl::Event> waitList = schedule_.prepare(queue, accesses);
    if (dice_.oneIn(12)) {
        waitList.push_back(schedule_.newUserEvent());
    }
    if (blocks) {
        schedule_.setUserEventsSoon();
    }
    Issued command{.queue = &queue};
    enqueue(queue.handle, &waitList, &command.event);
    Schedule::record(command, accesses);
    if (dice_.oneIn(10)) {
        schedule_.glanceAt(command);
    }
    return command;
}

void Worker::settleTransfer() {
    if (transfers_.empty()) {
        return;
    }
    Transfer& transfer = transfers_.front();
    schedule_.await(transfer.command);
    if (transfer.isRead) {
        print("buffer", transfer.values);
    }
    std::ranges::fill(transfer.values, 0);
    transfers_.pop_front();
}

}  // namespace random_host
