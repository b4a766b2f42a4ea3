#include "compiler/analysis/shadow_plan.hpp"
#include "compiler/checks/checks.hpp"
#include "compiler/checks/uninitialized/map_views.hpp"
#include "compiler/rewrite/kernel_entry.hpp"

namespace clcheck {
namespace {

/// Keeps a map of what has been written for each object that may be read before that. While screening, it flags
/// every read of what has not; whether that does harm is for the taint to tell.
class WrittenMaps : public Observer {
public:
    using Observer::Observer;

    void onRead(Read& read) override {
        const Place& place = read.place;
        if (!checksUnwrittenReads(rewriter.plan) ||
            (read.use != nullptr && !rewriter.code.isValueUsed(read.use) && !place.isAsyncCopy)) {
            return;
        }
        for (const MapView& view : mapViews(rewriter, place.origin)) {
            if (rewriter.isScreening()) {
                read.steps.add(onlyIf(view.applies, rewriter.require(isWhollyWritten(rewriter, view, place),
                                                                     {.rule = Rule::UnwrittenRead}, place.at)));
            }
            if (readsUnwrittenAsZero(view.space) && place.type->isScalarType() && !touchedPieces(place).empty()) {
                const Piece piece = touchedPieces(place).front();
                const std::string written = view.call("any_written", piece.start, piece.size);
                read.conditions.push_back(view.applies.empty() ? written
                                                               : fmt::format("(!{} || {})", view.applies, written));
            }
        }
    }

    void onWrite(Write& write) override {
        // Others may be tainting the same word. If it is clean and stays so, there is nothing to mark.
        if (write.kind == AccessKind::Atomic && rewriter.plan.taint &&
            atomicUpdates(cast<clang::CallExpr>(write.place.at))) {
            return;
        }
        for (const MapView& view : mapViews(rewriter, write.place.origin)) {
            for (const Piece& piece : touchedPieces(write.place)) {
                write.steps.add(onlyIf(view.applies,
                                       view.call("mark", piece.start, piece.size, piece.isAligned ? "true" : "false")));
            }
        }
    }

    [[nodiscard]] bool watchesWrites(const Place& place) const override {
        return !mapViews(rewriter, place.origin).empty();
    }

    void beforeStatement(const clang::Stmt* statement, Steps& steps) override {
        for (const clang::VarDecl* variable : rewriter.code.variablesSkippedBy(statement)) {
            steps.add(reset(variable, false));
        }
    }

    void beforeDeclaration(const clang::VarDecl* variable, Steps& steps) override {
        steps.add(reset(
            variable, isa<clang::ParmVarDecl>(variable) || (variable->hasInit() && !initializerNamesItself(variable))));
    }

    void onInitializer(const clang::VarDecl* variable, std::string& text) override {
        if (mapViewOf(rewriter, variable) && initializerNamesItself(variable)) {
            Steps steps;
            const std::string value = rewriter.hold(steps, variable->getType(), text);
            steps.add(reset(variable, true));
            text = steps.then(value);
        }
    }

    void setUp(KernelEntry& entry) override {
        using Role = KernelEntry::Role;
        for (unsigned id = lostObject + 1; id < rewriter.objects.size(); ++id) {
            const Object& object = rewriter.objects[id];
            const std::string map = fmt::format("map{}", id);
            if (!object.hasWrittenMap) {
                continue;
            }
            if (object.space == AddressSpace::Private) {
                entry.line(fmt::format("ulong clc_{}[{}]", map, privateMapWords(object)));
                entry.field("__private uchar *", map, "(__private uchar *)clc_" + map);
                const bool isParameter = rewriter.code.isKernelParameter(object.variable);
                if (isParameter || rewriter.code.facts(object.variable).mayLackInitializer) {
                    entry.line(reset(object.variable, isParameter));
                }
            } else if (object.space == AddressSpace::Local) {
                entry.localField("__local uchar *", map,
                                 fmt::format("({} + 7) / 8", entry.granulesOf(id, object.mapGranule)));
            } else {
                entry.field("__global uchar *", map,
                            entry.pointerParameter(Role::Map, Role::MapOffset, "__global uchar *", id));
            }
        }
    }

private:
    /// The optimiser may do anything with a private value that was never written. What is left in local memory could
    /// overflow on its way to being dropped; screening has flagged the read by then.
    [[nodiscard]] bool readsUnwrittenAsZero(AddressSpace space) const {
        return space == AddressSpace::Private || (space == AddressSpace::Local && !rewriter.isScreening());
    }

    [[nodiscard]] std::string reset(const clang::VarDecl* variable, bool isWritten) const {
        const auto view = mapViewOf(rewriter, variable);
        if (!view) {
            return {};
        }
        const std::uint64_t words = privateMapWords(rewriter.objects[*rewriter.objects.ofVariable(variable)]);
        return isWritten ? fmt::format("clc_mark_private({}, {}, true)", view->map, words * 8)
                         : fmt::format("clc_forget({}, {})", view->map, words);
    }
};

}  // namespace

std::unique_ptr<Observer> keepWrittenMaps(Rewriter& rewriter) {
    return std::make_unique<WrittenMaps>(rewriter);
}

}  // namespace clcheck
