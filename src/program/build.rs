//! Turns a source file into a command, in a temporary folder.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::{fs, io};

use anyhow::{Context, anyhow};
use tempfile::TempDir;

use super::compiler::Toolchain;
use super::revision::Checkout;
use super::{family, fork_server, java};
use crate::isolate::lock;

/// It also writes down where the interpreter is.
const PYTHON_SYNTAX_CHECK: &str = "\
import sys, traceback
open(sys.argv[2], 'wb').write((sys.executable or '').encode('utf-8', 'replace'))
try: compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
except Exception: traceback.print_exc(0); sys.exit(1)";
/// The standards that old solutions were written for, newest first. UVa's compiler is GCC 5.3.
const OLD_STANDARDS: [&str; 2] = ["gnu++11", "gnu++98"];
/// Old libraries brought these in with any header of their own.
const C_HEADERS: [&str; 7] =
    ["cassert", "cctype", "climits", "cstdio", "cstdlib", "cstring", "stdint.h"];
/// Shared libraries double the cost of a fork. Addresses stay random, as in a usual build.
const STATIC_FLAGS: [&str; 2] = ["-static-pie", "-fPIE"];

pub(crate) struct Program {
    pub command: Vec<OsString>,
    /// Holds what was built.
    pub folder: Option<TempDir>,
    /// Folders within it that runs have left empty.
    pub(super) spare_folders: Mutex<Vec<TempDir>>,
    /// Where a command is started, if not in the current folder.
    pub started_in: Option<PathBuf>,
    /// Holds the source, if it is a revision's.
    pub _checkout: Option<Checkout>,
    /// The same for the same program on another machine.
    pub identity: String,
    /// How a C or C++ source was built, so that it can be built again with sanitizers.
    pub recipe: Option<Recipe>,
    /// Whether it can be started as a [fork server](super::fork_server).
    pub(super) has_fork_server: bool,
    /// What the user should know of the build.
    pub notes: Vec<String>,
}

pub(crate) struct Recipe {
    toolchain: Toolchain,
    /// The compiler and its flags.
    start: Vec<OsString>,
    source: PathBuf,
    /// These must follow the source.
    libraries: &'static [&'static str],
    /// For the program that is built.
    pub(super) arguments: Vec<OsString>,
}

