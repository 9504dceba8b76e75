//! Turns tokens into cases, one at a time, and says exactly what is wrong when it cannot.

use std::io::Read;

use super::layout;
use super::lexer::{Cause, Lexer, Token};
use crate::model::{Case, Game, PlainCase, PlainGame, to_plain};
use crate::simd::Cpu;
use crate::text::counted;

/// Why a judge input cannot be read: the line, the case and the cause, then the line itself and
/// any hints.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct InputError(String);

/// The cases of a judge input. It ends after the first error.
pub(crate) struct Reader<'a> {
    lexer: Lexer<'a>,
    strict: bool,
    /// Things forgiven that the user should know of.
    pub notes: Vec<String>,
    announced: Option<u64>,
    complete: u64,
    finished: bool,
    /// The number and line of the first deck that had more after it on its last line.
    first_mid_line: Option<(u64, u64)>,
    mid_line_decks: u64,
    cut_short: bool,
    /// Clues to an input meant for the other game.
    first_token_alone: bool,
    highest_value: u64,
    game: &'static PlainGame,
}

impl<'a> Reader<'a> {
    /// With `strict`, only standard decks in the judge's own layout are taken.
    pub fn new(
        game: &'static PlainGame,
        text: impl Read + 'a,
        strict: bool,
    ) -> Result<Self, InputError> {
        Self::on(game, Cpu::default(), text, strict)
    }

    pub fn on(
        game: &'static PlainGame,
        cpu: Cpu,
        text: impl Read + 'a,
        strict: bool,
    ) -> Result<Self, InputError> {
        let mut reader = Self {
            lexer: Lexer::new(text, strict, cpu),
            strict,
            notes: Vec::new(),
            announced: None,
            complete: 0,
            finished: false,
            first_mid_line: None,
            mid_line_decks: 0,
            cut_short: false,
            first_token_alone: true,
            highest_value: 0,
            game,
        };
        reader.read_head().map_err(|cause| reader.explain(cause))?;
        Ok(reader)
    }

    /// Reads a whole text in the way that `solve` does, for the check of the parser.
    pub fn read_whole<G: Game>(
        cpu: Cpu,
        text: &mut dyn Read,
        strict: bool,
    ) -> Result<Vec<PlainCase>, InputError> {
        let mut reader = Reader::on(PlainGame::of::<G>(), cpu, text, strict)?;
        let mut cases = Vec::<Case<G>>::new();
        while let Some(case) = reader.next() {
            cases.push(case?.typed());
            reader.read_plain_cases(&mut cases, usize::MAX);
        }
        Ok(to_plain(&cases))
    }

    /// Whether the next case may have to wait for the stream.
    #[cfg(feature = "cli")]
    pub fn is_drained(&self) -> bool {
        self.lexer.is_drained()
    }

    /// A missing card and an extra one cancel out. Where most decks end with a line, one that does
    /// not is worth a word.
    #[cfg(feature = "cli")]
    pub fn closing_note(&self) -> Option<String> {
        let (deck, line) = self.first_mid_line?;
        (1..=self.complete / 2).contains(&self.mid_line_decks).then(|| {
            format!("deck {deck} ended mid-line, on line {line}: if it lacks a card, answers from there may be shifted")
        })
    }

    /// Appends the plain cases that need no waiting, until there are `most`. The iterator would give
    /// the same, but copying each through its results takes as long as parsing it.
    pub fn read_plain_cases<G: Game>(&mut self, cases: &mut Vec<Case<G>>, most: usize) {
        // A constant, so that this loop is compiled for the one game.
        let game = PlainGame::of::<G>();
        if self.strict || self.finished {
            return;
        }
        while cases.len() < most
            && self.announced != Some(self.complete)
            && let Some(case) =
                self.lexer.plain_lines(values_in_a_case(game), |values| assemble(game, values))
        {
            cases.push(case);
            self.complete += 1;
        }
    }

    fn read_head(&mut self) -> Result<(), Cause> {
        self.notes = self.lexer.skip_titles()?;
        if layout(self.game).is_counted {
            match self.lexer.token()? {
                Some(Token::Number(count)) => self.announced = Some(count),
                Some(Token::Face(_)) => {
                    return Err(Cause("the number of cases must come first".to_owned()));
                }
                None => return Err(Cause("the input is empty".to_owned())),
            }
        }
        Ok(())
    }

    fn read_case(&mut self) -> Result<Option<PlainCase>, Cause> {
        if self.announced == Some(self.complete) {
            let announced = counted(self.complete, "case");
            return self
                .expect_end(format!("the case count says {announced}, but more data follows"));
        }
        let (game, wanted) = (self.game, values_in_a_case(self.game));
        let case = match self.lexer.plain_lines(wanted, |values| assemble(game, values)) {
            Some(case) => PlainCase::of(game, case),
            None => match self.read_tokens(wanted)? {
                Some(case) => case,
                None => return Ok(None),
            },
        };
        if self.strict && !case.is_standard() {
            let copies =
                |cards: &[u8], value: u8| cards.iter().filter(|&&card| card == value).count();
            let surplus =
                |&value: &u8| copies(case.cards(), value) > copies(game.standard_deck, value);
            let value = case.cards().iter().copied().find(surplus).unwrap_or_default();
            let (has, should) = (copies(case.cards(), value), copies(game.standard_deck, value));
            return Err(Cause(format!(
                "not a standard deck: {has} cards of value {value}, not {should}"
            )));
        }
        self.complete += 1;
        Ok(Some(case))
    }

