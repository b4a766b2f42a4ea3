#include "instrument/frontend/preprocess.hpp"

#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>
#include <fmt/core.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <filesystem>

#include "instrument/frontend/compiler.hpp"
#include "instrument/frontend/compiler_options.hpp"
#include "support/cache.hpp"

namespace clcheck {
namespace {

constexpr std::string_view embeddedFolder = "/clcheck-embedded/";

/// Turns Clang's locations into the user's, and notes every file on the way.
class FileNames {
public:
    explicit FileNames(const SourceUnit& unit) : unit_(unit) {}

    [[nodiscard]] std::string mainPath() const {
        return std::filesystem::absolute(unit_.path.empty() ? "source.cl" : unit_.path).lexically_normal().string();
    }

    [[nodiscard]] std::string nameOf(const clang::SourceManager& sources, clang::FileID file) const {
        if (file == sources.getMainFileID()) {
            return unit_.path;
        }
        const std::string path = sources.getBufferName(sources.getLocForStartOfFile(file)).str();
        if (path.starts_with(embeddedFolder)) {
            return path.substr(embeddedFolder.size());
        }
        const auto normal = std::filesystem::path(path).lexically_normal();
        const bool wantsRelative = normal.is_absolute() && !std::filesystem::path(unit_.path).is_absolute();
        const auto relative = normal.lexically_proximate(std::filesystem::current_path());
        return (wantsRelative && !relative.string().starts_with("..") ? relative : normal).string();
    }

    /// #line is ignored, since reports quote the text that was really read.
    Location locate(const clang::SourceManager& sources, clang::SourceLocation where, unsigned length) {
        const auto [file, offset] = sources.getDecomposedExpansionLoc(where);
        if (where.isMacroID()) {
            const unsigned last = sources.getFileOffset(sources.getExpansionRange(where).getEnd());
            const llvm::StringRef rest = sources.getBufferData(file).substr(offset);
            const std::size_t end = rest.find_if_not([](char c) { return clang::isAsciiIdentifierContinue(c); },
                                                     last >= offset ? last - offset : 0);
            const bool endsInParenthesis = last > offset && end == last - offset;
            length = static_cast<unsigned>(std::min(end + (endsInParenthesis ? 1 : 0), rest.find_first_of("\r\n")));
        }
        auto [known, isNew] = names_.try_emplace(file);
        if (isNew) {
            known->second = nameOf(sources, file);
        }
        const bool afterByteOrderMark =
            sources.getLineNumber(file, offset) == 1 && sources.getBufferData(file).take_front(3) == "\xef\xbb\xbf";
        return {known->second, sources.getLineNumber(file, offset),
                sources.getColumnNumber(file, offset) - (afterByteOrderMark && offset >= 3 ? 3 : 0), length};
    }

private:
    const SourceUnit& unit_;
    std::map<clang::FileID, std::string> names_;
};

/// Limits such as INT_MAX stay, for #if. The others differ between drivers or expand to Clang's private spellings.
bool staysUnexpanded(std::string_view name) {
    for (const char* prefix : {"as_", "CLK_", "M_", "HUGE_VAL", "FP_ILOGB", "ATOMIC_"}) {
        if (name.starts_with(prefix)) {
            return true;
        }
    }
    return name == "NAN" || name == "INFINITY" || name == "MAXFLOAT";
}

class FileWatcher : public clang::PPCallbacks {
public:
    FileWatcher(clang::Preprocessor& preprocessor, const FileNames& names, Preprocessed& result)
        : preprocessor_(preprocessor), names_(names), result_(result) {}

    void FileChanged(clang::SourceLocation where, FileChangeReason reason, clang::SrcMgr::CharacteristicKind,
                     clang::FileID) override {
        const auto& sources = preprocessor_.getSourceManager();
        const clang::FileID file = sources.getFileID(where);
        if (reason == ExitFile && file == sources.getMainFileID() && !inUserText_) {
            inUserText_ = true;
            freezeStandardMacros();
        } else if (reason == EnterFile && inUserText_ && file != sources.getMainFileID()) {
            const std::string path = sources.getBufferName(where).str();
            const std::string text = sources.getBufferData(file).str();
            result_.source.files[names_.nameOf(sources, file)] = text;
            if (!path.starts_with(embeddedFolder)) {
                result_.dependencies[std::filesystem::absolute(path).string()] = contentHash(text);
            }
        }
    }

