use std::collections::VecDeque;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = text.split_whitespace().map(|word| word.parse::<usize>().unwrap());
    for number in 1..=numbers.next().unwrap() {
        let players = numbers.next().unwrap();
        let mut hands = vec![VecDeque::new(); players + 1];
        hands[0].extend(numbers.by_ref().take(52));
        let (mut counts, mut last, mut quiet) = (vec![0; players], vec![String::new(); players], 0);
        while hands[players].len() < 52 && quiet <= 13 * 52 {
            quiet += 1;
            for player in 0..players {
                let Some(card) = hands[player].pop_front() else { continue };
                let hit = card == counts[player] % 13 + 1;
                counts[player] += 1;
                hands[player + usize::from(hit)].push_back(card);
                if hit {
                    (last[player], quiet) = (card.to_string(), 0);
                }
            }
        }
        let won = hands[players].len() == 52;
        println!("Case {number}: {}", if won { last.join(" ") } else { "unwinnable".to_owned() });
    }
}
