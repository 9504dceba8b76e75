//! Writes the hard suites into a folder of corpora for the `*_standard` and `*_any` fuzz targets.
//!
//! `cargo run --release --example seed_corpus -- fuzz/corpus`

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use twindeck::Game;
use twindeck::games::{HitOrMiss, TenTwentyThirty};

fn main() -> io::Result<()> {
    let corpora =
        PathBuf::from(env::args_os().nth(1).ok_or(io::Error::other("name the folder of corpora"))?);
    seed::<TenTwentyThirty>(&corpora, "ten_twenty_thirty")?;
    seed::<HitOrMiss>(&corpora, "hit_or_miss")
}

fn seed<G: Game>(corpora: &Path, prefix: &str) -> io::Result<()> {
    for target in ["standard", "any"] {
        let folder = corpora.join(format!("{prefix}_{target}"));
        fs::create_dir_all(&folder)?;
        for input in twindeck::fuzz::seeds::<G>() {
            // Named as libFuzzer would name it.
            fs::write(folder.join(sha1_smol::Sha1::from(&input).digest().to_string()), input)?;
        }
    }
    Ok(())
}
