//! Builds a Java source, and fits any JVM to the memory limit.

use std::ffi::OsString;
use std::path::{self, Path};
use std::{env, fs};

use anyhow::Context;
use bstr::ByteSlice;
use walkdir::WalkDir;

use super::compiler::{BuildError, Toolchain};

/// Every JVM reads this variable before its command line.
const JVM_VARIABLE: &str = "JAVA_TOOL_OPTIONS";
/// From JDK 9 the `java` command reads this one, and only the command sizes the stack of `main`.
const LAUNCHER_VARIABLE: &str = "JDK_JAVA_OPTIONS";
const STACK_FLAG: &str = "-Xss64m";
/// What a JVM takes besides its heap.
const OVERHEAD_MEBIBYTES: u64 = 48;
/// A JVM does not start with much less.
const MIN_HEAP_MEBIBYTES: u64 = 8;
/// The name on the judges.
const DEFAULT_CLASS: &str = "Main";

/// Left alone, a JVM lets garbage fill a share of the whole machine before it collects, and takes
/// its encoding from the locale. The heap's limit only replaces the default, so the user's own wins.
pub(crate) fn environment(memory_mebibytes: u64) -> [(&'static str, String); 2] {
    let heap = (memory_mebibytes * 3 / 4).min(memory_mebibytes.saturating_sub(OVERHEAD_MEBIBYTES));
    let options = format!(
        "-XX:+IgnoreUnrecognizedVMOptions -XX:ErgoHeapSizeLimit={}m -XX:MaxRAMPercentage=100.0 \
         -XX:-UsePerfData -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8",
        heap.max(MIN_HEAP_MEBIBYTES)
    );
    [(JVM_VARIABLE, options.as_str()), (LAUNCHER_VARIABLE, STACK_FLAG)]
        .map(|(name, ours)| (name, format!("{ours} {}", env::var(name).unwrap_or_default())))
}

/// A JVM repeats those variables on standard error.
pub(crate) fn is_echo_of_options(line: &[u8]) -> bool {
    line.contains_str(JVM_VARIABLE) || line.contains_str(LAUNCHER_VARIABLE)
}

/// Java wants a public class in a file of the same name, so the source is copied to `folder`.
pub(super) fn build(
    source: &Path,
    text: &[u8],
    folder: &Path,
    toolchain: &Toolchain,
) -> Result<Vec<OsString>, BuildError> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let encoding = if str::from_utf8(text).is_ok() { "UTF-8" } else { "ISO-8859-1" };
    let javac = toolchain.compiler("javac")?;
    let classes = folder.join("classes");
    // JDK 8 does not make the folder itself.
    fs::create_dir(&classes)?;
    // The compiler and the run look in the same places, and a source comes before its stale class file.
    let here = toolchain.checkout.as_ref().map_or(Path::new("."), |checkout| &checkout.here);
    let places = [classes.clone(), source.with_file_name(""), path::absolute(here)?];
    let class_path = env::join_paths(places.iter().filter(|it| env::join_paths([it]).is_ok()))?;
    let compile_as = |class: &str| {
        let copy = folder.join(format!("{class}.java"));
        fs::write(&copy, text)?;
        let mut words =
            vec![javac.clone(), "-Xprefer:source".into(), "-cp".into(), class_path.clone()];
        words.extend(toolchain.flags(&[]));
        words.extend(["-encoding".into(), encoding.into(), "-d".into(), classes.clone().into()]);
        words.push(copy.clone().into());
        toolchain.compile(words).map_err(|error| match error {
            BuildError::Compile(said) => BuildError::Compile(
                said.replace(&*copy.to_string_lossy(), &source.to_string_lossy()),
            ),
            error => error,
        })
    };
    let mut public_class = DEFAULT_CLASS.to_owned();
    if let Err(error) = compile_as(DEFAULT_CLASS) {
        let BuildError::Compile(said) = &error else { return Err(error) };
        let said = said.replace(&*source.to_string_lossy(), "");
        public_class = file_wanted(&said, text).ok_or(error)?;
        compile_as(&public_class)?;
    }

    let mut mains = main_classes(&classes);
    mains.sort_by_key(|class| {
        let name = class.rsplit('.').next().unwrap_or_default();
        (name != public_class, name != DEFAULT_CLASS, class.clone())
    });
    let main =
        mains.first().with_context(|| format!("{} has no `main` method", source.display()))?;
    // The runtime beside a chosen compiler is the one that can load its classes.
    let java = Path::new(&javac).with_file_name("java");
    let flags = [STACK_FLAG, "-DONLINE_JUDGE=true", "-cp"].map(OsString::from);
    Ok([&[java.into()][..], &flags, &[class_path, main.into()]].concat())
}

/// The class of the source whose file the compiler asks for. In some languages no space sets the
/// name off, so each of the source's own words is looked for.
fn file_wanted(said: &str, source: &[u8]) -> Option<String> {
    let source = String::from_utf8_lossy(source);
    let words = source.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$');
    let named = words.filter(|word| !word.is_empty() && said.contains(&format!("{word}.java")));
    named.max_by_key(|word| word.len()).map(str::to_owned)
}

/// The full names of the classes under `folder` that mention a method `main`.
fn main_classes(folder: &Path) -> Vec<String> {
    const MAIN_CONSTANT: &[u8] = b"\x01\x00\x04main";
    let mut names = Vec::new();
    for entry in WalkDir::new(folder).into_iter().flatten() {
        if fs::read(entry.path()).is_ok_and(|class| class.contains_str(MAIN_CONSTANT))
            && let Ok(name) = entry.path().with_extension("").strip_prefix(folder)
        {
            names.push(name.to_string_lossy().replace('/', "."));
        }
    }
    names
}
