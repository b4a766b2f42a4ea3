#include "instrument/checks/uninitialized.hpp"

#include <algorithm>
#include <bit>

#include "instrument/checks/misaligned.hpp"
#include "instrument/checks/out_of_bounds.hpp"
#include "instrument/rewrite/expressions.hpp"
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
        return {{place.origin.offset.text(), place.size, place.alignment >= place.size && !mayBeMisaligned(place)}};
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

/// The one variable that all return statements of the called function give, if there is one.
const clang::VarDecl* returnedVariable(const clang::Expr* call) {
    const clang::FunctionDecl* callee = calledDefinition(call->IgnoreParens());
    std::set<const clang::VarDecl*> returned;
    forEachNode(callee == nullptr ? nullptr : callee->getBody(), [&](const clang::Stmt* node) {
        if (const auto* exit = dyn_cast<clang::ReturnStmt>(node)) {
            const clang::Expr* place = exit->getRetValue() == nullptr ? nullptr : loadedPlace(exit->getRetValue());
            returned.insert(place != nullptr && isa<clang::DeclRefExpr>(place) ? namedVariable(place) : nullptr);
        }
    });
    return returned.size() == 1 ? *returned.begin() : nullptr;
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
    rewriter.objects[id].copiedFrom.insert(*source);
    if (!rewriter.objects[id].hasWrittenMap) {
        return std::nullopt;
    }
    Steps steps;
    const std::string value = rewriter.hold(steps, call->getType(), rewriteValue(rewriter, call));
    steps.add(inheritMap(rewriter, id, {.targets = {.objects = {*source}}, .object = std::to_string(*source)}, ""));
    return steps.then(value);
}

}  // namespace

AddressSpace shadowSpace(const Object& object) {
    return object.space == AddressSpace::Constant ? AddressSpace::Global : object.space;
}

std::uint64_t privateMapWords(const Object& object) {
    return std::max<std::uint64_t>((object.size / object.granule + 7) / 8, 1);
}

void planWrittenMaps(KernelPlan& plan) {
    const Specialization& launch = plan.request.specialization;
    const bool checksReads = plan.request.checks.has(Kind::Uninitialized);
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned id = lostObject + 1; id < plan.objects.size(); ++id) {
            Object& object = plan.objects[id];
            const bool inherits = std::ranges::any_of(
                object.copiedFrom, [&](unsigned source) { return plan.objects[source].hasWrittenMap; });
            bool needsMap =
                checksReads && object.isRead && !object.hasUnknownAccess && (object.mayBeUnwritten || inherits);
            if (object.space == AddressSpace::Local) {
                needsMap = checksReads && object.isRead && !object.hasUnknownAccess && launch.tracksLocalWrites;
            } else if (object.parameter >= 0) {
                needsMap = launch.arguments.at(static_cast<std::size_t>(object.parameter)).hasWrittenMap &&
                           (object.isWritten || (checksReads && object.isRead)) && !object.hasUnknownAccess;
            }
            changed = changed || needsMap != object.hasWrittenMap;
            object.hasWrittenMap = needsMap;
        }
    }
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
    Object& target = rewriter.objects[*id];
    const Origin& origin = access.place().origin;
    target.isWritten = true;
    target.copiedFrom.insert(origin.targets.objects.begin(), origin.targets.objects.end());
    if (!target.hasWrittenMap) {
        return access.steps().then(access.read(value));
    }
    access.decide();
    Steps steps = access.steps();
    steps.add(inheritMap(rewriter, *id, origin, access.allowed()));
    return steps.then(access.read(value));
}

}  // namespace clcheck
