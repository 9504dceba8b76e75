//! One try, which the table runs in a process of its own: `attempt twindeck|proptest CASE SEED`.
//!
//! If it finds a failure, it prints the number of operations and exits with `FOUND`.

use std::process::ExitCode;

use published_bugs::{Case, FOUND};

const USAGE: &str = "usage: attempt twindeck|proptest CASE SEED";

fn main() -> Result<ExitCode, &'static str> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [method, case, seed] = &arguments[..] else { return Err(USAGE) };
    let case = Case::named(case).ok_or(USAGE)?;
    let search = match method.as_str() {
        "twindeck" => case.twindeck,
        "proptest" => case.proptest,
        _ => return Err(USAGE),
    };
    let Some(length) = search(seed.parse().or(Err(USAGE))?) else { return Ok(ExitCode::SUCCESS) };
    println!("{length}");
    Ok(ExitCode::from(FOUND))
}
