//! Builds the running bench target for timing, as a git revision has it and as the working tree does.
//! The working tree, its index and its repository are only read.

use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, io, thread};

use serde_json::Value;

use crate::git::{base_commit, git_in, text_of};
use crate::run::CargoBuild;
use crate::store::files;
use crate::text::printable_lines;

const SHORT_COMMIT: usize = 10;
/// An unrelated edit moves a loop within its cache line, which changes its time by several percent,
/// unless every function starts a line. A wrapper adds the flag to the user's own, wherever those are set.
const ALIGNING_RUSTC: &str = "#!/bin/sh\nexec \"$@\" -Cllvm-args=-align-all-functions=6\n";

pub(super) struct Base {
    /// Such as `main (3fa9c2d41b)`.
    pub name: String,
    commit: String,
    /// The top of the working tree.
    top: PathBuf,
}

/// The two executables, which stay as they are for as long as this lives.
pub(super) struct Built {
    pub old: PathBuf,
    pub new: PathBuf,
    /// The package's folder in the base, in which Cargo would run it.
    pub folder: PathBuf,
    _lock: File,
}

impl Base {
    pub fn find(revision: &str) -> Result<Self, String> {
        let top = text_of(git_in(".").args(["rev-parse", "--show-toplevel"])).map_err(|cause| {
            format!("there is no base to time against: put the crate in a git repository, and commit it:\n{cause}")
        })?;
        let commit = base_commit(Path::new("."), revision).map_err(|_| {
            format!("{revision} is not a revision here: commit or fetch it, or give another --base")
        })?;
        Ok(Self {
            name: format!("{revision} ({})", &commit[..SHORT_COMMIT]),
            commit,
            top: top.into(),
        })
    }

    /// Every base is built in one place under the target folder, so Cargo compiles only what differs
    /// from last time.
    pub fn build(&self) -> Result<Built, String> {
        let build = CargoBuild::of_this_test()
            .ok_or("there is no base to time against: run this with `cargo bench`")?;
        let home = build.profile_folder.join("twindeck-base");
        let cannot = |cause: io::Error| format!("cannot write in {}: {cause}", home.display());
        fs::create_dir_all(&home).map_err(cannot)?;
        let lock = File::create(home.join("lock")).map_err(cannot)?;
        let _ = lock.lock();

        let copy = beside_its_neighbours(&self.top, &home.join("source")).map_err(cannot)?;
        let git = |git: &mut Command| text_of(git).map_err(|cause| cause.to_string());
        let mut read_tree = git_in(&self.top);
        read_tree.env("GIT_INDEX_FILE", home.join("index")).arg("--work-tree").arg(&copy);
        git(read_tree.args([
            "read-tree",
            "--reset",
            "-u",
            "--no-recurse-submodules",
            &self.commit,
        ]))?;
        let here = PathBuf::from(git(git_in(".").args(["rev-parse", "--show-prefix"]))?);
        if !copy.join(&here).join("Cargo.toml").is_file() {
            return Err(self.lacks_the_target());
        }
        // A library seldom commits its lock file, and the two must have the same dependencies.
        for file in here.ancestors().map(|folder| folder.join("Cargo.lock")) {
            let in_the_base = format!("{}:{}", self.commit, file.display());
            let is_ignored = git(git_in(".").args(["cat-file", "-e", &in_the_base])).is_err();
            if is_ignored && self.top.join(&file).is_file() {
                fs::copy(self.top.join(&file), copy.join(&file)).map_err(cannot)?;
            }
        }
        let folder = copy.join(here);
        let wrapper = aligning_rustc(&home).map_err(cannot)?;
        let cargo = |folder: &Path, target_dir: &str| {
            let mut cargo = cargo_bench(&build);
            cargo.envs(wrapper.iter().map(|wrapper| ("RUSTC_WRAPPER", wrapper)));
            cargo.arg("--target-dir").arg(home.join(target_dir)).current_dir(folder);
            cargo.output().map_err(|cause| format!("cannot run cargo: {cause}"))
        };
        eprintln!(
            "building {} and the working tree for timing, unless that has been done",
            self.name
        );
        let (old, new) = thread::scope(|scope| {
            let new = scope.spawn(|| cargo(Path::new("."), "new"));
            (cargo(&folder, "old"), new.join().expect("starting a command does not panic"))
        });
        let (old, new) = (self.executable(&old?, &home)?, new?);
        let new = bench_executable(&new).ok_or_else(|| {
            format!("the working tree does not build:\n{}", printable_lines(&new.stderr))
        })?;
        Ok(Built { old, new, folder, _lock: lock })
    }

