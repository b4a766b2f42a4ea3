#include "compiler/frontend/preprocess.hpp"

#include <clang/Lex/Preprocessor.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "compiler/frontend/compiler.hpp"
#include "compiler/frontend/driver_macros.hpp"
#include "compiler/frontend/macro_questions.hpp"
#include "compiler/frontend/pragmas.hpp"
#include "compiler/frontend/watched_disk.hpp"

namespace clcheck {
namespace {

constexpr std::string_view embeddedFolder = "/clcheck-embedded/";

std::filesystem::path workingFolderOf(const SourceUnit& unit) {
    return unit.snapshotFolder.empty() ? std::filesystem::current_path() : std::filesystem::path(unit.snapshotFolder);
}

bool hasEmbeddedHeaders(const SourceUnit& unit) {
    return std::ranges::any_of(unit.headers, [](const auto& header) { return !header.first.starts_with('/'); });
}

/// Turns Clang's locations into the user's.
class FileNames {
public:
    explicit FileNames(const SourceUnit& unit) : unit_(unit) {}

    /// A driver gets text and no path. The folder is the one that it searches first for a name in quotes.
    [[nodiscard]] std::string mainPath() const {
        return (hasEmbeddedHeaders(unit_) ? embeddedFolder : workingFolderOf(unit_)) / "<source>";
    }

    [[nodiscard]] std::string nameOf(const clang::SourceManager& sources, clang::FileID file) const {
        return file == sources.getMainFileID()
                   ? unit_.path
                   : nameOf(sources.getBufferName(sources.getLocForStartOfFile(file)).str());
    }

