//! Builds a Java source, and fits any JVM to the memory limit.

use std::ffi::OsString;
use std::path::Path;
use std::{env, fs, io};

use anyhow::Context;

use super::build::BuildError;
use super::compiler::Toolchain;

/// Every JVM reads this variable before its command line, and repeats it on standard error.
pub(super) const OPTIONS_VARIABLE: &str = "JAVA_TOOL_OPTIONS";
/// What a JVM takes besides its heap.
const OVERHEAD_MEBIBYTES: u64 = 64;
/// The name on the judges.
const USUAL_CLASS: &str = "Main";

/// Left alone, a JVM lets garbage fill a share of the whole machine before it collects. These
/// options only describe a small machine, so a heap size or a collector of the user's own wins.
pub(super) fn options(memory_mebibytes: u64) -> String {
    let heap = (memory_mebibytes * 3 / 4).min(memory_mebibytes.saturating_sub(OVERHEAD_MEBIBYTES));
    format!(
        "-XX:+IgnoreUnrecognizedVMOptions -XX:MaxRAM={}m -XX:MaxRAMPercentage=100.0 \
         -XX:MinRAMPercentage=100.0 -XX:+NeverActAsServerClassMachine -Xss64m -XX:-UsePerfData {}",
        heap.max(8),
        env::var(OPTIONS_VARIABLE).unwrap_or_default()
    )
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
    let compile_as = |class: &str| {
        let copy = folder.join(format!("{class}.java"));
        fs::write(&copy, text)?;
        let mut words = [vec![javac.clone()], toolchain.flags(&[])].concat();
        words.extend(["-encoding".into(), encoding.into(), "-d".into(), classes.clone().into()]);
        words.push(copy.clone().into());
        toolchain.compile(words).map_err(|error| match error {
            BuildError::Compile(said) => BuildError::Compile(
                said.replace(&*copy.to_string_lossy(), &source.to_string_lossy()),
            ),
            error => error,
        })
    };
    let mut public_class = USUAL_CLASS.to_owned();
    if let Err(error) = compile_as(USUAL_CLASS) {
        let BuildError::Compile(said) = &error else { return Err(error) };
        let said = said.replace(&*source.to_string_lossy(), "");
        public_class = file_wanted(&said, text).ok_or(error)?;
        compile_as(&public_class)?;
    }

    let mut mains = main_classes(&classes, "").unwrap_or_default();
    mains.sort_by_key(|class| {
        let name = class.rsplit('.').next().unwrap_or_default();
        (name != public_class, name != USUAL_CLASS, class.clone())
    });
    let main =
        mains.first().with_context(|| format!("{} has no `main` method", source.display()))?;
    // The runtime beside a chosen compiler is the one that can load its classes.
    let java = Path::new(&javac).with_file_name("java");
    Ok(vec![java.into(), "-DONLINE_JUDGE=true".into(), "-cp".into(), classes.into(), main.into()])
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
fn main_classes(folder: &Path, package: &str) -> io::Result<Vec<String>> {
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
