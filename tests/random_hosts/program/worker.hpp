#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>

#include "schedule.hpp"

namespace random_host {

using Values = std::vector<cl_uint>;

/// What all threads use.
struct Shared {
    cl::Context context;
    cl::Program program;
    cl::Buffer table;
    std::size_t length = 0;  ///< Of each buffer, in elements.
};

/// A buffer, with a sub-buffer for each half.
struct Store {
    Values lent;  ///< For CL_MEM_USE_HOST_PTR.
    cl::Buffer whole;
    std::array<cl::Buffer, 2> halves;
    std::array<Hazards, 2> hazards;
};

/// What a command is given: a whole buffer, a sub-buffer, or one half of a buffer by its offset.
struct View {
    cl::Buffer buffer;
    std::size_t offset = 0;  ///< In bytes, as is the size.
    std::size_t size = 0;
    std::vector<Hazards*> hazards;

    [[nodiscard]] std::size_t length() const { return size / sizeof(cl_uint); }
};

std::vector<Access> accessesOf(const View* written, const View* read);

/// One thread's part of the program. All that it does and prints follows from its seed.
class Worker {
public:
    Worker(const Shared& shared, unsigned seed);

    /// With the name of a fault, it makes that mistake once; if `isLate`, after hundreds of launches like it.
    std::string run(const std::string& fault, bool isLate);

private:
    using WaitList = const std::vector<cl::Event>*;
    using Enqueue = std::function<void(const cl::CommandQueue&, WaitList, cl::Event*)>;

    struct Launch {
        std::string kernel;
        View dst;
        View src;
        cl::Buffer table;
    };

    /// A transfer whose host memory is not yet the program's again.
    struct Transfer {
        Issued command;
        Values values;
        bool isRead = false;
    };

    // worker.cpp
    void step();
    void log(std::string_view what) const;
    Values randomValues(std::size_t count);
    void print(std::string_view what, std::span<const cl_uint> values);
    void addStore(bool isFilled);
    View viewOf(Store& store, bool isHalf, bool mayHaveOffset);
    View anyView();
    /// Of two buffers, and of one size.
    std::pair<View, View> twoViews(bool mayHaveOffset);
    Issued issue(const Queue& queue, const std::vector<Access>& accesses, bool blocks, const Enqueue& enqueue);
    void settleTransfer();

    // commands.cpp
    Launch anyLaunch(const std::string& kernel = {});
    void enqueueLaunch(const Launch& launch, const cl::CommandQueue& queue, WaitList waitList, cl::Event* event);
    Issued launchOn(const Queue& queue, const Launch& launch);
    /// The last of the launches is `last`, and all come from one line.
    void launchMany(const Queue& queue, const Launch& usual, std::size_t count, const Launch& last);
    void write(const View& view);
    void read(const View& view);
    void fill(const View& view);
    void copy();
    void map(const View& view);
    void replaceStore();

    // faults.cpp
    void plant(const std::string& fault, std::size_t launchesBefore);
    void bumpWrongly(cl_uint stride, cl_uint shift, std::size_t launchesBefore);
    void readUnwritten(std::size_t launchesBefore);
    void dropDependency(std::size_t launchesBefore);
    void spoilSource(bool frees);
    void overrunHostMemory();
    void useAfterRelease();
    void launchWhileMapped(std::size_t launchesBefore);

    const Shared& shared_;
    Dice dice_;
    Schedule schedule_;
    std::map<std::string, cl::Kernel> kernels_;
    std::vector<std::unique_ptr<Store>> stores_;
    std::vector<std::unique_ptr<Store>> retired_;  ///< Their host memory stays until the end.
    std::deque<Transfer> transfers_;
    std::string output_;
};

}  // namespace random_host
