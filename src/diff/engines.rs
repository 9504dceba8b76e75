//! The engines of one comparison, and the check of one game: state by state, and by outcome.

use super::isolate::{Loss, NoOutcome, Role, protect, record};
use super::referee::Referee;
use super::{Failure, Lockstep, StateCount};
use crate::model::{Answer, InPlay, Moves, PlainCase, PlainEngine, PlainGame};
use crate::text::grouped;

/// Few games are longer, and memory that is never touched costs nothing.
const USUAL_MOVES: usize = 1024;

#[derive(Clone)]
pub(crate) struct Engines<'a> {
    pub game: &'static PlainGame,
    /// The engine that is taken as right: the oracle, unless the user chose another.
    pub baseline: PlainEngine<'a>,
    pub checked: Vec<PlainEngine<'a>>,
    /// A program that gives only outcomes, and that may decline a case which the others play.
    pub reference: Option<PlainEngine<'a>>,
    scout: PlainEngine<'a>,
    /// Whose one-game path gives screening its second opinion: the scout's, or a checked engine's.
    pub second_opinion: Role,
}

/// How the baseline played one case.
pub(crate) struct Expected {
    pub case: PlainCase,
    pub answer: Answer,
    /// In the order of their moments.
    pub moves: Moves,
}

impl<'a> Engines<'a> {
    /// These engines against the game's oracle.
    pub fn new(game: &'static PlainGame, checked: Vec<PlainEngine<'a>>) -> Self {
        let (baseline, scout) = ((game.oracle)(), (game.scout)());
        Self { game, baseline, checked, reference: None, scout, second_opinion: Role::Scout }
    }

    pub fn get(&self, role: Role) -> &PlainEngine<'a> {
        match role {
            Role::Baseline => &self.baseline,
            Role::Checked(index) => &self.checked[index],
            Role::Reference => self.reference.as_ref().expect("only a reference has its role"),
            Role::Scout => &self.scout,
        }
    }

    pub fn checked_roles(&self) -> impl Iterator<Item = Role> + use<> {
        (0..self.checked.len()).map(Role::Checked)
    }

    pub fn describe(&self) -> String {
        let checked: Vec<_> = self.checked.iter().map(|engine| engine.name()).collect();
        format!("{} against {}", checked.join(", "), self.baseline.name())
    }

    /// Whether neither this engine nor the baseline declines the case.
    pub fn can_compare(&self, role: Role, case: &PlainCase) -> bool {
        self.get(role).plays(case) && self.baseline.plays(case)
    }

    /// `None` when the game is too long for the baseline.
    pub fn expect(&self, case: &PlainCase) -> Result<Option<Expected>, Box<Failure>> {
        let mut moves = Moves::default().with_room_for(USUAL_MOVES);
        match self.play_showing(Role::Baseline, case, &mut moves) {
            Ok(answer) => {
                moves.sort();
                Ok(Some(Expected { case: *case, answer, moves }))
            }
            Err(NoOutcome::TooLong) => Ok(None),
            Err(cause) => Err(self.referee(Role::Baseline, &[*case]).no_outcome(cause).into()),
        }
    }

    /// Plays one engine in lockstep, and then unwatched, which may be other code.
    pub fn check_game(&self, role: Role, expected: &Expected) -> Result<StateCount, Box<Failure>> {
        let case = &expected.case;
        let referee = || self.referee(role, &[*case]);
        let mut count = StateCount::default();
        if role != Role::Reference {
            let mut shown = Lockstep::room_beside(&expected.moves);
            let actual = self.play_showing(role, case, &mut shown);
            let lockstep = Lockstep::new(&expected.moves, &shown);
            count = lockstep.judge(&expected.answer, actual, &referee)?;
        }
        match self.play(role, case) {
            Ok(actual) if actual == expected.answer => Ok(count),
            actual => Err(referee().wrong_outcome(&expected.answer, actual).into()),
        }
    }

    pub fn play(&self, role: Role, case: &PlainCase) -> Result<Answer, NoOutcome> {
        protect(role, InPlay::games(&[*case]), || self.get(role).play(case))
    }

    pub fn play_showing(
        &self,
        role: Role,
        case: &PlainCase,
        moves: &mut Moves,
    ) -> Result<Answer, NoOutcome> {
        record(role, InPlay::games(&[*case]), moves, |moves| {
            self.get(role).play_showing(case, moves)
        })
    }

    /// Gives the checked engines these games in every way, for what they leave behind.
    pub fn warm_up(&self, earlier: &[PlainCase]) {
        for role in self.checked_roles() {
            let mut cases = earlier.to_vec();
            // A game that gives no outcome is a fault of another kind.
            cases.retain(|case| {
                self.get(role).plays(case)
                    && self.play_showing(role, case, &mut Moves::default()).is_ok()
                    && self.play(role, case).is_ok()
            });
            if !cases.is_empty() {
                let _ = protect(role, InPlay::games(&cases), || {
                    self.get(role).play_batch(&cases, None)
                });
            }
        }
    }

    pub fn lost(&self, Loss { role, in_play, cause }: Loss) -> Failure {
        let name = match in_play {
            InPlay::Text(_) => "the parser".to_owned(),
            InPlay::Position(_) if role != Role::Baseline => "the fast engine".to_owned(),
            _ => self.get(role).name(),
        };
        Referee { role, name, baseline: self.baseline.name(), in_play }.no_outcome(cause)
    }

    pub(super) fn referee(&self, role: Role, cases: &[PlainCase]) -> Referee {
        let (name, baseline) = (self.get(role).name(), self.baseline.name());
        Referee { role, name, baseline, in_play: InPlay::games(cases) }
    }
}

/// The oracle's outcome and states, or in words why there are none.
pub(crate) fn play_out(case: &PlainCase) -> Result<(Answer, Moves), String> {
    let (oracle, mut moves) = ((case.game.oracle)(), Moves::default());
    let play = |moves: &mut Moves| oracle.play_showing(case, moves);
    match record(Role::Baseline, InPlay::games(&[*case]), &mut moves, play) {
        Ok(answer) => Ok((answer, moves)),
        Err(NoOutcome::TooLong) => Err(format!(
            "the game goes on for more than {} moves, which is the limit for the {} engine",
            grouped(moves.limit() as u64),
            oracle.name()
        )),
        Err(cause) => Err(format!("{} {cause}", oracle.name())),
    }
}
