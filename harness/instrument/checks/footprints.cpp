#include "instrument/checks/checks.hpp"
#include "instrument/checks/sites.hpp"
#include "instrument/rewrite/kernel_entry.hpp"
#include "instrument/runtime_text.hpp"
#include "runtime/layout.h"

namespace clcheck {
namespace {

/// Marks what the launch touches in the arguments that the host's rules ask about.
class Footprints : public Observer {
public:
    using Observer::Observer;

    void onRead(Read& read) override { mark(read.steps, read.place, false); }
    void onWrite(Write& write) override { mark(write.steps, write.place, true); }

    /// Only whole coordinates name one pixel for certain.
    void beforeBuiltin(BuiltinCall& call) override {
        const bool writes = call.builtin.kind == BuiltinKind::ImageWrite;
        if (!writes && call.builtin.kind != BuiltinKind::ImageRead) {
            return;
        }
        const auto argument = imageArgument(cast<clang::CallExpr>(call.at)->getArg(0));
        const Operand& at = call.operands[call.operands[1].type->isSamplerT() ? 2 : 1];
        if (!argument || !isWanted(*argument) || !at.type->hasIntegerRepresentation()) {
            return;
        }
        call.holdOperands(rewriter);
        std::vector<std::string> coordinates;
        for (const std::string& lane : laneSuffixes(rewriter.elementType(at.type).value_or(ElementType{}))) {
            coordinates.push_back(at.text + lane);
        }
        coordinates.resize(3, "0");
        call.steps.add(fmt::format("clc_step_on_pixel(clc->footprint{}, {}, {}, {}, {}, {})", *argument, writes,
                                   coordinates[0], coordinates[1], coordinates[2], markFor(call.at)));
    }

    void setUp(KernelEntry& entry) override {
        for (unsigned argument = 0; argument < arguments().size(); ++argument) {
            if (isWanted(argument)) {
                entry.field("__global uchar *", fmt::format("footprint{}", argument),
                            entry.parameter(KernelEntry::Role::Footprint, "__global uchar *", argument));
            }
        }
    }

    void addRuntime(std::string& text) const override {
        text += rewriter.result.footprintSites.empty() ? "" : embedded::footprintRuntime;
    }

private:
    [[nodiscard]] const std::vector<ArgumentFacts>& arguments() const {
        return rewriter.plan.request.specialization.arguments;
    }
    [[nodiscard]] bool isWanted(unsigned argument) const {
        return argument < arguments().size() && arguments()[argument].wantsFootprint;
    }

    /// The argument of the kernel, if it is the same on every way here.
    [[nodiscard]] std::optional<unsigned> imageArgument(const clang::Expr* image) const {
        const auto* parameter = dyn_cast_or_null<clang::ParmVarDecl>(namedVariable(image));
        if (parameter == nullptr || rewriter.code.isKernelParameter(parameter)) {
            return parameter == nullptr ? std::nullopt : std::optional(parameter->getFunctionScopeIndex());
        }
        std::set<std::optional<unsigned>> passed;
        for (const clang::Expr* argument : rewriter.code.argumentsFor(parameter)) {
            passed.insert(imageArgument(argument));
        }
        return passed.size() == 1 ? *passed.begin() : std::nullopt;
    }

    std::size_t markFor(const clang::Expr* at) {
        std::vector<Location>& sites = rewriter.result.footprintSites;
        sites.push_back(rewriter.plan.tree.locate(at));
        return std::min<std::size_t>(sites.size(), CLC_LAST_FOOTPRINT_MARK);
    }

    void mark(Steps& steps, const Place& place, bool writes) {
        for (const unsigned id : place.origin.targets.objects) {
            const int argument = rewriter.objects[id].parameter;
            if (argument < 0 || !isWanted(static_cast<unsigned>(argument))) {
                continue;
            }
            const std::size_t number = markFor(place.at);
            const std::vector<unsigned> parts = place.laneSize == 0 ? std::vector{0U} : place.lanes;
            for (const unsigned lane : parts) {
                steps.add(onlyIf(place.origin.isAmong({id}),
                                 fmt::format("clc_step_on(clc->footprint{}, clc->size{}, {}, {} + {}, {}, {})",
                                             argument, id, writes, place.origin.offset.text(), lane * place.laneSize,
                                             place.laneSize == 0 ? place.size : place.laneSize, number)));
            }
        }
    }
};

}  // namespace

std::unique_ptr<Observer> keepFootprints(Rewriter& rewriter) {
    return std::make_unique<Footprints>(rewriter);
}

}  // namespace clcheck
