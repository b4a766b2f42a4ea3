#include <bit>

#include "instrument/analysis/shadow_plan.hpp"
#include "instrument/checks/checks.hpp"
#include "instrument/rewrite/kernel_entry.hpp"
#include "instrument/runtime_text.hpp"

namespace clcheck {
namespace {

constexpr std::size_t mostHashedValues = 32;

bool hasCells(const KernelPlan& plan, AddressSpace space) {
    for (unsigned id = 0; id < plan.objects.size(); ++id) {
        if (plan.objects[id].cellWords != 0 && shadowSpace(plan.objects[id]) == space) {
            return true;
        }
    }
    return false;
}

/// Whether the access is either half of `if (!flag) flag = 1`.
bool isTestAndSet(const Rewriter& rewriter, const clang::Expr* place) {
    const std::string spelling = rewriter.plan.tree.text(place);
    const auto isThePlace = [&](const clang::Expr* other) {
        return other != nullptr && rewriter.plan.tree.text(other) == spelling;
    };
    const auto reads = [&](const clang::Stmt* node) {
        return isa<clang::Expr>(node) && isThePlace(loadedPlace(cast<clang::Expr>(node)));
    };
    const auto setsConstant = [&](const clang::Stmt* node) {
        const auto* assignment = dyn_cast<clang::BinaryOperator>(node);
        return assignment != nullptr && assignment->getOpcode() == clang::BO_Assign && isThePlace(changedPlace(node)) &&
               assignment->getRHS()->isEvaluatable(rewriter.context);
    };
    for (const clang::Stmt* outer = place; outer != nullptr; outer = rewriter.code.parent(outer)) {
        const auto* branch = dyn_cast<clang::IfStmt>(outer);
        const clang::Stmt* consumer = rewriter.code.user(place);
        if (branch != nullptr && (rewriter.code.encloses(branch->getCond(), place) || setsConstant(consumer)) &&
            anyNode(branch->getCond(), reads) && anyNode(branch->getThen(), setsConstant)) {
            return true;
        }
    }
    return false;
}

unsigned addRaceSite(Rewriter& rewriter, const Place& place) {
    RaceSite site{.location = rewriter.plan.tree.locate(place.at), .testAndSet = isTestAndSet(rewriter, place.at)};
    for (const unsigned lane : place.lanes) {
        site.lanes |= 1U << lane;
    }
    rewriter.result.raceSites.push_back(site);
    return static_cast<unsigned>(rewriter.result.raceSites.size()) - 1;
}

/// Padding is left out, as it holds anything.
void collectWords(Rewriter& rewriter, const std::string& value, clang::QualType type, std::vector<std::string>& words) {
    if (words.size() >= mostHashedValues) {
        return;
    }
    if (const auto* vector = type->getAs<clang::VectorType>()) {
        for (unsigned lane = 0; lane < vector->getNumElements(); ++lane) {
            collectWords(rewriter, fmt::format("{}.s{:x}", value, lane), vector->getElementType(), words);
        }
    } else if (const auto* array = rewriter.context.getAsConstantArrayType(type)) {
        for (std::uint64_t index = 0; index < std::min(array->getSize().getZExtValue(), mostHashedValues); ++index) {
            collectWords(rewriter, fmt::format("{}[{}]", value, index), array->getElementType(), words);
        }
    } else if (const clang::RecordDecl* record = type->getAsRecordDecl()) {
        for (const clang::FieldDecl* field : record->fields()) {
            collectWords(rewriter,
                         field->isAnonymousStructOrUnion() ? value : value + "." + rewriter.text.nameOf(field),
                         field->getType(), words);
        }
    } else if (type->isScalarType()) {
        const std::uint64_t size = sizeOf(rewriter.context, type);
        const char* bitsType = size == 8 ? "ulong" : (size == 4 ? "uint" : "ushort");
        const std::string bits = type->isRealFloatingType() ? fmt::format("as_{}({})", bitsType, value) : value;
        words.push_back(fmt::format(fmt::runtime(size == 8 ? "clc_fold((ulong){})" : "(uint){}"), bits));
    }
}

std::string checkRace(Rewriter& rewriter, const Place& place, AccessKind kind, const std::string& hash) {
    const Origin& origin = place.origin;
    std::map<AddressSpace, std::vector<unsigned>> followed;
    Steps steps;
    for (const unsigned id : origin.targets.objects) {
        const Object& object = rewriter.objects[id];
        if (object.ownStretch) {
            const std::string isOwn = fmt::format("clc_inside({0} - clc->own_start{1}, {2}, clc->own_size{1})",
                                                  origin.offset.text(), id, place.size);
            steps.add(onlyIf(origin.isAmong({id}), fmt::format("clc->may_race |= !{}", isOwn)));
        }
        const bool isQuietPhase = object.space == AddressSpace::Local &&
                                  !rewriter.plan.localWrites.contains({id, rewriter.plan.phases.of(place.at)});
        if (object.cellWords != 0 && !isQuietPhase) {
            followed[shadowSpace(object)].push_back(id);
        }
    }
    for (const auto& [space, ids] : followed) {
        const std::string clock =
            fmt::format(fmt::runtime(place.isAsyncCopy ? "clc_copier(clc->{}_clock)" : "clc->{}_clock"), nameOf(space));
        const std::string cells = origin.choose(ids, [](unsigned id) { return fmt::format("clc->cells{}", id); });
        const std::string words =
            origin.choose(ids, [&](unsigned id) { return std::to_string(rewriter.objects[id].cellWords); });
        const std::string shift = origin.choose(
            ids, [&](unsigned id) { return std::to_string(std::countr_zero(rewriter.objects[id].granule)); });
        steps.add(onlyIf(origin.isAmong(ids),
                         fmt::format("clc_touch_{}(clc, {}, {}, {}, {}, {}, {}, {}, {}, {}, {})", nameOf(space), clock,
                                     cells, words, shift, origin.object, origin.offset.text(), place.size,
                                     static_cast<int>(kind), addRaceSite(rewriter, place), hash)));
    }
    return steps.empty() ? "" : steps.then("(void)0");
}

std::string hashOf(Rewriter& rewriter, const std::string& value, clang::QualType type) {
    std::vector<std::string> words;
    if (!hasCells(rewriter.plan, AddressSpace::Local) && !hasCells(rewriter.plan, AddressSpace::Global)) {
        return "0";
    }
    collectWords(rewriter, value, type, words);
    std::string sum = "0u";
    for (std::uint32_t weight = 1; const std::string& word : words) {
        sum += fmt::format(" + {} * {}u", word, std::exchange(weight, weight * 0x2c9277b5U));
    }
    return "clc_hash(" + sum + ")";
}

Steps advanceClocks(Rewriter& rewriter, const std::string& flags, const clang::Expr* barrier) {
    Steps steps;
    const bool followsLocal = hasCells(rewriter.plan, AddressSpace::Local);
    const bool followsGlobal = hasCells(rewriter.plan, AddressSpace::Global);
    if (!followsLocal && !followsGlobal) {
        return steps;
    }
    const unsigned full = rewriter.addSite({.rule = Rule::TooManyBarriers}, barrier);
    if (followsLocal) {
        steps.add(onlyIf(flags + " & CLK_LOCAL_MEM_FENCE",
                         fmt::format("clc_advance(clc, &clc->local_clock, true, {})", full)));
    }
    if (followsGlobal) {
        steps.add(fmt::format("clc_advance(clc, &clc->global_clock, {} & CLK_GLOBAL_MEM_FENCE, {})", flags, full));
    }
    return steps;
}

bool usesHandshakes(const KernelCode& code) {
    bool readsAtomic = false;
    bool fences = code.uses(BuiltinKind::Fence);
    code.forEachNode([&](const clang::Stmt* node) {
        if (builtinOf(node).kind == BuiltinKind::Atomic) {
            const auto* call = cast<clang::CallExpr>(node);
            readsAtomic = readsAtomic || code.isValueUsed(call);
            // The atomics of OpenCL C 2.0 can order other memory by themselves.
            fences = fences || call->getArg(0)->getType()->getPointeeType()->isAtomicType();
        }
    });
    return readsAtomic && fences;
}

std::string raceTraitsFunction(const std::vector<RaceSite>& sites) {
    std::string cases;
    for (std::size_t number = 0; number < sites.size(); ++number) {
        if (const unsigned traits = sites[number].lanes | (sites[number].testAndSet ? 0x10000U : 0); traits != 0) {
            cases += fmt::format("case {}: return {};\n", number, traits);
        }
    }
    return fmt::format(
        "CLC_INLINE uint clc_race_traits(uint site)\n{{\nswitch (site) {{\n{}default: return 0;\n}}\n}}\n", cases);
}

class RaceCheck : public Observer {
public:
    using Observer::Observer;

