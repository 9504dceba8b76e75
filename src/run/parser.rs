//! `verify`'s check of the parser.

use crate::diff::isolate::interrupted;
use crate::judge::Judged;
use crate::judge::round_trip::check_a_layout;
use crate::model::Shard;
use crate::model::random::rng_for;
use crate::report::{FindingReport, Report};
use crate::simd::{Cpu, Simd};
use crate::store::{FindingFiles, FindingStore};
use crate::text::shell_path;

/// Has the `levels` in turn read the report's shard of so many inputs, and stops at a wrong one.
pub(crate) fn check_parser<G: Judged>(
    inputs: u64,
    levels: &[Simd],
    store: &FindingStore,
    report: &mut Report,
) {
    let (seed, shard) =
        (report.header.seed.unwrap_or(0), report.header.shard.unwrap_or(Shard::WHOLE));
    let levels: Vec<_> = levels.iter().copied().filter_map(Cpu::at).collect();
    for number in
        (0..).map(|nth| shard.pick(nth)).take_while(|&number| number < inputs && !interrupted())
    {
        let cpu = levels[number as usize % levels.len()];
        match check_a_layout::<G>(&mut rng_for(seed, number), cpu) {
            Ok(cases) => report.counts.parsed += cases,
            Err(misread) => {
                let mut finding = FindingReport::of_misread(&misread);
                let folder = store.folder.join(format!("{}_parser", G::FUZZ_PREFIX));
                let files = FindingFiles::save_artifact(&folder, &misread.bytes);
                finding.set_files(&files);
                finding.replay =
                    files.finding.map(|path| format!("twindeck replay {}", shell_path(&path)));
                return report.add_finding(finding);
            }
        }
    }
}
