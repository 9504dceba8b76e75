//! The SAT solver of this thread, and the gates that it has been told of.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use batsat::{BasicSolver, Lit, SolverInterface, lbool};

/// A wire's number from 1, or the negative of that for its opposite.
pub type Wire = i32;
/// Every circuit's first wire is held true.
pub const TRUE: Wire = 1;

pub struct Circuit {
    solver: BasicSolver,
    wires: Wire,
    gates: HashMap<[Wire; 3], Wire>,
    facts: HashSet<Wire>,
}

thread_local!(pub static CIRCUIT: RefCell<Circuit> = RefCell::new(Circuit::new()));

impl Circuit {
    pub fn new() -> Self {
        let mut circuit = Self {
            solver: <_>::default(),
            wires: TRUE,
            gates: HashMap::new(),
            facts: HashSet::new(),
        };
        circuit.hold(TRUE);
        circuit
    }

    pub fn new_wire(&mut self) -> Wire {
        self.wires += 1;
        self.wires
    }

    /// The one kind of gate: `if test { yes } else { no }`.
    pub fn choice(&mut self, test: Wire, yes: Wire, no: Wire) -> Wire {
        if let Some(&known) = self.gates.get(&[test, yes, no]) {
            return known;
        }
        let out = self.new_wire();
        self.add_clause(&[-test, -yes, out]);
        self.add_clause(&[-test, yes, -out]);
        self.add_clause(&[test, -no, out]);
        self.add_clause(&[test, no, -out]);
        // These two follow from the others, and speed the solver up.
        self.add_clause(&[-yes, -no, out]);
        self.add_clause(&[yes, no, -out]);
        self.gates.insert([test, yes, no], out);
        out
    }

    pub fn hold(&mut self, wire: Wire) {
        if self.facts.insert(wire) {
            self.add_clause(&[wire]);
        }
    }

    /// Whether some values of the unknowns make the wire true, and all that is held too.
    pub fn can_be_true(&mut self, wire: Wire) -> bool {
        if self.facts.contains(&-wire) {
            return false;
        }
        let literal = self.literal(wire);
        let answer = self.solver.solve_limited(&[literal]);
        assert!(answer != lbool::UNDEF, "the solver gave no answer");
        answer == lbool::TRUE
    }

    fn add_clause(&mut self, wires: &[Wire]) {
        let mut clause = wires.iter().map(|&wire| self.literal(wire)).collect();
        self.solver.add_clause_reuse(&mut clause);
    }

    fn literal(&mut self, wire: Wire) -> Lit {
        Lit::new(self.solver.var_of_int(wire.unsigned_abs()), wire > 0)
    }
}
