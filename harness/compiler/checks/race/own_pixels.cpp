// Even a work-item's own write to an image is only sure to be seen by its later reads once an image fence lies between.

#include "compiler/analysis/synchronization.hpp"
#include "compiler/checks/checks.hpp"
#include "compiler/checks/sites.hpp"
#include "compiler/rewrite/kernel_entry.hpp"
#include "runtime/layout.h"

namespace clcheck {
namespace {

/// The last word of a pixel's cell has its last writer, above the number of image fences that it had passed.
class OwnPixelCheck : public Observer {
public:
    using Observer::Observer;

    void beforeBuiltin(BuiltinCall& call) override {
        if (!call.pixel) {
            return;
        }
        const Provenance& origin = call.pixel->origin;
        for (const unsigned id : origin.targets.objects) {
            const Object& image = rewriter.plan.objectOrImage(id);
            if (!image.tracksOwnWrites) {
                continue;
            }
            const std::string word =
                fmt::format("clc->cells{}[({} + 1) * {} - 1]", id, origin.offset.unknown, image.cellWords);
            const std::string step =
                call.builtin.kind == BuiltinKind::ImageWrite
                    ? word + " = clc->image_stamp"
                    : requireOfCells(rewriter, word + " != clc->image_stamp", {.rule = Rule::ImageNotFenced}, call.at,
                                     {origin.offset.unknown, std::to_string(id)});
            call.steps.add(onlyIf(allOf({call.pixel->isInside, origin.isAmong({id})}), step));
        }
    }

    void onFence(const clang::CallExpr* fence, Steps& steps) override {
        if ((synchronizationOf(rewriter.code, fence).memories >> CLC_IMAGE_MEMORY & 1U) != 0) {
            steps.add("clc->image_stamp++");
        }
    }

    void afterBarrier(const clang::CallExpr* /*barrier*/, const std::string& flags, Steps& steps) override {
        steps.add(fmt::format("clc->image_stamp += ({}) >> CLC_IMAGE_MEMORY & 1", flags));
    }

    void setUp(KernelEntry& entry) override { entry.field("ulong", "image_stamp", "((ulong)clc->item << 32) + 1"); }
};

}  // namespace

std::unique_ptr<Observer> checkOwnPixels(Rewriter& rewriter) {
    const auto isTracked = [](const auto& entry) { return entry.second.tracksOwnWrites; };
    return std::ranges::any_of(rewriter.plan.images, isTracked) ? std::make_unique<OwnPixelCheck>(rewriter)
                                                                : std::make_unique<Observer>(rewriter);
}

}  // namespace clcheck
