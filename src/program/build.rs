//! Turns a source file into a command, in a temporary folder.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{self, Path};
use std::process::{Command, Stdio};

use anyhow::{Context, anyhow};
use tempfile::TempDir;

use crate::text::printable_lines;

/// The first errors are the ones that matter, and a template error can run to megabytes.
const COMPILER_LINES_SHOWN: usize = 60;
const PYTHON_SYNTAX_CHECK: &str = "\
import sys, traceback
try: compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
except Exception: traceback.print_exc(0); sys.exit(1)";

pub(crate) struct Program {
    pub command: Vec<OsString>,
    /// Holds what was built.
    pub folder: Option<TempDir>,
    /// The same for the same program on another machine.
    pub identity: String,
}

/// What the user chose in place of the usual compiler and flags.
pub(crate) struct Toolchain {
    pub compiler: Option<OsString>,
    pub flags: Option<Vec<String>>,
}

pub(crate) enum BuildError {
    /// The compiler's own words.
    Compile(String),
    SetUp(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for BuildError {
    fn from(error: E) -> Self {
        Self::SetUp(error.into())
    }
}

impl Program {
    pub fn command(command: Vec<OsString>) -> Self {
        Self { identity: format!("{command:?}"), command, folder: None }
    }

    pub fn build(source: &Path, toolchain: &Toolchain) -> Result<Self, BuildError> {
        let text = fs::read(source).with_context(|| format!("cannot read {}", source.display()))?;
        // An absolute path cannot be mistaken for a flag.
        let (source, folder) =
            (path::absolute(source)?, tempfile::Builder::new().prefix("twindeck-").tempdir()?);
        let binary = path::absolute(folder.path().join("solution"))?;
        let native = |compiler: &str, flags: &[&str], last: &[&str]| {
            let mut words = toolchain.words(compiler, flags)?;
            words.extend(
                [source.as_os_str(), "-o".as_ref(), binary.as_os_str()].map(OsStr::to_owned),
            );
            words.extend(last.iter().map(OsString::from));
            compile(&words).map(|()| vec![binary.clone().into_os_string()])
        };
        let extension = source.extension().unwrap_or_default().to_string_lossy();
        let command = match (&*extension, &*extension.to_lowercase()) {
            ("c", _) => native("cc", &["-O2", "-DONLINE_JUDGE"], &["-lm"])?,
            (_, "c" | "cpp" | "cc" | "cxx" | "c++") => {
                native("c++", &["-O2", "-DONLINE_JUDGE"], &[])?
            }
            (_, "rs") => native("rustc", &["-O", "--edition=2021"], &["--crate-name=solution"])?,
            (_, "java") => build_java(&source, &text, folder.path(), toolchain)?,
            (_, "py") => {
                let python = [toolchain.words("python3", &[])?, vec!["-B".into()]].concat();
                compile(
                    &[
                        &python[..],
                        &["-c".into(), PYTHON_SYNTAX_CHECK.into(), source.clone().into()],
                    ]
                    .concat(),
                )?;
                [python, vec![source.into()]].concat()
            }
            _ => Err(anyhow!(
                "cannot tell the language of {}: .c, .cpp, .rs, .java and .py are known; run anything else with `-- COMMAND`",
                source.display()
            ))?,
        };
        Ok(Self {
            command,
            folder: Some(folder),
            identity: sha1_smol::Sha1::from(text).digest().to_string(),
        })
    }
}

impl Toolchain {
    fn words(&self, compiler: &str, flags: &[&str]) -> Result<Vec<OsString>, BuildError> {
        let compiler = match &self.compiler {
            // An interpreter is later started from another folder.
            Some(path) if Path::new(path).components().count() > 1 => path::absolute(path)?.into(),
            chosen => chosen.clone().unwrap_or_else(|| compiler.into()),
        };
        let usual = || flags.iter().map(|&flag| flag.to_owned()).collect();
        Ok(std::iter::once(compiler)
            .chain(self.flags.clone().unwrap_or_else(usual).into_iter().map(Into::into))
            .collect())
    }
}

fn compile(words: &[OsString]) -> Result<(), BuildError> {
    let output = Command::new(&words[0]).args(&words[1..]).stdin(Stdio::null()).output();
    let output = output.with_context(|| {
        format!(
            "cannot run the compiler {} (install it, or name one with --compiler)",
            words[0].display()
        )
    })?;
    if output.status.success() {
        return Ok(());
    }
    let said = printable_lines(&[output.stderr, output.stdout].concat());
    let lines: Vec<&str> = said.lines().collect();
    let first_error =
        lines.iter().position(|line| line.contains("error:") || line.starts_with("error"));
    let start = first_error.unwrap_or(0).saturating_sub(COMPILER_LINES_SHOWN / 4);
    let end = lines.len().min(start + COMPILER_LINES_SHOWN);
    let (before, after) =
        (if start > 0 { "...\n" } else { "" }, if end < lines.len() { "\n..." } else { "" });
    Err(BuildError::Compile(format!("{before}{}{after}", lines[start..end].join("\n"))))
}

/// Java wants a public class in a file of the same name, so the source is copied.
fn build_java(
    source: &Path,
    text: &[u8],
    folder: &Path,
    toolchain: &Toolchain,
) -> Result<Vec<OsString>, BuildError> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let encoding = if str::from_utf8(text).is_ok() { "UTF-8" } else { "ISO-8859-1" };
    let (javac, classes) =
        (toolchain.words("javac", &[])?, path::absolute(folder.join("classes"))?);
    let compile_as = |name: &str| {
        let copy = folder.join(name);
        fs::write(&copy, text)?;
        let options = [
            "-encoding".into(),
            encoding.into(),
            "-d".into(),
            classes.clone().into(),
            copy.clone().into(),
        ];
        compile(&[&javac[..], &options].concat()).map_err(|error| match error {
            BuildError::Compile(said) => BuildError::Compile(
                said.replace(&*copy.to_string_lossy(), &source.to_string_lossy()),
            ),
            error => error,
        })
    };
    let mut built = compile_as("Main.java");
    // If the public class has another name, the compiler's complaint ends with the file it wants.
    if let Err(BuildError::Compile(said)) = &built {
        let mut last_words = said.lines().filter_map(|line| line.rsplit(' ').next());
        if let Some(name) = last_words.find(|word| word.ends_with(".java") && !word.contains('/')) {
            built = compile_as(name);
        }
    }
    built?;

    let mut mains = main_classes(&classes, "").unwrap_or_default();
    mains.sort_by_key(|class| (class.rsplit('.').next() != Some("Main"), class.clone()));
    let main =
        mains.first().with_context(|| format!("{} has no `main` method", source.display()))?;
    // The runtime beside a chosen compiler is the one that can load its classes.
    let java = Path::new(&javac[0]).with_file_name("java");
    Ok(vec![java.into(), "-DONLINE_JUDGE=true".into(), "-cp".into(), classes.into(), main.into()])
}

/// The full names of the classes under `folder` that mention a method `main`.
fn main_classes(folder: &Path, package: &str) -> std::io::Result<Vec<String>> {
    const MAIN_CONSTANT: &[u8] = b"\x01\x00\x04main";
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = format!("{package}{}", path.file_stem().unwrap_or_default().display());
        if path.is_dir() {
            names.extend(main_classes(&path, &format!("{name}."))?);
        } else if memchr::memmem::find(&fs::read(&path)?, MAIN_CONSTANT).is_some() {
            names.push(name);
        }
    }
    Ok(names)
}
