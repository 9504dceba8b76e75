//! The threads on which engines play, each with its caller as its watchdog.

use std::convert::Infallible;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use super::signals::{add_a_signal_stack, install_crash_handlers};
use super::{Loss, Watch, Watchdog, install_panic_hook};

/// Several times a main thread's usual 8 MiB. Only what an engine uses takes memory.
const STACK_BYTES: usize = 64 << 20;

/// What an engine is guarded against.
#[derive(Clone, Copy)]
pub(crate) struct Guards {
    /// An engine has hung after this long on one game.
    pub hang_limit: Duration,
    /// What each further game of a batch adds to that.
    pub per_game: Duration,
    /// Whether the process may be given a panic hook, and handlers for signals and `exit`.
    pub has_handlers: bool,
}

impl Default for Guards {
    fn default() -> Self {
        // This is a thousand times what the oracle needs for the longest standard game.
        Self::with_limit(Duration::from_secs(5))
    }
}

impl Guards {
    pub fn with_limit(hang_limit: Duration) -> Self {
        /// A whole block of games gets twice the limit of one.
        const GAMES_TO_DOUBLE: u32 = 256;
        Self { hang_limit, per_game: hang_limit / GAMES_TO_DOUBLE, has_handlers: true }
    }

    /// Installs the handlers, and gives a watchdog whose watch has yet to follow a thread.
    pub fn watchdog(self) -> Watchdog {
        if self.has_handlers {
            install_panic_hook();
            install_crash_handlers();
        }
        Watchdog::new(Watch::new(self.has_handlers), self.hang_limit, self.per_game)
    }
}

/// A fresh thread, which is left behind if its engine hangs or crashes.
pub(crate) struct EngineThread {
    jobs: Sender<Box<dyn FnOnce() + Send>>,
    watchdog: Watchdog,
}

impl EngineThread {
    pub fn new(guards: Guards) -> Self {
        let watchdog = guards.watchdog();
        let watch = watchdog.watch.clone();
        let (jobs, queue) = mpsc::channel::<Box<dyn FnOnce() + Send>>();
        let work = move || {
            prepare(&watch);
            queue.iter().for_each(|job| job());
        };
        builder().spawn(work).expect("a thread can be started");
        Self { jobs, watchdog }
    }

    pub fn watch(&self) -> &Arc<Watch> {
        &self.watchdog.watch
    }

    /// The thread is of no more use after a loss.
    pub fn run<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Loss> {
        let (done, result) = mpsc::channel();
        let job = move || _ = done.send(panic::catch_unwind(AssertUnwindSafe(work)));
        self.jobs.send(Box::new(job)).expect("the thread waits for jobs");
        wait(&mut self.watchdog, &result)
    }
}

/// The same for work that borrows its engines. Such a thread cannot be left behind, so a loss must
/// end the process.
pub(crate) fn on_a_borrowing_thread<T: Send>(
    work: impl FnOnce() -> T + Send,
    end_the_process: &dyn Fn(Loss) -> Infallible,
) -> T {
    let mut watchdog = Guards::default().watchdog();
    let watch = watchdog.watch.clone();
    let (done, result) = mpsc::channel();
    let job = move || {
        prepare(&watch);
        let _ = done.send(panic::catch_unwind(AssertUnwindSafe(work)));
    };
    thread::scope(|scope| {
        builder().spawn_scoped(scope, job).expect("a thread can be started");
        let Ok(result) = wait(&mut watchdog, &result).map_err(end_the_process);
        result
    })
}

/// The name tells this thread's panics from those of an engine's own threads.
fn builder() -> thread::Builder {
    thread::Builder::new().name("twindeck".to_owned()).stack_size(STACK_BYTES)
}

fn prepare(watch: &Arc<Watch>) {
    watch.follow_this_thread();
    if cfg!(fuzzing) {
        add_a_signal_stack();
    }
}

/// A panic outside an engine is a fault in the game's own code, and is passed on to the caller.
fn wait<T>(watchdog: &mut Watchdog, result: &Receiver<thread::Result<T>>) -> Result<T, Loss> {
    loop {
        if let Ok(result) = result.recv_timeout(Watchdog::POLL_INTERVAL) {
            return Ok(result.unwrap_or_else(|panic| panic::resume_unwind(panic)));
        } else if let Some(loss) = watchdog.poll() {
            return Err(loss);
        }
    }
}
