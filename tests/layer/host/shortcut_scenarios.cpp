// Launches that repeat, and changes after which an earlier verdict no longer holds.

#include <functional>
#include <optional>

#include "rig.hpp"

namespace host {
namespace {

constexpr const char* shortcutSource = R"(
kernel void pick(global const int* table, global const int* indices, global int* picked, int shift) {
    picked[get_global_id(0)] ^= table[indices[get_global_id(0)] + shift] / 2;
}
kernel void spoil(global int* indices) { indices[5] = 64; }
kernel void copy(global const int* from, global int* to) { to[get_global_id(0)] = from[get_global_id(0)]; }
kernel void paint(global int* grid) { grid[get_global_id(1) * 8 + get_global_id(0)] = 1; }
kernel void paint_some(global int* grid, global const int* keys) {
    if (keys[get_global_id(0)] < 6) grid[get_global_id(1) * 8 + get_global_id(0)] = 1;
}
kernel void vote(global const int* values, global int* winner) { winner[0] = values[get_global_id(0)]; }
kernel void butterfly(global int* data, int reach) {
    local int tile[64];
    const int lane = get_local_id(0);
    tile[lane] = data[get_global_id(0)];
    for (int round = 0; round < 64; ++round) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const int other = lane * 5 % reach;
        tile[other] ^= round;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[lane];
})";

struct Launcher : Rig {
    Launcher() { kernels.build(); }

    template <typename... Arguments>
    void launch(const char* name, const cl::NDRange& global, const Arguments&... arguments) const {
        cl::Kernel kernel(kernels, name);
        cl_uint index = 0;
        (kernel.setArg(index++, arguments), ...);
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, global, global[0] > elements ? elements : cl::NullRange);
    }

    cl::Program kernels{context, shortcutSource};
};

/// No command waits for it. It is set in the end, since NVIDIA's driver does not release its context before.
struct UnrelatedEvent : cl::UserEvent {
    explicit UnrelatedEvent(const cl::Context& context) : cl::UserEvent(context) {}
    ~UnrelatedEvent() { clSetUserEventStatus(get(), CL_COMPLETE); }
    UnrelatedEvent(const UnrelatedEvent&) = delete;
    UnrelatedEvent& operator=(const UnrelatedEvent&) = delete;
};

/// Three equal launches, the change, and one more.
void repeatAndChange(const Words& words) {
    const Launcher rig;
    const cl::Buffer pool = rig.filled(counting(2 * elements));
    cl::Buffer table = part(pool, 0, elements);
    const cl::Buffer indices = rig.filled();
    cl::Buffer picked = rig.filled();
    int shift = 0;
    std::optional<UnrelatedEvent> unset;
    const int outside = elements;
    const auto writeMapped = [&] {
        auto* mapped = static_cast<int*>(rig.queue.enqueueMapBuffer(indices, CL_TRUE, CL_MAP_WRITE, 0, bytes));
        mapped[5] = outside;
        rig.queue.enqueueUnmapMemObject(indices, mapped);
    };
    const auto writeElsewhere = [&] {
        rig.queue.finish();
        cl::CommandQueue(rig.context, rig.device).enqueueWriteBuffer(indices, CL_TRUE, 20, sizeof outside, &outside);
    };
    const std::map<std::string, std::function<void()>> changes{
        {"nothing", [] {}},
        {"table", [&] { rig.queue.enqueueFillBuffer(table, 7, 0, bytes); }},
        {"write", [&] { rig.queue.enqueueWriteBuffer(indices, CL_TRUE, 20, sizeof outside, &outside); }},
        {"fill", [&] { rig.queue.enqueueFillBuffer(part(indices, 32, 32), outside, 0, sizeof outside); }},
        {"copy", [&] { rig.queue.enqueueCopyBuffer(pool, indices, bytes, 0, sizeof outside); }},
        {"map", writeMapped},
        {"queue", writeElsewhere},
        {"unrelated-event", [&] { unset.emplace(rig.context); }},
        {"kernel", [&] { rig.launch("spoil", 1, indices); }},
        {"scalar", [&] { shift = 1; }},
        {"size", [&] { table = part(pool, 0, elements - 1); }},
        {"unwritten", [&] { picked = rig.uninitialised(); }},
        {"alias", [&] {
             picked = table;
             rig.queue.enqueueFillBuffer(indices, 3, 0, bytes);
         }}};
    for (int round = 0; round < 4; ++round) {
        if (round == 3) {
            changes.at(words.at(0))();
        }
        rig.launch("pick", elements, table, indices, picked, shift);
    }
    rig.print(words.at(0) == "unwritten" ? indices : picked);
}

