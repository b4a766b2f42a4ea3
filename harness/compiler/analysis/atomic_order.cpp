#include "compiler/analysis/atomic_order.hpp"

#include <algorithm>

namespace clcheck {
namespace {

/// Tells whether a write's address, and the question whether it is made, depend on nothing but one ticket and what is
/// the same in the whole launch. Then each ticket leads to the same bytes, whoever draws it.
class TicketWrite {
public:
    TicketWrite(const KernelCode& code, const Influence& influence) : code_(code), influence_(influence) {}

    /// The call that draws the ticket; null if there is no such call.
    const clang::CallExpr* ticketOf(const Influence::Touch& write) {
        const bool follows = std::ranges::all_of(write.address, [&](const auto* part) { return followsTicket(part); });
        return follows && ticket_ != nullptr && followsTicket(influence_.regionOf(write.at)) ? ticket_ : nullptr;
    }

private:
    bool followsTicket(const clang::Stmt* node) {
        if (drawsTicket(code_, influence_, node)) {
            ticket_ = ticket_ == nullptr ? cast<clang::CallExpr>(node) : ticket_;
            return ticket_ == node;
        }
        if (const clang::Expr* place = readPlace(node)) {
            return isa<clang::DeclRefExpr>(place) && followsTicket(namedVariable(place));
        }
        const Builtin builtin = builtinOf(node);
        const bool computes = builtin.kind == BuiltinKind::Pure && !builtin.name.starts_with("get_");
        return (computes || !isa<clang::CallExpr>(node)) && changedPlace(node) == nullptr &&
               std::ranges::all_of(evaluatedChildren(node), [&](const auto* child) { return followsTicket(child); });
    }

    bool followsTicket(const clang::VarDecl* variable) {
        if (!code_.isFixed(variable)) {
            return spaceOf(variable->getType()) == AddressSpace::Constant;
        }
        if (code_.isKernelParameter(variable) || !seenVariables_.insert(variable).second) {
            return true;
        }
        const auto* parameter = dyn_cast<clang::ParmVarDecl>(variable);
        const auto values = parameter != nullptr ? code_.argumentsFor(parameter) : std::vector{variable->getInit()};
        return values.size() == 1 && followsTicket(values.front());
    }

    bool followsTicket(Influence::Vertex vertex) {
        if (vertex == influence_.regionOf(ticket_) || !seenRegions_.insert(vertex).second) {
            return true;
        }
        const Influence::Region& region = influence_.region(vertex);
        return !region.within.empty() && (region.condition == nullptr || followsTicket(region.condition)) &&
               std::ranges::all_of(region.within, [&](Influence::Vertex outer) { return followsTicket(outer); });
    }