    fn read_tokens(&mut self, wanted: usize) -> Result<Option<PlainCase>, Cause> {
        let highest = (self.game.highest_card)(&self.game.standard_settings());
        let mut values = Vec::with_capacity(wanted);
        while values.len() < wanted {
            let previous_line = self.lexer.token_line;
            let token = self.lexer.token()?;
            let same_line = token.is_some() && self.lexer.token_line == previous_line;
            if self.complete == 0 && values.len() + usize::from(layout(self.game).is_counted) == 1 {
                self.first_token_alone = !same_line;
            } else if self.complete > 0 && values.is_empty() && same_line {
                self.first_mid_line.get_or_insert((self.complete, previous_line));
                self.mid_line_decks += u64::from(token != Some(Token::Number(0)));
            }
            let setting =
                self.game.settings[..layout(self.game).written_settings].get(values.len());
            let number = match token {
                None if values.is_empty() => return self.end_between_cases(),
                Some(Token::Number(0)) if !layout(self.game).is_counted && values.is_empty() => {
                    return self.expect_end("data follows the final 0".to_owned());
                }
                None => return Err(self.short_deck(values.len(), "the end of the input")),
                Some(Token::Number(0)) if !layout(self.game).is_counted => {
                    return Err(self.short_deck(values.len(), "a 0"));
                }
                Some(Token::Number(number)) => number,
                Some(Token::Face(rank)) if setting.is_none() => rank.min(highest).into(),
                Some(Token::Face(_)) => {
                    return Err(Cause("a card stands where the players should".to_owned()));
                }
            };
            self.highest_value = self.highest_value.max(number);
            let (name, range) =
                setting.map_or(("a card", 1..=highest), |s| (s.name, s.standard.clone()));
            let (low, high) = (range.start(), range.end());
            match u8::try_from(number) {
                Ok(value) if range.contains(&value) => values.push(value),
                _ => return Err(Cause(format!("{name} must be {low} to {high}, not {number}"))),
            }
        }
        Ok(assemble(self.game, &values).map(|case| PlainCase::of(self.game, case)))
    }

    fn short_deck(&mut self, values: usize, ending: &str) -> Cause {
        self.cut_short = true;
        let (cards, full) =
            (values - layout(self.game).written_settings, self.game.standard_deck.len());
        let missing = counted((full - cards) as u64, "card");
        Cause(format!("the deck is {missing} short: {ending} comes after {cards} of {full}"))
    }

    fn end_between_cases(&mut self) -> Result<Option<PlainCase>, Cause> {
        Err(Cause(match self.announced {
            Some(count) => {
                format!(
                    "the case count says {}, but the input ends after {}",
                    counted(count, "case"),
                    self.complete
                )
            }
            None if self.complete == 0 => "the input is empty".to_owned(),
            None if self.strict => "the final 0 is missing".to_owned(),
            None => return Ok(None),
        }))
    }

    fn expect_end(&mut self, cause: String) -> Result<Option<PlainCase>, Cause> {
        match self.lexer.token() {
            Ok(None) => Ok(None),
            Ok(Some(_)) => Err(Cause(cause)),
            Err(Cause(detail)) => Err(Cause(format!("after the last case: {detail}"))),
        }
    }

    fn explain(&self, Cause(cause): Cause) -> InputError {
        let line = self.lexer.token_line;
        if line == 0 {
            return InputError(format!("line 1: {cause}"));
        }
        let mut text =
            format!("line {line}, case {}: {cause}\n{}", self.complete + 1, self.lexer.quote());
        if let Some((deck, line)) = self.first_mid_line {
            text += &format!(
                "\nnote: earlier answers may be shifted by a missing or extra card: \
                 deck {deck} is the first that ended mid-line, on line {line}"
            );
        } else if self.cut_short && self.complete > 0 {
            text += "\nnote: if a card is missing further up, earlier answers may be shifted";
        }
        match (layout(self.game).is_counted, self.first_token_alone, self.highest_value) {
            (false, true, 11..=13) => text += "\nnote: this looks like an input for hit-or-miss",
            (true, false, 1..=10) => text += "\nnote: this looks like an input for 10-20-30",
            _ => {}
        }
        InputError(text)
    }
}

#[inline(always)]
pub(crate) fn values_in_a_case(game: &PlainGame) -> usize {
    layout(game).written_settings + game.standard_deck.len()
}

/// Makes a case from its written settings and cards, if all are in range.
#[inline(always)]
fn assemble<G>(game: &PlainGame, values: &[u8]) -> Option<Case<G>> {
    let (written, cards) = values.split_at(layout(game).written_settings);
    let mut settings = game.standard_settings();
    settings[..written.len()].copy_from_slice(written);
    let in_range =
        game.settings.iter().zip(written).all(|(setting, value)| setting.standard.contains(value))
            && cards.iter().copied().fold(0, u8::max) <= (game.highest_card)(&settings);
    in_range.then(|| Case::trusted(&settings, cards))
}

impl Iterator for Reader<'_> {
    type Item = Result<PlainCase, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.finished {
            return None;
        }
        let case = self.read_case().map_err(|cause| self.explain(cause)).transpose();
        self.finished = !matches!(case, Some(Ok(_)));
        case
    }
}
