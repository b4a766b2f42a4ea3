#pragma once

#include "compiler/analysis/accesses.hpp"

namespace clcheck {

/// What can bear on what in one work-item's code, over all runs: through operands, variables, memory, calls, and the
/// conditions that decide whether an assignment is made. It may see too much, and never too little, except that it
/// takes different parameters to point to different memory.
class Influence {
public:
    /// A value, a variable, an object, or the question whether a region runs.
    using Vertex = unsigned;
    using Reached = std::vector<bool>;

    /// Code that runs equally often.
    struct Region {
        const clang::Expr* condition = nullptr;
        std::vector<Vertex> within;  ///< The regions that decide it too. None for the start of a function.
    };

    /// One access to memory or to an image.
    struct Touch {
        const clang::Expr* at = nullptr;  ///< The load, the assignment or the call.
        std::set<unsigned> objects;       ///< With images as imageObject() numbers them.
        std::vector<const clang::Expr*> address;
        bool reads = false;
        bool writes = false;
        bool isAtomic = false;
    };

    Influence(const KernelCode& code, const ObjectTable& objects, const PointsTo& pointsTo);

    [[nodiscard]] std::size_t size() const { return targets_.size(); }
    [[nodiscard]] bool knows(const clang::Stmt* node) const { return values_.contains(node); }
    /// For an lvalue it stands for the address.
    [[nodiscard]] Vertex valueOf(const clang::Stmt* node) const { return values_.at(node); }
    /// What the objects hold, of those that the code touches.
    [[nodiscard]] std::vector<Vertex> contentsOf(const std::set<unsigned>& objects) const;
    /// What a variable holds, if the code reads or writes it.
    [[nodiscard]] std::vector<Vertex> contentsOf(const clang::VarDecl* variable) const;
    [[nodiscard]] Vertex regionOf(const clang::Stmt* node) const { return regionOfNode_.at(node); }
    /// The region of a loop's condition, which decides whether there is another round.
    [[nodiscard]] Vertex roundsOf(const clang::Stmt* loop) const { return rounds_.at(loop); }
    [[nodiscard]] bool isRegion(Vertex vertex) const { return regions_.contains(vertex); }
    [[nodiscard]] const Region& region(Vertex vertex) const { return regions_.at(vertex); }
    [[nodiscard]] const std::vector<Touch>& touches() const { return touches_; }

    /// Those for which `stopsAt` holds are reached, and pass nothing on.
    [[nodiscard]] Reached from(std::vector<Vertex> sources, const std::function<bool(Vertex)>& stopsAt = {}) const;
    /// The same against the flow: what can bear on the targets.
    [[nodiscard]] Reached to(std::vector<Vertex> targets, const std::function<bool(Vertex)>& stopsAt) const;
    [[nodiscard]] bool reachesAddress(const Reached& reached, const Touch& touch) const;

private:
    struct Jump {
        const clang::Stmt* statement;
        Vertex region;
    };
    using Jumps = std::vector<Jump>;

    Vertex addVertex();
    Vertex vertexFor(const void* key);
    Vertex addRegion(const clang::Expr* condition, std::vector<Vertex> within);
    void link(Vertex source, Vertex target);
    std::vector<Vertex> holdersOf(const std::set<unsigned>& objects, const clang::VarDecl* variable);
    std::vector<Vertex> holdersOf(const clang::VarDecl* variable);

    /// These give the jumps that leave the node.
    Jumps walk(const clang::Stmt* node, Vertex region);
    Jumps walkChildren(const clang::Stmt* node, Vertex region);
    Jumps walkLoop(const clang::Stmt* node, const Loop& loop, Vertex region);

    void noteFlow(const clang::Stmt* node, Vertex region);
    void noteUserCall(const clang::CallExpr* call, Vertex region);
    void noteBuiltinCall(const clang::CallExpr* call, const Builtin& builtin);
    void noteTouch(Touch touch, const clang::VarDecl* variable = nullptr);

    const KernelCode& code_;
    const ObjectTable& objects_;
    const PointsTo& pointsTo_;
    const clang::FunctionDecl* function_ = nullptr;
    std::vector<std::vector<Vertex>> targets_;
    std::vector<std::vector<Vertex>> sources_;
    std::unordered_map<const void*, Vertex> values_;  ///< Of nodes, variables and the results of functions.
    std::unordered_map<unsigned, Vertex> contents_;
    std::unordered_map<const clang::Stmt*, Vertex> regionOfNode_;
    std::unordered_map<const clang::Stmt*, Vertex> rounds_;
    std::unordered_map<Vertex, Region> regions_;
    std::vector<Touch> touches_;
};

/// Images and unknown memory count as global.
bool touchesSpace(const Influence::Touch& touch, const ObjectTable& objects,
                  std::initializer_list<AddressSpace> spaces);
bool sharesObject(const Influence::Touch& one, const Influence::Touch& other);

}  // namespace clcheck
