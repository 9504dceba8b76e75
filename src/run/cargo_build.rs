//! What Cargo was asked for when it built the running test or benchmark. A command that lacks the
//! package, the target or a feature could run no test, and so pass.

use std::path::PathBuf;
use std::{env, fs};

use crate::text::shell_word;

pub(crate) struct CargoBuild {
    /// Such as `-p mine --bench speed --features simd`.
    pub target: Vec<String>,
    /// Such as `target/release`.
    pub profile_folder: PathBuf,
}

impl CargoBuild {
    /// Cargo puts such an executable at `PROFILE/deps/NAME-HASH`, or under `examples`, and its record at
    /// `PROFILE/.fingerprint/PACKAGE-HASH/test-KIND-TARGET.json`.
    pub fn of_this_test() -> Option<Self> {
        let executable = env::current_exe().ok()?;
        let profile_folder = executable.ancestors().nth(2)?.to_owned();
        let (_, hash) = executable.file_stem()?.to_str()?.rsplit_once('-')?;
        let (package, folder) =
            entries(profile_folder.join(".fingerprint")).find_map(|(name, path)| {
                Some((name.strip_suffix(hash)?.strip_suffix('-')?.to_owned(), path))
            })?;
        let (name, record) = entries(folder).find_map(|(name, path)| {
            Some((name.strip_prefix("test-")?.strip_suffix(".json")?.to_owned(), path))
        })?;

        let mut target = vec!["-p".to_owned(), package];
        match name.trim_start_matches("integration-").split_once('-')? {
            ("lib", _) => target.push("--lib".to_owned()),
            (kind, name) => target.extend([format!("--{kind}"), name.to_owned()]),
        }
        // A list is JSON inside a JSON string, such as `"features":"[\"default\", \"simd\"]"`.
        let record = fs::read_to_string(record).ok()?;
        let list = |key: &str| {
            let list = record
                .split_once(&format!("\"{key}\":\"["))
                .and_then(|(_, rest)| rest.split_once(']'));
            list.unwrap_or_default().0.replace(['\\', '"', ' '], "")
        };
        let has_default = |key| list(key).split(',').any(|feature| feature == "default");
        if has_default("declared_features") && !has_default("features") {
            target.push("--no-default-features".to_owned());
        }
        if !["", "default"].contains(&&*list("features")) {
            target.extend(["--features".to_owned(), list("features")]);
        }
        Some(Self { target, profile_folder })
    }

    /// The name of the profile's folder, which is `release` for a benchmark too.
    pub fn profile(&self) -> String {
        self.profile_folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The arguments for `cargo test`, as a shell takes them.
    pub fn words(&self) -> String {
        let profile = match &*self.profile() {
            "debug" => String::new(),
            "release" => " --release".to_owned(),
            other => format!(" --profile {}", shell_word(other)),
        };
        Vec::from_iter(self.target.iter().map(shell_word)).join(" ") + &profile
    }
}

fn entries(folder: PathBuf) -> impl Iterator<Item = (String, PathBuf)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()))
}
