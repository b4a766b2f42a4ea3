#pragma once

#include "compiler/checks/uninitialized/map_views.hpp"
#include "compiler/checks/uninitialized/taints.hpp"

namespace clcheck {

/// Moves taints into and out of maps, and keeps the sites that they are reported at.
class TaintMemory {
public:
    TaintMemory(Rewriter& rewriter, Taints& taints) : rewriter_(rewriter), taints_(taints) {}

    /// The step that makes a variable of Taints clean.
    [[nodiscard]] std::string clear(const std::string& variable, clang::QualType type) const;
    /// Steps that leave in the cleared `variable` the taint of what the place holds. `site` describes the read.
    Steps load(const std::string& variable, const std::vector<MapView>& views, const Place& place, Site site);
    /// Steps that add a taint to entries that have just been marked as written.
    Steps store(const std::string& taint, const std::vector<MapView>& views, const Place& place);
    /// The same for a whole value at some byte of a private map. Lists in braces are taken apart.
    Steps storeValue(const clang::Expr* value, MapView view);
    /// The step that reports a store to global memory. It goes before `store`.
    std::string report(const std::string& taint, const Place& place, const std::string& parameter);

    unsigned addUse(const std::string& effect, const clang::Expr* at);
    /// Call it last: adds the sites of the origins, and gives the definitions that the runtime needs.
    std::string finish();

    /// A struct's tags, seen as a map.
    [[nodiscard]] MapView viewOfTags(const std::string& tags, clang::QualType type) const;
    /// A place of this type that lies nowhere.
    [[nodiscard]] Place shapeOf(clang::QualType type, const clang::Expr* at) const;

private:
    /// Gives the site's number, and the taint that starts there.
    std::pair<unsigned, std::string> addOrigin(Site site, const clang::Expr* at);

    Rewriter& rewriter_;
    Taints& taints_;
    unsigned origins_ = 0;
};

}  // namespace clcheck