/// Paints six of every eight columns, copies one column out, and uses it.
void column(const Words& words) {
    const Launcher rig;
    constexpr std::size_t rows = elements;
    const cl::Buffer grid = rig.uninitialised(8 * rows);
    const cl::Buffer copied = rig.uninitialised(rows);
    words.at(0) == "proven" ? rig.launch("paint", {6, rows}, grid)
                            : rig.launch("paint_some", {8, rows}, grid, rig.filled());
    rig.queue.enqueueCopyBufferRect(grid, copied, {4 * std::stoul(words.at(1)), 0, 0}, {0, 0, 0}, {4, rows, 1}, 32, 0,
                                    4, 0);
    rig.addOne(copied, rig.filled());
    rig.print(rig.filled());
}

/// A kernel overwrites written elements with copies of unwritten ones, which a launch that passed before then reads.
void staleCopy(const Words& /*words*/) {
    const Launcher rig;
    const cl::Buffer half = rig.uninitialised(2 * elements);
    rig.launch("copy", elements, rig.filled(), half);
    rig.addOne(half, rig.filled());
    rig.launch("copy", elements, rig.uninitialised(), half);
    rig.addOne(half, rig.filled());
    rig.print(rig.filled());
}

/// The write is enqueued before the first launch, and runs after it.
void lateWrite(const Words& /*words*/) {
    const Launcher rig;
    const cl::Buffer table = rig.filled();
    const cl::Buffer indices = rig.filled();
    const cl::CommandQueue other(rig.context, rig.device);
    cl::UserEvent go(rig.context);
    const std::vector<cl::Event> waitFor{go};
    other.enqueueFillBuffer(indices, int{elements}, 0, sizeof(int), &waitFor);
    rig.launch("pick", elements, table, indices, rig.filled(), 0);
    rig.queue.finish();
    go.setStatus(CL_COMPLETE);
    other.finish();
    rig.launch("pick", elements, table, indices, rig.filled(), 0);
    rig.queue.finish();
}

/// Every eighth element of a large buffer is written, then one more, and then one is read.
void manyRows(const Words& words) {
    const Launcher rig;
    const UnrelatedEvent unset(rig.context);
    constexpr std::size_t rows = 1 << 18;
    const cl::Buffer grid = rig.uninitialised(8 * rows);
    rig.launch("paint", {1, rows}, grid);
    rig.queue.enqueueFillBuffer(grid, 1, 3 * sizeof(int), sizeof(int));
    int value = 0;
    rig.queue.enqueueReadBuffer(grid, CL_TRUE, std::stoul(words.at(0)) * sizeof value, sizeof value, &value);
}

void sameValuesFirst(const Words& /*words*/) {
    const Launcher rig;
    const cl::Buffer winner = rig.filled();
    rig.launch("vote", elements, rig.filled(std::vector<int>(elements, 1)), winner);
    rig.launch("vote", elements, rig.filled(), winner);
    rig.queue.finish();
}

void manyGroups(const Words& words) {
    const Launcher rig;
    constexpr std::size_t count = 1 << 16;
    const cl::Buffer data = rig.filled(counting(count));
    rig.launch("butterfly", count, data, std::stoi(words.at(0)));
    rig.print(part(data, count - elements, elements));
}

}  // namespace

Scenarios shortcutScenarios() {
    return {{"repeat-and-change", repeatAndChange},
            {"late-write", lateWrite},
            {"many-rows", manyRows},
            {"column", column},
            {"stale-copy", staleCopy},
            {"same-values-first", sameValuesFirst},
            {"many-groups", manyGroups}};
}

}  // namespace host
