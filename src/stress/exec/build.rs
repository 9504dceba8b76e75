//! Turns a source file into a command, in a temporary folder.

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::path::{self, Path, PathBuf};
use std::sync::atomic::AtomicBool;

use anyhow::{Context, anyhow};
use bstr::ByteSlice;

use super::compiler::{BuildError, Toolchain};
use super::program::Program;
use super::{java, sanitizer};

/// It also writes down where the interpreter is.
const PYTHON_SYNTAX_CHECK: &str = "\
import sys, traceback
open(sys.argv[2], 'wb').write((sys.executable or '').encode('utf-8', 'replace'))
try: compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
except Exception: traceback.print_exc(0); sys.exit(1)";
/// Some judges link so, and the sanitizers cannot.
const STATIC_FLAGS: [&str; 3] = ["-static", "--static", "-static-pie"];
/// The standards that old solutions were written for, newest first. UVa's compiler is GCC 5.3.
const OLD_STANDARDS: [&str; 2] = ["gnu++11", "gnu++98"];
/// Old libraries brought these in with any header of their own.
const C_HEADERS: [&str; 7] =
    ["cassert", "cctype", "climits", "cstdio", "cstdlib", "cstring", "stdint.h"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Language {
    C,
    Cpp,
    Rust,
    Java,
    Python,
}

/// How a C or C++ source was built, so that it can be built again with sanitizers.
#[derive(Clone)]
pub(crate) struct Recipe {
    toolchain: Toolchain,
    /// The compiler and its flags.
    start: Vec<OsString>,
    source: PathBuf,
    /// For the program that is built.
    pub(super) arguments: Vec<OsString>,
}

/// Why there is no sanitized build, with the compiler's first line.
pub(crate) enum Unsanitized {
    /// The compiler can make none with these flags.
    Unsupported(String),
    Failed(String),
}

pub(crate) struct Built {
    pub program: Program,
    pub recipe: Option<Recipe>,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?;
        match extension.to_lowercase().as_str() {
            // To a compiler, a capital `.C` is C++.
            "c" if extension == "c" => Some(Self::C),
            "c" | "cpp" | "cc" | "cxx" | "c++" => Some(Self::Cpp),
            "rs" => Some(Self::Rust),
            "java" => Some(Self::Java),
            "py" => Some(Self::Python),
            _ => None,
        }
    }
}

pub(super) fn build(source: &Path, toolchain: &Toolchain) -> Result<Built, BuildError> {
    let text = fs::read(source).with_context(|| format!("cannot read {}", source.display()))?;
    let language = Language::of(source).ok_or_else(|| {
        anyhow!(
            "cannot tell the language of {}: .c, .cpp, .rs, .java and .py are known; give anything else as an executable or a command",
            source.display()
        )
    })?;
    // An absolute path cannot be mistaken for a flag.
    let source = path::absolute(source)?;
    let mut program = Program::unbuilt()?;
    program.identity = sha1_smol::Sha1::from(&text).digest().to_string();
    let binary = PathBuf::from(&program.command[0]);
    let mut recipe = None;
    match language {
        Language::C | Language::Cpp => {
            recipe = Some(build_c_or_cpp(language, source, toolchain, &mut program)?);
        }
        Language::Rust => {
            let mut words = vec![toolchain.compiler("rustc")?];
            words.extend(toolchain.flags(&["-O", "--edition=2021"]));
            words.extend([source.into(), "-o".into(), binary.into()]);
            words.push("--crate-name=solution".into());
            toolchain.compile(words)?;
        }
        Language::Java => {
            program.command = java::build(&source, &text, &binary.with_file_name(""), toolchain)?;
        }
        Language::Python => program.command = check_python(source, &binary, toolchain)?,
    }
    Ok(Built { program, recipe })
}

/// Gives the command. `scratch` is a file that it may write.
fn check_python(
    source: PathBuf,
    scratch: &Path,
    toolchain: &Toolchain,
) -> Result<Vec<OsString>, BuildError> {
    let mut python = [vec![toolchain.compiler("python3")?], toolchain.flags(&[])].concat();
    let check = ["-c".into(), PYTHON_SYNTAX_CHECK.into(), source.clone().into(), scratch.into()];
    toolchain.compile([&python[..], &check].concat())?;
    // `python3` may be a version manager's script, which takes ten times as long to start.
    let interpreter = fs::read_to_string(scratch).unwrap_or_default();
    if toolchain.compiler.is_none() && Path::new(&interpreter).is_file() {
        python[0] = interpreter.into();
    }
    python.push(source.into());
    Ok(python)
}

