#pragma once

#include "compiler/rewrite/rewriter.hpp"

namespace clcheck {

/// A read or a write of an image.
struct ImageAccess {
    BuiltinCall& call;
    const clang::Expr* image = nullptr;
    const clang::Expr* sampler = nullptr;  ///< Null where there is none.
    bool writes = false;

    [[nodiscard]] unsigned coordinatePosition() const { return sampler == nullptr ? 1 : 2; }
    [[nodiscard]] const Operand& coordinates() const { return call.operands[coordinatePosition()]; }
    /// More arguments choose a mipmap level or a sample, whose size is not the image's.
    [[nodiscard]] bool isOfWholeImage() const {
        return call.operands.size() == coordinatePosition() + (writes ? 2 : 1);
    }
};

struct ImageShape {
    unsigned sides = 0;
    bool isArray = false;  ///< The coordinate after the sides then names a layer.
};
ImageShape shapeOf(const clang::ASTContext& context, const clang::Expr* image);

/// For checks that depend on which image or sampler a call gets. A kernel cannot ask a sampler for its modes, so
/// where a helper is called with several, the callers leave word of which in the work-item's state.
class ImageObserver : public Observer {
public:
    using Observer::Observer;

    void beforeBuiltin(BuiltinCall& call) override;
    void onUserCall(UserCall& call) override;
    void setUp(KernelEntry& entry) override;

protected:
    virtual void onImageAccess(const ImageAccess& access) = 0;

    /// Text for a property of the kernel's argument, by its index, that the image is.
    std::string ofImage(const clang::Expr* image, const std::function<std::string(unsigned)>& property);
    /// A condition on the sampler: "true", "false", or one that is decided at run time.
    std::string ofSampler(const clang::Expr* sampler, const std::function<bool(const SamplerModes&)>& holds);

    [[nodiscard]] ArgumentFacts factsOfArgument(unsigned index) const;
    [[nodiscard]] Site siteOf(Rule rule, const ImageAccess& access) const;

private:
    /// A kernel argument's index; for a constant sampler, `firstConstant` plus its bits.
    using Source = unsigned;
    static constexpr Source firstConstant = 1 << 16;

    [[nodiscard]] std::set<Source> sourcesOf(const clang::Expr* value) const;
    [[nodiscard]] std::string sourceAtRunTime(const clang::Expr* value);

    std::map<const clang::VarDecl*, std::string> fields_;
    std::vector<std::string> fieldNames_;
};

}  // namespace clcheck
