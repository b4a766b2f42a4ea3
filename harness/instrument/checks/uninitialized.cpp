#include <bit>

#include "instrument/analysis/shadow_plan.hpp"
#include "instrument/checks/checks.hpp"
#include "instrument/checks/sites.hpp"
#include "instrument/rewrite/expressions.hpp"
#include "instrument/rewrite/kernel_entry.hpp"
#include "instrument/rewrite/memory_access.hpp"

namespace clcheck {
namespace {

/// The maps in one address space that an access can be in.
struct MapGroup {
    std::string_view space;
    std::string applies;  ///< Empty when it always does.
    std::string map;
    std::string shift;

    [[nodiscard]] std::string entry(const std::string& offset) const {
        return fmt::format("{} + ({} >> {})", map, offset, shift);
    }
    [[nodiscard]] std::string call(std::string_view function, const std::string& offset, std::uint64_t bytes,
                                   bool aligned) const {
        return fmt::format("clc_{}_{}({}, {} >> {}, {})", function, space, entry(offset), bytes, shift, aligned);
    }
};

int mapShift(const Object& object) {
    return shadowSpace(object) == AddressSpace::Global ? 0 : std::countr_zero(object.granule);
}

std::vector<MapGroup> mapGroups(const Rewriter& rewriter, const Origin& origin) {
    std::map<AddressSpace, std::vector<unsigned>> mapped;
    for (const unsigned id : origin.targets.objects) {
        if (rewriter.objects[id].hasWrittenMap) {
            mapped[shadowSpace(rewriter.objects[id])].push_back(id);
        }
    }
    std::vector<MapGroup> groups;
    groups.reserve(mapped.size());
    for (const auto& [space, ids] : mapped) {
        groups.push_back(
            {nameOf(space), origin.isAmong(ids),
             origin.choose(ids, [](unsigned id) { return fmt::format("clc->map{}", id); }),
             origin.choose(ids, [&](unsigned id) { return std::to_string(mapShift(rewriter.objects[id])); })});
    }
    return groups;
}

struct Piece {
    std::string offset;
    std::uint64_t size = 0;
    bool aligned = false;
};

std::vector<Piece> piecesOf(const Place& place) {
    if (place.laneSize == 0) {
        return {{place.origin.offset.text(), place.size, place.alignment >= place.size && !place.mayBeMisaligned()}};
    }
    std::vector<Piece> pieces;
    for (const unsigned lane : place.lanes) {
        Offset offset = place.origin.offset;
        offset.constant += std::int64_t{lane} * place.laneSize;
        pieces.push_back({offset.text(), place.laneSize, !place.isPacked});
    }
    return pieces;
}

/// Whether a whole vector is only moved somewhere else.
bool isCopied(const KernelCode& code, const clang::Expr* value) {
    const clang::Stmt* consumer = code.user(value);
    if (const auto* binary = dyn_cast_or_null<clang::BinaryOperator>(consumer)) {
        return binary->getOpcode() == clang::BO_Assign || binary->isCommaOp();
    }
    if (const auto* choice = dyn_cast_or_null<clang::ConditionalOperator>(consumer)) {
        return !code.encloses(choice->getCond(), value);
    }
    const Builtin builtin = consumer == nullptr ? Builtin{} : builtinOf(consumer);
    if (builtin.kind == BuiltinKind::Pure) {
        return builtin.name.starts_with("shuffle") || builtin.name == "select";
    }
    return consumer == nullptr || !isa<clang::UnaryOperator>(consumer);
}

/// Whether every lane of the vector goes into each part of the result.
bool mixesLanes(const KernelCode& code, const clang::Expr* value) {
    static const std::set<std::string> mixing{"all",       "any",           "distance",    "dot",           "length",
                                              "normalize", "fast_distance", "fast_length", "fast_normalize"};
    const clang::Stmt* consumer = value == nullptr ? nullptr : code.user(value);
    return consumer != nullptr && mixing.contains(builtinOf(consumer).name);
}

std::string markWhole(const Rewriter& rewriter, unsigned id) {
    return fmt::format("clc_mark_private(clc->map{}, {}, true)", id, privateMapWords(rewriter.objects[id]) * 8);
}

Steps inheritMap(const Rewriter& rewriter, unsigned id, const Origin& source, const std::string& condition) {
    const Object& target = rewriter.objects[id];
    Steps steps;
    steps.add(markWhole(rewriter, id));
    for (const MapGroup& group : mapGroups(rewriter, source)) {
        steps.add(onlyIf(allOf({condition, group.applies}),
                         fmt::format("clc_inherit_{}(clc->map{}, {}, {}, {}, {})", group.space, id, mapShift(target),
                                     group.entry(source.offset.text()), group.shift, target.size)));
    }
    return steps;
}

/// The maps belong to the work-item, so that of a returned variable outlives its function.
std::optional<std::string> copyReturned(Rewriter& rewriter, unsigned id, const clang::Expr* call) {
    const auto source = rewriter.objects.ofVariable(returnedVariable(call));
    if (!source || rewriter.objects[*source].space != AddressSpace::Private) {
        return std::nullopt;
    }
    if (!rewriter.objects[id].hasWrittenMap) {
        return std::nullopt;
    }
    Steps steps;
    const std::string value = rewriter.hold(steps, call->getType(), rewriteValue(rewriter, call));
    steps.add(inheritMap(rewriter, id, {.targets = {.objects = {*source}}, .object = std::to_string(*source)}, ""));
    return steps.then(value);
}

std::string checkWritten(Rewriter& rewriter, const Place& place, const clang::Expr* use) {
    const bool isWhole = place.laneSize == 0 && place.type->isVectorType();
    const bool isSilent =
        place.type->isRecordType() || place.isAsyncCopy ||
        (use != nullptr && (!rewriter.code.isValueUsed(use) || (isWhole && isCopied(rewriter.code, use))));
    if (isSilent || !rewriter.checks(Kind::Uninitialized)) {
        return {};
    }
    std::vector<std::string> conditions;
    for (const MapGroup& group : mapGroups(rewriter, place.origin)) {
        for (const Piece& piece : piecesOf(place)) {
            // Correct code computes with vectors of which it has set, and will use, only some lanes.
            std::string written =
                group.call(isWhole ? "any_written" : "all_written", piece.offset, piece.size, piece.aligned);
            if (const auto vector = rewriter.elementType(place.type); isWhole && mixesLanes(rewriter.code, use)) {
                const std::uint64_t laneBytes = vector->lanes * sizeOf(vector->scalar);
                written = fmt::format("({} && {})", written, group.call("all_written", piece.offset, laneBytes, false));
            }
            Site site = accessSite(rewriter, Rule::UnwrittenRead, place, AccessKind::Read);
            site.limit = piece.size;
            conditions.push_back(
                rewriter.require(group.applies.empty() ? written : fmt::format("!{} || {}", group.applies, written),
                                 site, place.at, {piece.offset, place.origin.object}));
        }
    }
    return conditions.empty() ? "" : "(" + allOf(conditions) + ")";
}

std::string markWritten(Rewriter& rewriter, const Place& place) {
    Steps steps;
    for (const MapGroup& group : mapGroups(rewriter, place.origin)) {
        for (const Piece& piece : piecesOf(place)) {
            steps.add(onlyIf(group.applies, group.call("mark", piece.offset, piece.size, piece.aligned)));
        }
    }
    return steps.empty() ? "" : steps.then("(void)0");
}

std::string resetWrittenMap(Rewriter& rewriter, const clang::VarDecl* variable) {
    const auto id = rewriter.objects.ofVariable(variable);
    if (!id || !rewriter.objects[*id].hasWrittenMap || rewriter.objects[*id].space != AddressSpace::Private) {
        return {};
    }
    return variable->hasInit() || isa<clang::ParmVarDecl>(variable)
               ? markWhole(rewriter, *id)
               : fmt::format("clc_forget(clc->map{}, {})", *id, privateMapWords(rewriter.objects[*id]));
}

std::optional<std::string> copyWithWrittenMap(Rewriter& rewriter, const clang::VarDecl* variable,
                                              const clang::Expr* value) {
    const auto id = rewriter.objects.ofVariable(variable);
    const bool isWhole = value->getType()->isRecordType() || value->getType()->isVectorType();
    if (!id || !isWhole || rewriter.code.isKernelParameter(variable) ||
        rewriter.objects[*id].space != AddressSpace::Private) {
        return std::nullopt;
    }
    const clang::Expr* source = loadedPlace(value);
    if (source == nullptr || isa<clang::ExtVectorElementExpr, clang::CompoundLiteralExpr>(source)) {
        return copyReturned(rewriter, *id, value);
    }
    MemoryAccess access(rewriter, rewritePlace(rewriter, source), AccessKind::Read);
    const Object& target = rewriter.objects[*id];
    const Origin& origin = access.place().origin;
    if (!target.hasWrittenMap) {
        return access.steps().then(access.read(value));
    }
    access.decide();
    Steps steps = access.steps();
    steps.add(inheritMap(rewriter, *id, origin, access.allowed()));
    return steps.then(access.read(value));
}

class UninitializedCheck : public Observer {
public:
    using Observer::Observer;

