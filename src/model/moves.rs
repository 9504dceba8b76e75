//! The states that an engine shows in one game, whose type the harness does not know.

use std::any::Any;
use std::panic;

use super::State;

/// The oracle's every state is kept, so a longer game is not given to it.
const MAX_STATES: usize = 250_000;

pub(crate) struct Moves {
    moments: Vec<u64>,
    /// `None` until an engine has played, since only then is the type known.
    states: Option<Box<dyn StateList>>,
    limit: usize,
    is_cut_short: bool,
}

/// What unwinds an engine that has shown more states than its limit.
pub(crate) struct TooManyMoves;

/// All that is done with a game's own states. The methods that a passing check calls take a whole
/// game, so that nothing is called through this trait once for each move.
trait StateList: Any + Send {
    fn emptied(&self) -> Box<dyn StateList>;
    fn push_from(&mut self, other: &Moves, at: usize);
    fn agreement(&self, shown: &Moves, pairs: &[(usize, usize)]) -> Vec<bool>;
    fn serialize(&self, bytes: &mut Vec<u8>);
    fn title(&self, at: usize) -> String;
    fn player(&self, at: usize) -> usize;
    fn rows(&self, at: usize, earlier: &Moves, count: usize) -> Vec<(String, String)>;
}

impl<S: State> StateList for Vec<S> {
    fn emptied(&self) -> Box<dyn StateList> {
        Box::new(Self::new())
    }

    fn push_from(&mut self, other: &Moves, at: usize) {
        self.push(other.states::<S>()[at].clone());
    }

    fn agreement(&self, shown: &Moves, pairs: &[(usize, usize)]) -> Vec<bool> {
        let shown = shown.states::<S>();
        let mut agrees = vec![false; pairs.len()];
        for (agrees, &(own, other)) in agrees.iter_mut().zip(pairs) {
            *agrees = self[own] == shown[other];
        }
        agrees
    }

    fn serialize(&self, bytes: &mut Vec<u8>) {
        for state in self {
            state.serialize(bytes);
        }
    }

    fn title(&self, at: usize) -> String {
        self[at].title()
    }

    fn player(&self, at: usize) -> usize {
        self[at].player()
    }

    fn rows(&self, at: usize, earlier: &Moves, count: usize) -> Vec<(String, String)> {
        self[at].rows_after(&earlier.states()[..count])
    }
}

impl Default for Moves {
    fn default() -> Self {
        Self::up_to(MAX_STATES)
    }
}

impl Moves {
    /// An engine that shows more than `limit` states is stopped. With a limit of 0 it plays on, and
    /// no state is kept.
    pub fn up_to(limit: usize) -> Self {
        Self { moments: Vec::new(), states: None, limit, is_cut_short: false }
    }

    /// The same list, which will not have to grow for so many states.
    pub fn with_room_for(mut self, states: usize) -> Self {
        self.moments.reserve(states);
        self
    }

    /// Empties the list, and gives the callback that fills it.
    pub fn recorder<S: State>(&mut self) -> impl FnMut(&S) {
        let Self { moments, states, limit, is_cut_short } = self;
        let list: &mut dyn Any = &mut **states.get_or_insert_with(|| Box::new(Vec::<S>::new()));
        let states: &mut Vec<S> = list.downcast_mut().expect("a check is of one game");
        states.clear();
        moments.clear();
        states.reserve(moments.capacity());
        *is_cut_short = false;
        move |state| {
            if moments.len() == *limit {
                return cut_short(*limit, is_cut_short);
            }
            moments.push(state.moment());
            states.push(state.clone());
        }
    }

    pub fn states<S: State>(&self) -> &[S] {
        let Some(list) = &self.states else { return &[] };
        let list: &dyn Any = &**list;
        list.downcast_ref::<Vec<S>>().expect("a check is of one game")
    }

    fn list(&self) -> &dyn StateList {
        self.states.as_deref().expect("a state was shown")
    }

    pub fn len(&self) -> usize {
        self.moments.len()
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    pub fn moments(&self) -> &[u64] {
        &self.moments
    }

    pub fn title(&self, at: usize) -> String {
        self.list().title(at)
    }

    pub fn player(&self, at: usize) -> usize {
        self.list().player(at)
    }

    /// The rows of one state, labelled as they are after the first `count` of the `earlier` states.
    pub fn rows(&self, at: usize, earlier: &Self, count: usize) -> Vec<(String, String)> {
        self.list().rows(at, earlier, count)
    }

    /// The bytes of every state, which no release changes.
    pub fn serialize(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.states.iter().for_each(|list| list.serialize(&mut bytes));
        bytes
    }

    /// For each pair of an index here and one in `shown`, whether the two states are equal.
    pub fn agreement(&self, shown: &Self, pairs: &[(usize, usize)]) -> Vec<bool> {
        if pairs.is_empty() { Vec::new() } else { self.list().agreement(shown, pairs) }
    }

    /// A list of copies of these states, each given by its own list and its index there.
    pub fn gather<'a>(picks: impl IntoIterator<Item = (&'a Self, usize)>) -> Self {
        let mut gathered = Self::default();
        for (from, at) in picks {
            gathered.moments.push(from.moments[at]);
            gathered.states.get_or_insert_with(|| from.list().emptied()).push_from(from, at);
        }
        gathered
    }

    /// Puts the states in the order of their moments.
    pub fn sort(&mut self) {
        if !self.moments.is_sorted() {
            let mut order = Vec::from_iter(0..self.len());
            order.sort_by_key(|&at| self.moments[at]);
            *self = Self::gather(order.into_iter().map(|at| (&*self, at)));
        }
    }
}

/// Where a panic would end the process, the engine plays on and its further states are dropped.
#[cold]
fn cut_short(limit: usize, is_cut_short: &mut bool) {
    *is_cut_short = limit > 0;
    if *is_cut_short && cfg!(panic = "unwind") {
        panic::resume_unwind(Box::new(TooManyMoves));
    }
}