    const KernelCode& code_;
    const Influence& influence_;
    const clang::CallExpr* ticket_ = nullptr;
    std::set<const clang::VarDecl*> seenVariables_;
    std::set<Influence::Vertex> seenRegions_;
};

/// Whether every run draws equally many tickets from the same counters, which start at the same values.
bool drawsSameTickets(const Influence& influence, const Influence::Reached& byChance, const clang::CallExpr* ticket) {
    const auto& touches = influence.touches();
    const Influence::Touch& counter = *std::ranges::find(touches, ticket, &Influence::Touch::at);
    return std::ranges::none_of(touches, [&](const Influence::Touch& touch) {
        return touch.writes && sharesObject(touch, counter) &&
               (byChance[influence.regionOf(touch.at)] || influence.reachesAddress(byChance, touch) ||
                (!touch.isAtomic && byChance[influence.valueOf(touch.at)]));
    });
}

/// The first round of a retry loop writes what all rounds write, so the number of rounds does not matter.
Influence::Vertex regionOfFirstWrite(const KernelCode& code, const Influence& influence,
                                     const Influence::Touch& write) {
    const clang::Stmt* around = write.at;
    while (around != nullptr && !asLoop(around)) {
        around = code.parent(around);
    }
    const Influence::Vertex own = influence.regionOf(write.at);
    if (around == nullptr || own != influence.roundsOf(around)) {
        return own;
    }
    const Loop loop = *asLoop(around);
    const bool isEndless = loop.condition == nullptr ||
                           constantInteger(code.context(), loop.condition).value_or(llvm::APSInt::get(0)) != 0;
    const bool startsWithBody = isa<clang::DoStmt>(around);
    const bool hasNoExit = influence.region(own).within.size() == 1;
    const bool runsOnce = code.encloses(loop.body, write.at)
                              ? isEndless || startsWithBody
                              : code.encloses(loop.condition, write.at) && (!startsWithBody || hasNoExit);
    const auto stays = [&](const clang::Expr* part) { return isInvariantIn(code, around, part); };
    return runsOnce && std::ranges::all_of(write.address, stays) ? influence.regionOf(around) : own;
}

}  // namespace

bool isInvariantIn(const KernelCode& code, const clang::Stmt* statement, const clang::Expr* value) {
    const auto isInside = [&](const clang::Stmt* node) { return code.encloses(statement, node); };
    return !anyNode(value, [&](const clang::Stmt* node) {
        if (const clang::Expr* place = readPlace(node)) {
            const clang::VarDecl* variable = rootVariable(place);
            if (!code.isPlainVariable(variable) || std::ranges::any_of(code.facts(variable).changes, isInside)) {
                return true;
            }
            return isInside(code.facts(variable).declaration) &&
                   !(code.isFixed(variable) && isInvariantIn(code, statement, variable->getInit()));
        }
        return changedPlace(node) != nullptr ||
               (isa<clang::CallExpr>(node) && builtinOf(node).kind != BuiltinKind::Pure);
    });
}

bool drawsTicket(const KernelCode& code, const Influence& influence, const clang::Stmt* node) {
    const Builtin builtin = builtinOf(node);
    if (builtin.kind != BuiltinKind::Atomic) {
        return false;
    }
    const auto* call = cast<clang::CallExpr>(node);
    const bool adds = builtin.name.find("_add") != std::string::npos || builtin.name.find("_sub") != std::string::npos;
    const auto step = adds ? constantInteger(code.context(), call->getArg(1)) : std::nullopt;
    if (!(step && *step != 0) && !builtin.name.ends_with("_inc") && !builtin.name.ends_with("_dec")) {
        return false;
    }
    const auto& touches = influence.touches();
    const auto counter = std::ranges::find(touches, call, &Influence::Touch::at);
    return counter != touches.end() && std::ranges::none_of(touches, [&](const Influence::Touch& touch) {
               return touch.at != call && touch.isAtomic && touch.writes && sharesObject(touch, *counter);
           });
}

std::set<unsigned> objectsWrittenByChance(const KernelCode& code, const Influence& influence) {
    std::vector<Influence::Vertex> sources;
    code.forEachNode([&](const clang::Stmt* node) {
        const BuiltinKind kind = builtinOf(node).kind;
        if (kind == BuiltinKind::Atomic || kind == BuiltinKind::Opaque || kind == BuiltinKind::UnknownPointers) {
            sources.push_back(influence.valueOf(node));
        }
    });
    const Influence::Reached byChance = influence.from(std::move(sources));
    std::set<unsigned> objects;
    for (const Influence::Touch& touch : influence.touches()) {
        const bool isUnknown = builtinOf(touch.at).kind == BuiltinKind::UnknownPointers;
        if (!touch.writes || (!isUnknown && !byChance[regionOfFirstWrite(code, influence, touch)] &&
                              !influence.reachesAddress(byChance, touch))) {
            continue;
        }
        const clang::CallExpr* ticket = code.hasGoto() ? nullptr : TicketWrite(code, influence).ticketOf(touch);
        if (ticket == nullptr || !drawsSameTickets(influence, byChance, ticket)) {
            objects.insert(touch.objects.begin(), touch.objects.end());
        }
    }
    return objects;
}

}  // namespace clcheck