fn build_c_or_cpp(
    language: Language,
    source: PathBuf,
    toolchain: &Toolchain,
    program: &mut Program,
) -> Result<Recipe, BuildError> {
    let compiler = toolchain.compiler(if language == Language::C { "cc" } else { "c++" })?;
    // `ONLINE_JUDGE` is defined before the flags, so that only a `-U` among them takes it away.
    let start = [vec![compiler, "-DONLINE_JUDGE".into()], toolchain.flags(&["-O2"])].concat();
    let mut recipe = Recipe { toolchain: toolchain.clone(), start, source, arguments: Vec::new() };
    let header_list = Path::new(&program.command[0]).with_extension("d");
    let listing_headers = ["-MMD".into(), "-MF".into(), header_list.clone().into()];
    let compile = |more: &[OsString]| {
        toolchain.compile(recipe.words(&[more, &listing_headers].concat(), program))
    };
    let may_be_old =
        language == Language::Cpp && toolchain.tries_old_standards && toolchain.flags.is_none();
    match compile(&[]) {
        Err(BuildError::Compile(words)) if may_be_old => {
            let standard = OLD_STANDARDS.into_iter().find(|old| compile(&old_flags(old)).is_ok());
            let standard = standard.ok_or(BuildError::Compile(words))?;
            recipe.start.extend(old_flags(standard));
            program.notes.push(format!(
                "the source compiles only as old code, with -std={standard} and the C headers included"
            ));
        }
        result => result?,
    }
    let folder = toolchain.checkout.as_ref().map_or(Path::new("."), |checkout| &checkout.here);
    program.headers = listed_files(&header_list).map(|header| folder.join(header)).collect();
    Ok(recipe)
}

fn old_flags(standard: &str) -> Vec<OsString> {
    let mut flags = vec![format!("-std={standard}").into()];
    for header in C_HEADERS {
        flags.extend(["-include".into(), header.into()]);
    }
    flags
}

/// The files after the colon of a rule for `make`, in which a backslash keeps a space in a name.
fn listed_files(rule: &Path) -> impl Iterator<Item = OsString> {
    let rule = fs::read(rule).unwrap_or_default().replace("\\\n", " ").replace("\\ ", "\0");
    let files = rule.split_once_str(": ").map_or(&[][..], |(_, files)| files);
    let files = Vec::from_iter(files.fields_with(|it| it.is_ascii_whitespace()).map(Vec::from));
    files.into_iter().map(|file| OsString::from_vec(file.replace("\0", " ")))
}

impl Recipe {
    /// The same program with sanitizers.
    pub fn sanitized(&self, cancelled: &AtomicBool) -> Result<Program, Unsanitized> {
        let built = match self.with_sanitizers(sanitizer::flags_with_pattern(), cancelled) {
            Err(BuildError::Compile(_)) => self.with_sanitizers(sanitizer::flags(), cancelled),
            built => built,
        };
        let first_line =
            |words: String| words.lines().next().unwrap_or("the compiler failed").to_owned();
        built.map_err(|error| match error {
            BuildError::Compile(words) if self.lacks_sanitizers(cancelled) => {
                Unsanitized::Unsupported(first_line(words))
            }
            BuildError::Compile(words) | BuildError::Endless(words) => {
                Unsanitized::Failed(first_line(words))
            }
            BuildError::SetUp(error) => Unsanitized::Failed(format!("{error:#}")),
        })
    }

    /// Whether even an empty program cannot be built with them.
    fn lacks_sanitizers(&self, cancelled: &AtomicBool) -> bool {
        let Ok(folder) = tempfile::tempdir() else { return false };
        let source = folder.path().join(self.source.file_name().unwrap_or_default());
        let empty = Self { source, ..self.clone() };
        fs::write(&empty.source, "int main(void) { return 0; }\n").is_ok()
            && empty.with_sanitizers(sanitizer::flags(), cancelled).is_err()
    }

    fn with_sanitizers(
        &self,
        flags: Vec<OsString>,
        cancelled: &AtomicBool,
    ) -> Result<Program, BuildError> {
        let mut program = Program::unbuilt()?;
        let mut words = self.words(&flags, &program);
        words.retain(|word| !STATIC_FLAGS.iter().any(|flag| word == flag));
        self.toolchain.compile_unless(cancelled, words)?;
        program.command.extend_from_slice(&self.arguments);
        Ok(program)
    }

    /// The command that builds `program`, with some `more` flags.
    fn words(&self, more: &[OsString], program: &Program) -> Vec<OsString> {
        let mut words = [&self.start, more].concat();
        words.extend([self.source.clone().into(), "-o".into(), program.command[0].clone()]);
        if Language::of(&self.source) == Some(Language::C) {
            words.push("-lm".into());
        }
        words
    }
}
