//! Keeps both builds of a bench target loaded, each as a process that plays what it is sent.
//!
//! The base may have another release of twindeck, so these messages change only with [`PROTOCOL`].

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::builds::Built;
use crate::diff::isolate::exit_now;
use crate::generate::bytes;
use crate::model::PlainCase;
use crate::run::Harness;
use crate::timing::rivals::{InThisProcess, Mishap, Venue};
use crate::timing::versions::{Sample, Version};

/// It makes a bench target a server.
pub(super) const VARIABLE: &str = "TWINDECK_BENCH_SERVER";
const PROTOCOL: u32 = 1;
/// It starts each reply, since an engine may print lines of its own.
const MARK: &str = "twindeck bench: ";
/// A server has a watchdog of its own, so only some other program is silent for so long.
const MAX_SILENCE: Duration = Duration::from_secs(60);
/// Where a process lies in memory moves its time, so new ones take over after this many runs.
const RUNS_PER_PROCESS: u32 = 50;

/// A line of JSON, which the cases follow, as a fuzzer's bytes for standard ones.
#[derive(Serialize, Deserialize)]
struct Request {
    cases: usize,
    core: Option<usize>,
}

#[derive(Serialize, Deserialize)]
enum Reply {
    Ready { protocol: u32, game: String },
    Played { outcomes: Vec<String>, seconds: f64, is_parallel: bool },
    Failed { deed: String, is_lost: bool },
}

/// Answers requests until standard input ends.
pub(super) fn serve(harness: Harness) -> ! {
    let (game, mut input) = (harness.engines.game, io::stdin().lock());
    let mut venue = InThisProcess::new(harness);
    let mut reply = Reply::Ready { protocol: PROTOCOL, game: game.name.to_owned() };
    loop {
        let text = serde_json::to_string(&reply).expect("a reply is plain data");
        let (mut line, _) = (String::new(), writeln!(io::stdout(), "\n{MARK}{text}"));
        let _ = input.read_line(&mut line);
        let Ok(Request { cases, core }) = serde_json::from_str(&line) else { exit_now(0) };
        let mut decks = vec![0; cases * bytes::max_size(game)];
        let _ = input.read_exact(&mut decks);
        let cases =
            Vec::from_iter(decks.chunks(bytes::max_size(game)).map(|deck| bytes::any(game, deck)));
        let played = match cases.iter().all(|case| venue.plays(case)) {
            true => venue.play(Version::New, &cases, core),
            false => Err(Mishap::Passing("declines some of the decks".to_owned())),
        };
        reply = match played {
            Ok((outcomes, Sample { seconds, is_parallel, .. })) => {
                Reply::Played { outcomes, seconds, is_parallel }
            }
            Err(Mishap::Passing(deed)) => Reply::Failed { deed, is_lost: false },
            Err(Mishap::Lost(deed)) => Reply::Failed { deed, is_lost: true },
        };
    }
}

struct Server {
    process: Child,
    requests: ChildStdin,
    replies: Receiver<String>,
    runs: u32,
}

impl Server {
    /// The error is the rest of a sentence about the version.
    fn start(executable: &Path, folder: &Path, game: &str) -> Result<Self, String> {
        let mut command = Command::new(executable);
        command.env(VARIABLE, "1").current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().map_err(|cause| format!("cannot be started: {cause}"))?;
        let (requests, output) =
            process.stdin.take().zip(process.stdout.take()).expect("both are piped");
        let (sender, replies) = mpsc::channel();
        thread::spawn(move || {
            let lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
            let mut own = lines.filter_map(|line| {
                Some(String::from_utf8(line).ok()?.strip_prefix(MARK)?.to_owned())
            });
            own.try_for_each(|reply| sender.send(reply))
        });
        let server = Self { process, requests, replies, runs: 0 };
        match server.reply() {
            Some(Reply::Ready { protocol: PROTOCOL, game: own }) if own == game => Ok(server),
            Some(Reply::Ready { protocol: PROTOCOL, game }) => Err(format!("plays another game, {game}")),
            _ => Err("does not call `twindeck::bench`, or has an incompatible twindeck: commit the target with \
                      this twindeck, or give a later --base".to_owned()),
        }
    }

    fn reply(&self) -> Option<Reply> {
        serde_json::from_str(&self.replies.recv_timeout(MAX_SILENCE).ok()?).ok()
    }

    fn play(
        &mut self,
        cases: &[PlainCase],
        core: Option<usize>,
    ) -> Result<(Vec<String>, Sample), Mishap> {
        self.runs += 1;
        let mut request = serde_json::to_vec(&Request { cases: cases.len(), core })
            .expect("a request is plain data");
        request.push(b'\n');
        cases.iter().for_each(|case| request.extend(bytes::encode(case)));
        match self.requests.write_all(&request).ok().and_then(|()| self.reply()) {
            Some(Reply::Played { outcomes, seconds, is_parallel }) => {
                Ok((outcomes, Sample { seconds, peak_bytes: 0, is_parallel }))
            }
            Some(Reply::Failed { deed, is_lost: false }) => Err(Mishap::Passing(deed)),
            Some(Reply::Failed { deed, .. }) => Err(Mishap::Lost(deed)),
            _ => Err(Mishap::Lost(format!(
                "stops answering, on a batch that starts with {}",
                cases[0]
            ))),
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub(super) struct TwoServers {
    harness: Harness,
    built: Built,
    /// The old version's, and the new one's.
    servers: [Server; 2],
}

impl TwoServers {
    pub fn start(harness: Harness, built: Built) -> Result<Self, String> {
        Ok(Self { servers: Self::both(&built, harness.engines.game.name)?, harness, built })
    }

    fn both(built: &Built, game: &str) -> Result<[Server; 2], String> {
        let old = Server::start(&built.old, &built.folder, game)
            .map_err(|deed| format!("the base {deed}"))?;
        let new = Server::start(&built.new, Path::new("."), game);
        Ok([old, new.map_err(|deed| format!("the bench target {deed}"))?])
    }
}

impl Venue for TwoServers {
    fn plays(&self, case: &PlainCase) -> bool {
        self.harness.engines.checked[0].plays(case)
    }

    fn play(
        &mut self,
        version: Version,
        cases: &[PlainCase],
        core: Option<usize>,
    ) -> Result<(Vec<String>, Sample), Mishap> {
        if self.servers.iter().all(|server| server.runs >= RUNS_PER_PROCESS) {
            self.servers =
                Self::both(&self.built, self.harness.engines.game.name).map_err(Mishap::Lost)?;
        }
        let server = &mut self.servers[version as usize];
        if server.runs == 0 {
            // A first run pays for its pages, and for any table that the engine builds.
            server.play(&cases[..1], None)?;
        }
        server.play(cases, core)
    }
}