    void onRead(Read& read) override {
        read.steps.add(read.isPartOfUpdate ? "" : checkRace(rewriter, read.place, read.kind, "0"));
    }

    void onWrite(Write& write) override {
        const std::string hash = write.kind == AccessKind::Atomic ? "0"
                                 : write.isPartOfUpdate           ? "CLC_UNIQUE"
                                                                  : hashOf(rewriter, write.value, write.place.type);
        write.steps.add(checkRace(rewriter, write.place, write.kind, hash));
    }

    void afterBarrier(const clang::CallExpr* barrier, const std::string& flags, Steps& steps) override {
        steps.add(advanceClocks(rewriter, flags, barrier));
    }

    void setUp(KernelEntry& entry) override {
        using Role = KernelEntry::Role;
        if (!rewriter.result.raceSites.empty()) {
            entry.line(fmt::format("clc_start_clocks(clc, {})", entry.parameter(Role::WorkItemBits, "uint ")));
        }
        for (unsigned id = lostObject + 1; id < rewriter.objects.size(); ++id) {
            const Object& object = rewriter.objects[id];
            const std::string cells = fmt::format("cells{}", id);
            if (const auto& stretch = object.ownStretch) {
                entry.field("size_t", fmt::format("own_start{}", id), stretch->start);
                entry.field("size_t", fmt::format("own_size{}", id),
                            fmt::format("({}) ? {} : 0", stretch->isDistinct, stretch->size));
            } else if (object.cellWords != 0 && object.space == AddressSpace::Local) {
                entry.localField("__local ulong *", cells, entry.granulesOf(id, object.granule));
            } else if (object.cellWords != 0) {
                entry.field("__global ulong *", cells,
                            entry.pointerParameter(Role::Cells, Role::CellOffset, "__global ulong *", id));
            }
        }
    }

    void addRuntime(std::string& text) const override {
        if (!rewriter.result.raceSites.empty()) {
            text += fmt::format("#define CLC_HANDSHAKE {:d}\n", usesHandshakes(rewriter.code));
            text += raceTraitsFunction(rewriter.result.raceSites) + std::string(embedded::raceRuntime);
        }
    }
};

}  // namespace

std::unique_ptr<Observer> checkRaces(Rewriter& rewriter) {
    return std::make_unique<RaceCheck>(rewriter);
}

}  // namespace clcheck