    /// What Cargo has built of the base, unless any of it came from the working tree.
    fn executable(&self, output: &Output, home: &Path) -> Result<PathBuf, String> {
        let words = printable_lines(&output.stderr);
        if words.contains("no bench target named") {
            return Err(self.lacks_the_target());
        } else if !output.status.success() {
            return Err(format!("{} does not build: give a --base that does:\n{words}", self.name));
        }
        for message in messages(output) {
            let manifest = fs::canonicalize(message["manifest_path"].as_str().unwrap_or_default())
                .unwrap_or_default();
            let is_by_path =
                message["package_id"].as_str().is_some_and(|id| id.starts_with("path+"));
            if is_by_path && manifest.starts_with(&self.top) && !manifest.starts_with(home) {
                let manifest = manifest.display();
                return Err(format!(
                    "{} uses {manifest} of the working tree: depend on it by a relative path",
                    self.name
                ));
            }
        }
        bench_executable(output).ok_or_else(|| self.lacks_the_target())
    }

    fn lacks_the_target(&self) -> String {
        format!(
            "{} lacks this bench target: commit the target before you edit the engine, or give a later --base",
            self.name
        )
    }
}

fn cargo_bench(build: &CargoBuild) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["bench", "--quiet", "--no-run", "--message-format=json-render-diagnostics"]);
    cargo.args(&build.target).stdin(Stdio::null());
    match &*build.profile() {
        "release" => {}
        "debug" => _ = cargo.args(["--profile", "dev"]),
        other => _ = cargo.args(["--profile", other]),
    }
    cargo
}

fn messages(output: &Output) -> impl Iterator<Item = Value> {
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().flatten()
}

fn bench_executable(output: &Output) -> Option<PathBuf> {
    let bench =
        messages(output).filter(|message| message["target"]["kind"][0] == "bench").last()?;
    bench["executable"].as_str().map(PathBuf::from)
}

/// Writes the wrapper. Only Unix can run it.
fn aligning_rustc(home: &Path) -> io::Result<Option<PathBuf>> {
    let wrapper = home.join("aligning-rustc");
    files::write_new(&wrapper, ALIGNING_RUSTC.as_bytes()).map_err(io::Error::other)?;
    #[cfg(unix)]
    fs::set_permissions(&wrapper, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(cfg!(unix).then_some(wrapper))
}

/// Makes a folder for a copy of `top`, at the same path under `root`. The folders above it link to the
/// folders beside `top`, so that a dependency such as `../other` is still found.
fn beside_its_neighbours(top: &Path, root: &Path) -> io::Result<PathBuf> {
    let (mut real, mut copy) = (PathBuf::new(), root.to_owned());
    for component in top.components() {
        if let Component::Normal(name) = component {
            fs::create_dir_all(copy.join(name))?;
            #[cfg(unix)]
            for entry in
                fs::read_dir(&real).into_iter().flatten().flatten().filter(|it| it.path().is_dir())
            {
                // It fails for the way down, and for a link from last time.
                let _ = std::os::unix::fs::symlink(entry.path(), copy.join(entry.file_name()));
            }
            copy.push(name);
        }
        real.push(component);
    }
    Ok(copy)
}