pub(crate) enum BuildError {
    /// The compiler's own words.
    Compile(String),
    /// The compiler had to be stopped.
    Endless(String),
    SetUp(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for BuildError {
    fn from(error: E) -> Self {
        Self::SetUp(error.into())
    }
}

impl Program {
    pub fn command(command: Vec<OsString>) -> Self {
        let identity = format!("{command:?}");
        Self {
            command,
            folder: None,
            spare_folders: Mutex::default(),
            started_in: None,
            _checkout: None,
            identity,
            recipe: None,
            has_fork_server: false,
            notes: Vec::new(),
        }
    }

    /// An empty folder for one run, if the program was built here.
    pub(super) fn take_scratch_folder(&self) -> io::Result<Option<TempDir>> {
        match lock(&self.spare_folders).pop() {
            Some(folder) => Ok(Some(folder)),
            None => self.folder.as_ref().map(tempfile::tempdir_in).transpose(),
        }
    }

    /// A program that is yet to be compiled to its `command`, in a folder of its own.
    pub(super) fn unbuilt() -> Result<Self, BuildError> {
        let folder = tempfile::Builder::new().prefix("twindeck-").tempdir()?;
        let binary = path::absolute(folder.path().join("solution"))?;
        Ok(Self { folder: Some(folder), ..Self::command(vec![binary.into()]) })
    }

    pub(super) fn build(source: &Path, toolchain: &Toolchain) -> Result<Self, BuildError> {
        family::prepare()?;
        let text = fs::read(source).with_context(|| format!("cannot read {}", source.display()))?;
        // An absolute path cannot be mistaken for a flag.
        let source = path::absolute(source)?;
        let mut program = Self::unbuilt()?;
        program.identity = sha1_smol::Sha1::from(&text).digest().to_string();
        let extension = source.extension().unwrap_or_default().to_string_lossy().into_owned();
        match (extension.as_str(), extension.to_lowercase().as_str()) {
            ("c", _) => {
                let recipe = Recipe::for_judge(toolchain, "cc", source, &["-lm"])?;
                recipe.compile(&[], &mut program, &AtomicBool::new(false))?;
                program.recipe = Some(recipe);
            }
            (_, "c" | "cpp" | "cc" | "cxx" | "c++") => program.build_cpp(source, toolchain)?,
            (_, "rs") => {
                let flags = toolchain.flags(&["-O", "--edition=2021"]);
                let start = [vec![toolchain.compiler("rustc")?], flags].concat();
                let recipe = Recipe {
                    toolchain: toolchain.clone(),
                    start,
                    source,
                    libraries: &["--crate-name=solution"],
                    arguments: Vec::new(),
                };
                toolchain.compile(recipe.words(&[], &program))?;
            }
            (_, "java") => {
                let folder = Path::new(&program.command[0]).with_file_name("");
                program.command = java::build(&source, &text, &folder, toolchain)?;
            }
            (_, "py") => program.check_python(source, toolchain)?,
            _ => Err(anyhow!(
                "cannot tell the language of {}: .c, .cpp, .rs, .java and .py are known; give anything else as an executable or a command",
                source.display()
            ))?,
        }
        Ok(program)
    }

    fn check_python(&mut self, source: PathBuf, toolchain: &Toolchain) -> Result<(), BuildError> {
        let mut python =
            [vec![toolchain.compiler("python3")?], toolchain.flags(&[]), vec!["-B".into()]]
                .concat();
        let place = self.command[0].clone();
        let check = ["-c".into(), PYTHON_SYNTAX_CHECK.into(), source.clone().into(), place.clone()];
        toolchain.compile([&python[..], &check].concat())?;
        // `python3` may be a version manager's script, which takes ten times as long to start.
        let interpreter = fs::read_to_string(&place).unwrap_or_default();
        if toolchain.compiler.is_none() && Path::new(&interpreter).is_file() {
            python[0] = interpreter.into();
        }
        // Another interpreter, or a flag, may change how a script is started.
        if toolchain.wants_fork_server()
            && toolchain.compiler.is_none()
            && toolchain.flags.is_none()
        {
            let server = Path::new(&place).with_file_name("fork_server.py");
            fs::write(&server, fork_server::PYTHON_SOURCE)?;
            python.push(server.into());
            self.has_fork_server = true;
        }
        self.command = [python, vec![source.into()]].concat();
        Ok(())
    }

    /// Unless the user gave flags, a source that today's standard refuses is tried under older ones.
    fn build_cpp(&mut self, source: PathBuf, toolchain: &Toolchain) -> Result<(), BuildError> {
        let mut recipe = Recipe::for_judge(toolchain, "c++", source, &[])?;
        match recipe.compile(&[], self, &AtomicBool::new(false)) {
            Err(BuildError::Compile(words)) if toolchain.flags.is_none() => {
                let as_old = |standard: &&str| {
                    toolchain.compile(recipe.words(&old_flags(standard), self)).is_ok()
                };
                let standard =
                    OLD_STANDARDS.into_iter().find(as_old).ok_or(BuildError::Compile(words))?;
                recipe.start.extend(old_flags(standard));
                self.notes.push(format!(
                    "the source compiles only as old code, with -std={standard} and the C headers included"
                ));
            }
            result => result?,
        }
        self.recipe = Some(recipe);
        Ok(())
    }
}

/// Whether [`Program::build`] knows the language.
pub(super) fn is_source(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    ["c", "cpp", "cc", "cxx", "c++", "rs", "java", "py"].contains(&extension.as_str())
}

fn old_flags(standard: &str) -> Vec<OsString> {
    let mut flags = vec![format!("-std={standard}").into()];
    for header in C_HEADERS {
        flags.extend(["-include".into(), header.into()]);
    }
    flags
}

impl Recipe {
    /// `ONLINE_JUDGE` is defined before the flags, so that only a `-U` among them takes it away.
    fn for_judge(
        toolchain: &Toolchain,
        compiler: &str,
        source: PathBuf,
        libraries: &'static [&'static str],
    ) -> Result<Self, BuildError> {
        let mut start = vec![toolchain.compiler(compiler)?, "-DONLINE_JUDGE".into()];
        start.extend(toolchain.flags(&["-O2"]));
        Ok(Self { toolchain: toolchain.clone(), start, source, libraries, arguments: Vec::new() })
    }

    /// Builds C or C++ with the `sanitizing` flags, if any, and with a fork server if it can.
    pub(super) fn compile(
        &self,
        sanitizing: &[OsString],
        program: &mut Program,
        cancelled: &AtomicBool,
    ) -> Result<(), BuildError> {
        if self.toolchain.wants_fork_server() {
            let mut server = Path::new(&program.command[0]).with_file_name("fork_server");
            let extension = self.source.extension().unwrap_or_default();
            server.set_extension(extension);
            fs::write(&server, fork_server::C_SOURCE)?;
            let mut more = [sanitizing, &[server.into()]].concat();
            // Sanitizers need shared libraries, and a static one would call a C source's own `memset`.
            if sanitizing.is_empty() && extension != "c" {
                more.extend(STATIC_FLAGS.map(Into::into));
            }
            let built = self.toolchain.compile_unless(cancelled, self.words(&more, program));
            // Not every system has static libraries or glibc, so a refusal proves nothing.
            if !matches!(built, Err(BuildError::Compile(_))) {
                program.has_fork_server = true;
                return built;
            }
        }
        self.toolchain.compile_unless(cancelled, self.words(sanitizing, program))
    }

    /// The command that builds `program`, with some `more` flags.
    fn words(&self, more: &[OsString], program: &Program) -> Vec<OsString> {
        let mut words = self.start.clone();
        words.extend_from_slice(more);
        words.extend([self.source.clone().into(), "-o".into(), program.command[0].clone()]);
        words.extend(self.libraries.iter().map(Into::into));
        words
    }
}
