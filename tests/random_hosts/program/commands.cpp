#include <algorithm>

#include "worker.hpp"

namespace random_host {

Worker::Launch Worker::anyLaunch(const std::string& kernel) {
    const auto [dst, src] = twoViews(false);
    const std::string& any = std::next(kernels_.begin(), dice_.below(kernels_.size()))->first;
    return {kernel.empty() ? any : kernel, dst, src, shared_.table};
}

void Worker::enqueueLaunch(const Launch& launch, const cl::CommandQueue& queue, WaitList waitList, cl::Event* event) {
    cl::Kernel& kernel = kernels_.at(launch.kernel);
    kernel.setArg(0, launch.dst.buffer);
    kernel.setArg(1, launch.src.buffer);
    kernel.setArg(2, launch.table);
    kernel.setArg(3, dice_.word() | 1U);
    // Each group size costs a build, so the driver chooses it for one kernel only.
    const cl::NDRange group = launch.kernel == "blend" ? cl::NullRange : cl::NDRange(64);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, launch.dst.length(), group, waitList, event);
}

Issued Worker::launchOn(const Queue& queue, const Launch& launch) {
    return issue(
        queue, accessesOf(&launch.dst, &launch.src), false,
        [&](auto& handle, WaitList waitList, cl::Event* event) { enqueueLaunch(launch, handle, waitList, event); });
}

void Worker::launchMany(const Queue& queue, const Launch& usual, std::size_t count, const Launch& last) {
    // As in a solver's loop, nothing comes between the launches.
    std::vector<Access> accesses = accessesOf(&usual.dst, &usual.src);
    issue(queue, accesses, false, [&](auto& handle, WaitList waitList, cl::Event* event) {
        std::vector<cl::Event> previous = *waitList;
        for (std::size_t index = 0; index <= count; ++index) {
            const bool needsEvent = index == count || !queue.isInOrder;
            enqueueLaunch(index == count ? last : usual, handle, &previous, needsEvent ? event : nullptr);
            previous.assign(needsEvent ? 1 : 0, *event);
        }
    });
}

void Worker::write(const View& view) {
    Values values = randomValues(view.length());
    const bool blocks = dice_.oneIn(3);
    const Issued command = issue(schedule_.anyQueue(), accessesOf(&view, nullptr), blocks,
                                 [&](auto& handle, WaitList waitList, cl::Event* event) {
                                     handle.enqueueWriteBuffer(view.buffer, blocks, view.offset, view.size,
                                                               values.data(), waitList, event);
                                 });
    if (!blocks) {
        transfers_.push_back({command, std::move(values)});
    }
}

void Worker::read(const View& view) {
    Values values(view.length());
    const bool blocks = dice_.oneIn(3);
    const Issued command =
        issue(schedule_.anyQueue(), accessesOf(nullptr, &view), blocks,
              [&](auto& handle, WaitList waitList, cl::Event* event) {
                  handle.enqueueReadBuffer(view.buffer, blocks, view.offset, view.size, values.data(), waitList, event);
              });
    if (blocks) {
        print("buffer", values);
    } else {
        transfers_.push_back({command, std::move(values), true});
    }
}

void Worker::fill(const View& view) {
    issue(schedule_.anyQueue(), accessesOf(&view, nullptr), false,
          [&](auto& handle, WaitList waitList, cl::Event* event) {
              handle.enqueueFillBuffer(view.buffer, dice_.word(), view.offset, view.size, waitList, event);
          });
}

void Worker::copy() {
    const std::pair<View, View> views = twoViews(true);
    const View& dst = views.first;
    const View& src = views.second;
    issue(schedule_.anyQueue(), accessesOf(&dst, &src), false, [&](auto& handle, WaitList waitList, cl::Event* event) {
        handle.enqueueCopyBuffer(src.buffer, dst.buffer, src.offset, dst.offset, dst.size, waitList, event);
    });
}

void Worker::map(const View& view) {
    constexpr std::array<cl_map_flags, 3> ways{CL_MAP_READ, CL_MAP_READ | CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION};
    const cl_map_flags flags = ways.at(dice_.below(ways.size()));
    const auto accesses = flags == CL_MAP_READ ? accessesOf(nullptr, &view) : accessesOf(&view, nullptr);
    const bool blocks = dice_.oneIn(2);
    void* memory = nullptr;
    const Issued mapping =
        issue(schedule_.anyQueue(), accesses, blocks, [&](auto& handle, WaitList waitList, cl::Event* event) {
            memory = handle.enqueueMapBuffer(view.buffer, blocks, flags, view.offset, view.size, waitList, event);
        });
    if (!blocks) {
        schedule_.await(mapping);
    }
    const std::span values(static_cast<cl_uint*>(memory), view.length());
    if ((flags & CL_MAP_READ) != 0) {
        print("mapping", values);
    }
    if (flags != CL_MAP_READ) {
        std::ranges::copy(randomValues(values.size()), values.begin());
    }
    issue(schedule_.anyQueue(), accesses, false, [&](auto& handle, WaitList waitList, cl::Event* event) {
        handle.enqueueUnmapMemObject(view.buffer, memory, waitList, event);
    });
}

/// Releases a buffer whose commands may still be outstanding.
void Worker::replaceStore() {
    schedule_.setUserEvents();
    const auto old = stores_.begin() + dice_.below(stores_.size());
    (*old)->halves = {};
    (*old)->whole = cl::Buffer();
    retired_.push_back(std::move(*old));
    stores_.erase(old);
    addStore(dice_.oneIn(2));
}

}  // namespace random_host