    [[nodiscard]] bool inUserText() const { return inUserText_; }

private:
    /// A macro that expands to its own name is still seen by #ifdef.
    void freezeStandardMacros() {
        std::vector<clang::IdentifierInfo*> frozen;
        for (const auto& [name, state] : preprocessor_.macros()) {
            const clang::MacroInfo* macro = preprocessor_.getMacroInfo(name);
            const auto& sources = preprocessor_.getSourceManager();
            if (macro != nullptr && staysUnexpanded(name->getName()) &&
                !sources.isWrittenInCommandLineFile(macro->getDefinitionLoc())) {
                frozen.push_back(preprocessor_.getIdentifierInfo(name->getName()));
            }
        }
        for (clang::IdentifierInfo* name : frozen) {
            const clang::SourceLocation where = preprocessor_.getMacroInfo(name)->getDefinitionLoc();
            clang::Token token{};
            token.startToken();
            token.setKind(clang::tok::identifier);
            token.setIdentifierInfo(name);
            token.setLocation(where);
            token.setLength(name->getLength());
            clang::MacroInfo* macro = preprocessor_.AllocateMacroInfo(where);
            macro->setDefinitionEndLoc(where);
            macro->setTokens(token, preprocessor_.getPreprocessorAllocator());
            preprocessor_.appendDefMacroDirective(name, macro);
        }
    }

    clang::Preprocessor& preprocessor_;
    const FileNames& names_;
    Preprocessed& result_;
    bool inUserText_ = false;
};

class PragmaCopier : public clang::PragmaHandler {
public:
    PragmaCopier(const FileWatcher& watcher, std::string& text) : watcher_(watcher), text_(text) {}

    void HandlePragma(clang::Preprocessor& preprocessor, clang::PragmaIntroducer, clang::Token& token) override {
        std::string line;
        for (; token.isNot(clang::tok::eod); preprocessor.LexUnexpandedToken(token)) {
            line += " " + preprocessor.getSpelling(token);
        }
        // Hints such as `unroll` change no result, and would multiply the checks.
        const bool matters = line.starts_with(" OPENCL") || line.starts_with(" pack");
        if (watcher_.inUserText() && matters && !line.ends_with(": disable")) {
            text_ += "\n#pragma" + line + "\n";
        }
    }

private:
    const FileWatcher& watcher_;
    std::string& text_;
};

std::vector<std::string> preprocessorArguments(const SourceUnit& unit, const DeviceTraits& device) {
    const CompilerOptions options = sortOptions(unit.options, device);
    std::vector<std::string> arguments = options.language;
    // The target that Clang parses for is not the device.
    for (const char* name :
         {"__SPIR__", "__SPIR", "__SPIR32__", "__SPIR32", "__SPIR64__", "__SPIR64", "__IMAGE_SUPPORT__", "__clang__"}) {
        arguments.push_back(fmt::format("-U{}", name));
    }
    for (const auto& [name, value] : device.macros) {
        arguments.push_back(fmt::format("-D{}={}", name, value));
    }
    arguments.insert(arguments.end(), options.preprocessor.begin(), options.preprocessor.end());
    arguments.push_back(fmt::format("-I{}", embeddedFolder));
    for (const auto& folder : options.includeFolders) {
        arguments.push_back("-I" + folder);
    }
    arguments.emplace_back("-I.");
    return arguments;
}

void appendToken(FlatSource& source, const std::string& spelling, const Location& origin, bool fromMacro) {
    if (!source.tokens.empty()) {
        const Location& previous = source.tokens.back().origin;
        if (previous.line != origin.line) {
            source.text += '\n';
        } else if (fromMacro || previous.column + previous.length != origin.column ||
                   previous.length != source.tokens.back().length) {
            source.text += ' ';
        }
    }
    source.tokens.push_back(
        {static_cast<unsigned>(source.text.size()), static_cast<unsigned>(spelling.size()), origin});
    source.text += spelling;
    if (fromMacro && origin.length == spelling.size()) {
        source.text += ' ';
    }
}

}  // namespace

Preprocessed preprocess(const SourceUnit& unit, const DeviceTraits& device) {
    Preprocessed result;
    FileNames names(unit);
    std::map<std::string, std::string> files{{names.mainPath(), unit.text}};
    for (const auto& [name, text] : unit.headers) {
        files[name.starts_with('/') ? name : std::string(embeddedFolder) + name] = text;
    }
    result.source.files[unit.path] = unit.text;
    const auto compiler = makeCompiler(preprocessorArguments(unit, device), names.mainPath(), files, result.errors,
                                       [&](const clang::SourceManager& sources, clang::SourceLocation where) {
                                           return names.locate(sources, where, 1);
                                       });
    clang::Preprocessor& preprocessor = compiler->getPreprocessor();
    auto watcher = std::make_unique<FileWatcher>(preprocessor, names, result);
    const FileWatcher& progress = *watcher;
    preprocessor.addPPCallbacks(std::move(watcher));
    preprocessor.AddPragmaHandler(new PragmaCopier(progress, result.source.text));
    preprocessor.EnterMainSourceFile();
    clang::Token token{};
    for (preprocessor.Lex(token); token.isNot(clang::tok::eof); preprocessor.Lex(token)) {
        if (progress.inUserText() && !token.isAnnotation()) {
            appendToken(result.source, preprocessor.getSpelling(token),
                        names.locate(compiler->getSourceManager(), token.getLocation(), token.getLength()),
                        token.getLocation().isMacroID());
        }
    }
    result.source.text += '\n';
    return result;
}

}  // namespace clcheck
