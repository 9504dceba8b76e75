//! A state as labelled rows, for reports.

use crate::games::hit_or_miss::State;
use crate::model::case::spaced;

impl crate::model::State for State {
    #[inline]
    fn moment(&self) -> u64 {
        self.round << 8 | u64::from(self.player)
    }

    fn title(&self) -> String {
        format!("round {}, player {}", self.round, self.player() + 1)
    }

    fn rows(&self) -> Vec<(String, String)> {
        vec![
            ("hit".to_owned(), spaced(self.hit.as_slice())),
            ("next count".to_owned(), self.count.to_string()),
            ("hand".to_owned(), spaced(&self.hand)),
        ]
    }

    fn serialize(&self, bytes: &mut Vec<u8>) {
        bytes.extend([self.player, self.hit.unwrap_or(0), self.count, self.hand.len() as u8]);
        bytes.extend(&self.hand);
    }

    fn player(&self) -> usize {
        usize::from(self.player)
    }
}
