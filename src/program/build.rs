//! Turns a source file into a command, in a temporary folder.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{self, Path};
use std::process::{Command, Stdio};

use anyhow::{Context, anyhow};
use tempfile::TempDir;

/// The first errors are the ones that matter, and a template error can run to megabytes.
const COMPILER_LINES_SHOWN: usize = 60;
const PYTHON_SYNTAX_CHECK: &str = "\
import sys, traceback
try: compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
except Exception: traceback.print_exc(0); sys.exit(1)";

pub(crate) struct Program {
    pub command: Vec<OsString>,
    /// Holds what was built. The program runs in it, so that files it writes are thrown away.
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
    Compile(Vec<u8>),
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
    let said = [output.stderr, output.stdout].concat();
    Err(BuildError::Compile(
        said.split_inclusive(|&byte| byte == b'\n')
            .take(COMPILER_LINES_SHOWN)
            .flatten()
            .copied()
            .collect(),
    ))
}

/// Java wants a public class in a file of the same name, so the source is copied.
fn build_java(
    source: &Path,
    text: &[u8],
    folder: &Path,
    toolchain: &Toolchain,
) -> Result<Vec<OsString>, BuildError> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let code = String::from_utf8_lossy(text);
    let declared = |starts: &[&str]| {
        let rest = code
            .lines()
            .find_map(|line| starts.iter().find_map(|start| line.strip_prefix(start)))?;
        rest.trim_start().split(|c: char| !c.is_alphanumeric() && !"_.$".contains(c)).next()
    };
    let class = match declared(&["public class ", "public final class "]) {
        Some(class) if !code.contains("public class Main") => class,
        _ => "Main",
    };
    let copy = folder.join(format!("{class}.java"));
    fs::write(&copy, text)?;
    let encoding = if str::from_utf8(text).is_ok() { "UTF-8" } else { "ISO-8859-1" };
    let mut words = toolchain.words("javac", &[])?;
    // The runtime beside a chosen compiler is the one that can load its classes.
    let java = Path::new(&words[0]).with_file_name("java");
    words.extend([
        "-encoding".into(),
        encoding.into(),
        "-d".into(),
        folder.into(),
        copy.clone().into(),
    ]);
    compile(&words).map_err(|error| match error {
        BuildError::Compile(said) => BuildError::Compile(
            String::from_utf8_lossy(&said)
                .replace(&*copy.to_string_lossy(), &source.to_string_lossy())
                .into(),
        ),
        error => error,
    })?;
    let main =
        declared(&["package "]).map_or(class.to_owned(), |package| format!("{package}.{class}"));
    Ok(vec![java.into(), "-DONLINE_JUDGE=true".into(), "-cp".into(), ".".into(), main.into()])
}