    [[nodiscard]] std::string nameOf(const std::string& path) const {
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

class FileWatcher : public clang::PPCallbacks {
public:
    FileWatcher(const clang::SourceManager& sources, const FileNames& names, FlatSource& source,
                std::function<void()> onUserText)
        : sources_(sources), names_(names), source_(source), onUserText_(std::move(onUserText)) {}

    void FileChanged(clang::SourceLocation where, FileChangeReason reason, clang::SrcMgr::CharacteristicKind,
                     clang::FileID) override {
        const clang::FileID file = sources_.getFileID(where);
        if (reason == ExitFile && file == sources_.getMainFileID() && !inUserText_) {
            inUserText_ = true;
            onUserText_();
        } else if (reason == EnterFile && inUserText_ && file != sources_.getMainFileID()) {
            source_.files[names_.nameOf(sources_, file)] = sources_.getBufferData(file).str();
        }
    }

    [[nodiscard]] bool inUserText() const { return inUserText_; }

private:
    const clang::SourceManager& sources_;
    const FileNames& names_;
    FlatSource& source_;
    std::function<void()> onUserText_;
    bool inUserText_ = false;
};

std::vector<std::string> macroArguments(const CompilerOptions& options, const DriverMacros& macros) {
    std::vector<std::string> arguments;
    // The target that Clang parses for is not the device.
    for (const char* name :
         {"__SPIR__", "__SPIR", "__SPIR32__", "__SPIR32", "__SPIR64__", "__SPIR64", "__IMAGE_SUPPORT__", "__clang__"}) {
        arguments.push_back(fmt::format("-U{}", name));
    }
    for (const auto& [name, value] : macros.defined) {
        if (describesLanguage(name)) {
            arguments.push_back(fmt::format("-D{}={}", name, value));
        }
    }
    arguments.insert(arguments.end(), options.preprocessor.begin(), options.preprocessor.end());
    return arguments;
}

std::vector<std::string> searchArguments(const SourceUnit& unit, const CompilerOptions& options,
                                         bool searchesWorkingFolderFirst) {
    const std::filesystem::path working = workingFolderOf(unit);
    std::vector<std::string> arguments;
    if (hasEmbeddedHeaders(unit)) {
        const std::string embedded(embeddedFolder);
        arguments = {"-iquote", embedded, "-iquote", working, "-I", embedded};
    }
    std::vector<std::string> folders = options.includeFolders;
    // `run` names the source's folder first. Under `exec` that is the working folder.
    if (const auto own = (working / unit.path).parent_path(); own != working) {
        folders.insert(folders.begin(), own);
    }
    folders.insert(searchesWorkingFolderFirst ? folders.begin() : folders.end(), working);
    for (const std::string& folder : folders) {
        arguments.push_back("-I" + folder);
    }
    return arguments;
}

/// Sets what `__FILE__` gives.
void nameFilesAsDriver(clang::LangOptions& language, const SourceUnit& unit, const FileNames& names,
                       const DriverMacros& macros) {
    const auto literal = macros.defined.find("__FILE__");
    language.MacroPrefixMap[names.mainPath()] =
        literal == macros.defined.end() ? unit.path : literal->second.substr(1, literal->second.size() - 2);
    language.MacroPrefixMap[workingFolderOf(unit) / ""] = "./";
}

void appendToken(FlatSource& source, std::string_view spelling, const Location& origin, bool fromMacro) {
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

Preprocessed preprocess(const SourceUnit& unit, const CompilerOptions& options, const DriverMacros& macros,
                        bool searchesWorkingFolderFirst) {
    Preprocessed result;
    FileNames names(unit);
    std::map<std::string, std::string> files{{names.mainPath(), unit.text}};
    for (const auto& [name, text] : unit.headers) {
        files[name.starts_with('/') ? name : std::string(embeddedFolder) + name] = text;
    }
    result.source.files[unit.path] = unit.text;
    std::vector<std::string> arguments = options.language;
    std::ranges::move(macroArguments(options, macros), std::back_inserter(arguments));
    std::ranges::move(searchArguments(unit, options, searchesWorkingFolderFirst), std::back_inserter(arguments));
    const auto disk = llvm::makeIntrusiveRefCnt<WatchedDisk>(!unit.snapshotFolder.empty());
    const auto compiler = makeCompiler(
        arguments, names.mainPath(), files, result.errors,
        [&](const clang::SourceManager& sources, clang::SourceLocation where) {
            return names.locate(sources, where, 1);
        },
        disk);
    nameFilesAsDriver(compiler->getLangOpts(), unit, names, macros);
    clang::Preprocessor& preprocessor = compiler->getPreprocessor();
    preprocessor.setPredefines(preprocessor.getPredefines() +
                               driverDefinitions(macros, options.macroNames, preprocessor));
    auto ownedQuestions = std::make_unique<MacroQuestions>(preprocessor, macros, options.macroNames);
    MacroQuestions& questions = *ownedQuestions;
    auto watcher = std::make_unique<FileWatcher>(compiler->getSourceManager(), names, result.source, [&] {
        freezeStandardMacros(preprocessor, macros);
        questions.startUserText();
        copyPragmas(preprocessor, result.source.text);
    });
    const FileWatcher& progress = *watcher;
    preprocessor.addPPCallbacks(std::move(watcher));
    preprocessor.addPPCallbacks(std::move(ownedQuestions));
    preprocessor.EnterMainSourceFile();
    clang::Token token{};
    for (preprocessor.Lex(token); token.isNot(clang::tok::eof); preprocessor.Lex(token)) {
        if (progress.inUserText() && !token.isAnnotation()) {
            appendToken(result.source, spellingInCode(preprocessor.getSpelling(token)),
                        names.locate(compiler->getSourceManager(), token.getLocation(), token.getLength()),
                        token.getLocation().isMacroID());
        }
    }
    result.source.text += '\n';
    for (const auto& [path, text] : disk->found()) {
        result.source.files.emplace(names.nameOf(path), text);
    }
    result.dependencies = disk->dependencies();
    result.macroQuestions = questions.open(result.source.files);
    return result;
}

}  // namespace clcheck