    void onRead(Read& read) override {
        const std::string written = checkWritten(rewriter, read.place, read.use);
        if (written.empty()) {
            return;
        }
        // The optimiser may do anything with a private value that was never written, so it reads as zero.
        if (read.place.space == AddressSpace::Private) {
            read.conditions.push_back(written);
        } else {
            read.steps.add("(void)" + written);
        }
    }

    void onWrite(Write& write) override { write.steps.add(markWritten(rewriter, write.place)); }

    [[nodiscard]] bool watchesWrites(const Place& place) const override {
        return !mapGroups(rewriter, place.origin).empty();
    }

    void onCopy(const clang::VarDecl* variable, const clang::Expr* value, std::optional<std::string>& text) override {
        text = copyWithWrittenMap(rewriter, variable, value);
    }

    void beforeDeclaration(const clang::VarDecl* variable, Steps& steps) override {
        steps.add(resetWrittenMap(rewriter, variable));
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
                entry.line(fmt::format("ulong clc_{}[{}]{}", map, privateMapWords(object),
                                       startsForgotten(object) ? " = {0}" : ""));
                entry.field("__private uchar *", map, "(__private uchar *)clc_" + map);
            } else if (object.space == AddressSpace::Local) {
                entry.localField("__local uchar *", map,
                                 fmt::format("({} + 7) / 8", entry.granulesOf(id, object.granule)));
            } else {
                entry.field("__global uchar *", map,
                            entry.pointerParameter(Role::Map, Role::MapOffset, "__global uchar *", id));
            }
        }
    }

private:
    /// A jump can pass over the declaration, where the map is otherwise cleared.
    [[nodiscard]] bool startsForgotten(const Object& object) const {
        const clang::Stmt* block = rewriter.code.parent(rewriter.code.facts(object.variable).declaration);
        return rewriter.code.hasGoto() || dyn_cast_or_null<clang::SwitchStmt>(rewriter.code.parent(block)) != nullptr;
    }
};

}  // namespace

std::unique_ptr<Observer> checkUninitialized(Rewriter& rewriter) {
    return std::make_unique<UninitializedCheck>(rewriter);
}

}  // namespace clcheck
